"""Reads and writes house rules as TOML. People also type these files by hand, so common slips are forgiven."""

import difflib
import re
import tomllib
import typing
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import fields, replace
from enum import StrEnum
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import tomli_w

from cakeref.errors import CakerefError
from cakeref.message import Message, newer_format, shortened
from cakeref.rules.house import PRESETS, Character, HouseRules
from cakeref.storage import as_path, decode_text, read_limited, write_atomically, writing

FORMAT = 2
MAX_MEGABYTES = 1
LONGEST_QUOTE = 60  # characters of the file that a message repeats
UNNAMED = "house rules"

_OPTIONS = {name: kind for name, kind in typing.get_type_hints(HouseRules).items() if name != "characters"}
_CHARACTER_FIELDS = typing.get_type_hints(Character)
_TOP_KEYS = (*_OPTIONS, "format", "preset", "known_characters", "characters")
_BOOLEAN_WORDS = dict.fromkeys(("true", "yes", "on", "ano", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "ne", "0"), False
)
_STRAIGHT_QUOTES = str.maketrans(dict.fromkeys("“”„", '"') | dict.fromkeys("‘’‚", "'"))
# None of these patterns goes over the same text twice, so that a long file is read in linear time.
_SETTING = re.compile(r"\s*+(?P<key>[\w -]++)\s*+=\s*+(?P<value>.*)")
_FORMAT_LINE = re.compile(r"^[ \t\xa0\"]*+format[\s\"]*+=[\s\"]*+(\d{1,9})", re.IGNORECASE | re.MULTILINE)
_ENDLESS_KEY = re.compile(r"^[^=#.\n]*+(?:\.[^=#.\n]*+){100}", re.MULTILINE)  # tomllib is quadratic in its parts.
_WORD = re.compile(r"([^=\[\]{},.\"']++)[\"']?\s*+([=\].])?")  # It is a key if the second group is there.


def load_house_rules(path: str | PathLike[str]) -> HouseRules:
    text = _read(as_path("path", path))
    if not text.strip():
        raise CakerefError(Message("{file}: the file is empty.", file=path))
    return parse_house_rules(text, fspath(path))


def save_house_rules(rules: HouseRules, path: str | Path) -> None:
    """Refuses to overwrite a file that a newer cakeref has written."""
    path = Path(path)
    with writing(path):
        if path.is_file():
            _refuse_newer(_read(path), str(path))
    write_atomically(path, format_house_rules(rules).encode(), make_folder=True)


def parse_house_rules(text: str, name: str = UNNAMED) -> HouseRules:
    """A setting that the text leaves out keeps its default. Raises CakerefError with the line and the cause."""
    text = unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n"))  # as the cards' names are
    _refuse_newer(text, name)
    return _HouseRulesParser(text, name).rules()


def format_house_rules(rules: HouseRules) -> str:
    """Every option is written out, so that the file means the same if a default ever changes."""
    top: dict[str, Any] = {"format": FORMAT} | {option: getattr(rules, option) for option in _OPTIONS}
    if _with_built_in(rules.characters) != rules.characters:
        top["known_characters"] = False
    parts = [tomli_w.dumps(top)]
    for character in rules.characters:
        values = {field: getattr(character, field.name) for field in fields(character)}
        changed = {field.name: value for field, value in values.items() if value != field.default}
        parts.append(f"[[characters]]\n{tomli_w.dumps(changed)}")
    return "\n".join(parts)


def _read(path: Path) -> str:
    data = read_limited(path, MAX_MEGABYTES)
    return decode_text(data, errors="replace")  # A legacy code page does no harm in comments.


def _refuse_newer(text: str, name: str) -> None:
    if (line := _FORMAT_LINE.search(text)) and int(line[1]) > FORMAT:
        raise CakerefError(newer_format(name, line[1]))


def _with_built_in(described: Iterable[Character]) -> tuple[Character, ...]:
    """The built-in characters, then the described ones. A described character replaces one of the same name."""
    return tuple({each.name.casefold(): each for each in (*HouseRules().characters, *described)}.values())


def _normalise(word: str) -> str:
    """The word in lower case, without spaces, underscores or hyphens."""
    return re.sub(r"[\s_-]+", "", word.casefold())


def _repair_line(line: str) -> str:
    """The line as valid TOML, with straight quotes, plain spaces, and quotes around bare words."""
    if line.startswith("```"):  # A code fence was pasted from the manual or a chat.
        return ""
    line = line.replace("\xa0", " ")
    if '"' not in line:
        line = line.translate(_STRAIGHT_QUOTES)
    if not (setting := _SETTING.fullmatch(line)):
        return line
    value = setting["value"]
    if not value.startswith(('"', "'", "{")) and '"' not in (bare := value.partition("#")[0].strip()):
        if bare.startswith("[") and "'" not in bare:
            value = re.sub(r"\w[\w -]*", lambda word: f'"{word[0].strip()}"', bare)
        elif bare and not bare.startswith("["):
            value = f'"{bare}"'
    return f'"{setting["key"].strip()}" = {value}'


class _HouseRulesParser:
    """Parses one file of house rules.

    tomllib keeps no line numbers, so an error's line is found by searching from the start of the current table.
    """

    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        self._lines = text.split("\n")
        self._table_start = 0

    def rules(self) -> HouseRules:
        top = self._settings(self._parse(), _TOP_KEYS)
        self._convert("format", top.get("format", FORMAT), int)
        preset = PRESETS[self._choose("preset", top.get("preset", "default"), PRESETS)]
        options = {key: self._convert(key, value, _OPTIONS[key]) for key, value in top.items() if key in _OPTIONS}
        known = self._convert("known_characters", top.get("known_characters", True), bool)
        described = self._characters(top.get("characters", []))
        return replace(preset, **options, characters=_with_built_in(described) if known else described)

    def _parse(self) -> dict[str, Any]:
        unreadable = Message("this cannot be read. A setting looks like: move_some = false")
        if endless := _ENDLESS_KEY.search(self._text):
            raise self._error(self._text.count("\n", 0, endless.start()) + 1, unreadable)
        for text in (self._text, "\n".join(map(_repair_line, self._lines))):
            try:
                return tomllib.loads(text)
            except (ValueError, RecursionError) as error:
                cause = str(error)
        place = re.search(r" \(at (?:line (\d+)|end).*\)", cause)
        line = int(place[1]) if place and place[1] else len(self._text.rstrip().split("\n"))
        if cause.startswith("Cannot overwrite"):
            raise self._error(line, Message("this is set twice."))
        raise self._error(line, unreadable)

    def _characters(self, tables: Any) -> tuple[Character, ...]:
        if isinstance(tables, dict):  # The file has [characters.Bird], or a single [characters].
            named = all(isinstance(table, dict) for table in tables.values())
            tables = [{"name": name} | table for name, table in tables.items()] if named else [tables]
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self._error(self._line_number("characters"), Message("start each character with [[characters]]."))
        headings = [at for at, line in enumerate(self._lines) if re.match(r"\s*\[+\s*character", line, re.IGNORECASE)]
        characters: dict[str, Character] = {}
        for index, table in enumerate(tables):
            self._table_start = headings[index] if index < len(headings) else self._table_start
            settings = {"name": ""} | self._settings(table, _CHARACTER_FIELDS)
            values = {key: self._convert(key, value, _CHARACTER_FIELDS[key]) for key, value in settings.items()}
            try:
                character = Character(**values)
            except CakerefError as error:
                raise self._error(self._table_start + 1, error.args[0]) from None
            if characters.setdefault(character.name.casefold(), character) is not character:
                raise self._error(self._line_number("name"), Message("two characters have this name."))
        return tuple(characters.values())

    def _settings(self, table: dict[str, Any], valid: Collection[str]) -> dict[str, Any]:
        """The table with each key in its proper spelling."""
        spellings = {_normalise(key): key for key in valid}
        settings: dict[str, Any] = {}
        for typed, value in table.items():
            key = spellings.get(_normalise(typed)) or spellings.get(_normalise(f"{typed}s"))
            if key is None:
                raise self._error(self._line_number(typed), _unknown_key_message(typed, spellings))
            if key in settings:
                raise self._error(self._line_number(typed), Message("this is set twice."))
            settings[key] = value
        return settings

    def _convert(self, key: str, value: Any, kind: Any) -> Any:
        text = str(value).strip()
        if typing.get_origin(kind) is tuple:
            items = value if isinstance(value, list) else filter(str.strip, text.split(","))
            return tuple(self._convert(key, item, typing.get_args(kind)[0]) for item in items)
        if issubclass(kind, StrEnum):
            return kind(self._choose(key, value, [member.value for member in kind]))
        if kind is bool and text.casefold() in _BOOLEAN_WORDS:
            return _BOOLEAN_WORDS[text.casefold()]
        if kind is int and (number := re.fullmatch(r"([+-]?\d{1,9})([.,]0{1,2})?", text)):
            return int(number[1])
        if kind is str and not isinstance(value, list | dict) and "\ufffd" not in text:
            return str(value)
        if kind is bool:
            problem = Message("{key} must be true or false, not {value}.", key=key, value=_quoted(text))
        elif kind is int:
            problem = Message("{key} must be a whole number, not {value}.", key=key, value=_quoted(text))
        else:
            problem = Message("{key} must be text in quotes, in a file saved as UTF-8.", key=key)
        raise self._error(self._line_number(key), problem)

    def _choose(self, key: str, value: Any, choices: Collection[str]) -> str:
        for choice in choices:
            if _normalise(str(value)) in (_normalise(choice), _normalise(f"{choice}s")):
                return choice
        problem = Message(
            "{key} cannot be {value}. Choose from: {choices}.",
            key=key,
            value=_quoted(value),
            choices=", ".join(choices),
        )
        raise self._error(self._line_number(key), problem)

    def _line_number(self, key: str) -> int:
        """The number of the line that sets the key. An exact spelling is preferred to a similar one."""
        keys = [
            (at + 1, word.strip())
            for at, line in enumerate(self._lines[self._table_start :], self._table_start)
            for word, ends_key in _WORD.findall(line.partition("#")[0])
            if ends_key
        ]
        plain_key = _normalise(key)
        exact = (number for number, word in keys if word == key)
        alike = (number for number, word in keys if plain_key in (_normalise(word), _normalise(f"{word}s")))
        return next(exact, None) or next(alike, self._table_start + 1)

    def _error(self, line: int, problem: str) -> CakerefError:
        return CakerefError(Message("{file}, line {line}: {problem}", file=self._name, line=line, problem=problem))


def _quoted(typed: object) -> str:
    return shortened(str(typed), LONGEST_QUOTE)


def _unknown_key_message(typed: str, spellings: dict[str, str]) -> Message:
    if _normalise(typed) in map(_normalise, _TOP_KEYS):
        return Message("{key} is a house option. Put it above the first character.", key=typed)
    if _normalise(typed) in map(_normalise, _CHARACTER_FIELDS):
        return Message("{key} describes a character. Put it under [[characters]].", key=typed)
    (nearest,) = difflib.get_close_matches(_normalise(_quoted(typed)), spellings, n=1, cutoff=0)
    return Message("there is no setting {key}. Did you mean {nearest}?", key=_quoted(typed), nearest=spellings[nearest])
