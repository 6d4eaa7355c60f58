"""One file with a deck's characters and their pictures, which owners can pass on."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import msgspec
import PIL.Image

from cakeref.deck import CardPicture, Deck
from cakeref.errors import CakerefError
from cakeref.message import Message, newer_format, shortened
from cakeref.player_names import LONGEST_NAME
from cakeref.rules import Character
from cakeref.storage import decode_text, read_limited, write_atomically, writing

FORMAT = 1
SUFFIX = ".cakedeck"
# A deck within these limits also fits in a profile and a house-rules file.
MAX_MEGABYTES = 30
MOST_CHARACTERS = 80
LONGEST_TEXT = 1000
PICTURE_KILOBYTES = 250
LONGEST_SIDE = 2000  # pixels
SHORTEST_SIDE = 32


@dataclass(frozen=True, slots=True)
class DescribedDeck:
    """A picture belongs to the character of the same name, whatever its case."""

    characters: tuple[Character, ...]
    pictures: Deck = ()


class _DeckVersion(msgspec.Struct):
    cakeref_deck: int


class _WrittenCharacters(msgspec.Struct):
    characters: list[dict[str, msgspec.Raw]]


def load_deck(path: Path) -> DescribedDeck:
    data = read_limited(path, MAX_MEGABYTES)
    if (version := _version(data)) is None and b'"cakeref_deck"' not in data:
        raise CakerefError(Message("{file}: not a cakeref deck.", file=path))
    _refuse_newer(version, path)
    try:
        text = decode_text(data)
        deck = msgspec.json.decode(text, type=DescribedDeck)
        written = msgspec.json.decode(text, type=_WrittenCharacters).characters
    except UnicodeDecodeError:
        raise CakerefError(Message("{file}: save this file as UTF-8.", file=path)) from None
    except (msgspec.DecodeError, RecursionError, CakerefError) as error:
        raise CakerefError(Message("{file}: the deck is damaged ({cause}).", file=path, cause=error)) from None
    # Passing over a misspelt rule would give fouls for what the card allows.
    if unknown := {key for character in written for key in character} - {field.name for field in fields(Character)}:
        raise CakerefError(Message("{file}: a character has no rule “{name}”.", file=path, name=_quoted(min(unknown))))
    _check(deck, path)
    return deck


def save_deck(deck: DescribedDeck, path: Path) -> None:
    """Writes only what `load_deck` accepts, and never over a deck in a newer format."""
    _check(deck, path)
    with writing(path):
        if path.is_file():
            _refuse_newer(_version(read_limited(path, MAX_MEGABYTES)), path)
    content = {"cakeref_deck": FORMAT} | msgspec.to_builtins(deck)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def _version(data: bytes) -> int | None:
    try:
        return msgspec.json.decode(decode_text(data), type=_DeckVersion).cakeref_deck
    except (UnicodeDecodeError, msgspec.DecodeError, RecursionError):
        return None


def _refuse_newer(version: int | None, path: Path) -> None:
    if version and version > FORMAT:
        raise CakerefError(newer_format(path, version))


def _check(deck: DescribedDeck, path: Path) -> None:
    if problem := _problem(deck):
        raise CakerefError(Message("{file}: {problem}", file=path, problem=problem))


def _problem(deck: DescribedDeck) -> Message | None:
    if len(deck.characters) > MOST_CHARACTERS:
        return too_many_characters()
    if twice := _named_twice(deck.characters) or _named_twice(deck.pictures):
        return Message("Two characters are named “{name}”.", name=_quoted(twice))
    for character in deck.characters:
        if len(character.name) > LONGEST_NAME or len(character.text) > LONGEST_TEXT:
            return Message("The name or the text of “{name}” is too long.", name=_quoted(character.name))
    names = {character.name.casefold() for character in deck.characters}
    for picture in deck.pictures:
        if picture.name.casefold() not in names:
            return Message("The picture of “{name}” belongs to no character.", name=_quoted(picture.name))
        if not _is_usable(picture.jpeg):
            return Message("The picture of “{name}” is damaged, too large or too small.", name=_quoted(picture.name))
    return None


def too_many_characters() -> Message:
    return Message("A deck may have at most {limit} characters.", limit=MOST_CHARACTERS)


def _named_twice(cards: Sequence[Character | CardPicture]) -> str | None:
    counts = Counter(card.name.casefold() for card in cards)
    return next((card.name for card in cards if counts[card.name.casefold()] > 1), None)


def _quoted(name: str) -> str:
    return shortened(name, 60)


def _is_usable(jpeg: bytes) -> bool:
    if len(jpeg) > PICTURE_KILOBYTES * 1000:
        return False
    try:
        with PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as opened:
            if min(opened.size) < SHORTEST_SIDE or max(opened.size) > LONGEST_SIDE:
                return False
            opened.load()
    except (OSError, PIL.Image.DecompressionBombError):
        return False
    return True
