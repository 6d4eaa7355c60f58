"""The translatable texts in the source. `python -m tests.i18n.literals [PATH...]` prints those that lack Czech."""

import ast
import sys
from pathlib import Path
from typing import NamedTuple

import polib

ROOT = Path(__file__).resolve().parents[2]
SOURCE = (ROOT / "assistant", ROOT / "calibration")
MARKERS = ("tr", "trc", "trn", "mark", "Message")


class Literal(NamedTuple):
    context: str | None
    text: str
    plural: str | None


def calls(paths=SOURCE):
    for top in map(Path, paths):
        for path in sorted(top.rglob("*.py")) if top.is_dir() else [top]:
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS:
                    yield path, node


def literal(call):
    first, second, *_ = [arg.value if isinstance(arg, ast.Constant) else None for arg in call.args] + [None]
    match call.func.id:
        case "trc":
            return second and Literal(first, second, None)
        case "trn":
            return first and Literal(None, first, second)
    return first and Literal(None, first, None)


def czech_entries():
    files = sorted((ROOT / "assistant/cakeref/i18n/cs").glob("*.po"))
    return [entry for path in files for entry in polib.pofile(str(path), encoding="utf-8").translated_entries()]


def untranslated(*paths):
    known = {Literal(entry.msgctxt, entry.msgid, entry.msgid_plural or None) for entry in czech_entries()}
    used = dict.fromkeys(literal(call) for _, call in calls(*paths))
    return [text for text in used if text and text not in known]


if __name__ == "__main__":
    for context, text, plural in untranslated(sys.argv[1:] or SOURCE):
        forms = {"msgid_plural": plural, "msgstr_plural": dict.fromkeys(range(3), "")} if plural else {}
        print(polib.POEntry(msgctxt=context, msgid=text, **forms).__unicode__(0))
