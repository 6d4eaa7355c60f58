"""The translatable texts in the source. `python -m tests.i18n.literals` prints the entries that cs.po lacks."""

import ast
from pathlib import Path
from typing import NamedTuple

import jinja2
import polib

SOURCE = Path(__file__).resolve().parents[2] / "assistant" / "cakeref"
MARKERS = ("tr", "_tr", "within", "plural", "mark", "Message", "CakerefError")


class Literal(NamedTuple):
    context: str | None
    text: str
    plural: str | None


def calls():
    for path in sorted(SOURCE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and marker(node) in MARKERS:
                yield path, node


def marker(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def literal(call):
    first, second, *_ = [arg.value if isinstance(arg, ast.Constant) else None for arg in call.args] + [None]
    match marker(call):
        case "within":
            return second and Literal(first, second, None)
        case "plural":
            return first and Literal(None, first, second)
    return first and Literal(None, first, None)


def template_texts():
    for path in sorted(SOURCE.rglob("templates/*.html")):
        for call in jinja2.Environment().parse(path.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", None) == "tr":
                yield Literal(None, call.args[0].value, None)


def used_texts():
    return list(dict.fromkeys([*(text for _, call in calls() if (text := literal(call))), *template_texts()]))


def czech_entries():
    entries = polib.pofile(str(SOURCE / "i18n" / "cs.po"), check_for_duplicates=True).translated_entries()
    return {Literal(entry.msgctxt, entry.msgid, entry.msgid_plural or None): entry for entry in entries}


if __name__ == "__main__":
    known = czech_entries()
    for context, text, plural in (text for text in used_texts() if text not in known):
        forms = {"msgid_plural": plural, "msgstr_plural": dict.fromkeys(range(3), "")} if plural else {}
        print(polib.POEntry(msgctxt=context, msgid=text, **forms).__unicode__(0))
