"""From what was typed to values. A wrong call raises `typer.BadParameter`, which exits with status 2."""

import glob
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING

from typer import BadParameter

from cakeref.errors import CakerefError
from cakeref.i18n import ENGLISH, LANGUAGES, Translator, system_language
from cakeref.player_names import new_names
from cakeref.rules import Card, Colour, HouseRules
from cakeref.rules.parts import CARDS_IN_BOX, MIN_PLAYERS
from cakeref_calibration.errors import CalibrationError

if TYPE_CHECKING:
    from cakeref.profile import Profile
    from cakeref.session.playback import Playback
    from cakeref_calibration.board import Board


def translator(language: str | None, for_programs: bool = False) -> Translator:
    """Other programs get the same text on every system, unless they ask for a language."""
    if language is None:
        return ENGLISH if for_programs else Translator(system_language())
    if language.lower() not in LANGUAGES:
        raise BadParameter(f"Choose one of {', '.join(LANGUAGES)}.", param_hint="--language")
    return Translator(language.lower())


def colour(tr: Translator, text: str, option: str) -> Colour:
    try:
        return Colour(text.strip().lower())
    except ValueError:
        problem = tr("{text!r} is not a colour. Choose one of {choices}.", text=text, choices=", ".join(Colour))
        raise BadParameter(problem, param_hint=option) from None


def players(tr: Translator, text: str | None) -> tuple[Colour, ...]:
    if text is None:
        return ()
    colours = tuple(colour(tr, part, "--players") for part in text.split(","))
    if not MIN_PLAYERS <= len(set(colours)) == len(colours):
        raise BadParameter(tr("Give 2 to 4 different colours, such as red,blue."), param_hint="--players")
    return colours


def hand(tr: Translator, text: str | None) -> tuple[Card, ...]:
    parts = (text or "").replace(",", " ").lower().split()
    if unknown := [part for part in parts if part not in tuple(Card)]:
        problem = tr("{text!r} is not a card. Choose from {choices}.", text=unknown[0], choices=", ".join(Card))
        raise BadParameter(problem, param_hint="--hand")
    if len(parts) > CARDS_IN_BOX:
        raise BadParameter(tr("The box holds only {count} cards.", count=CARDS_IN_BOX), param_hint="--hand")
    return tuple(map(Card, parts))


def seconds(tr: Translator, given: float) -> float:
    if not 0 < given < math.inf:
        raise BadParameter(tr("Give a number above 0."), param_hint="--seconds")
    return given


def names(tr: Translator, texts: Iterable[str]) -> dict[Colour, str]:
    try:
        return new_names(dict(_by_colour(tr, texts, "--name", "red=Ada")))
    except CakerefError as error:
        raise BadParameter(tr.say(error), param_hint="--name") from None


def expanded(patterns: Iterable[str]) -> list[str]:
    """Expands * and ?, which the shells of Windows leave to the program. What matches nothing is left as it is."""
    paths = []
    for pattern in patterns:
        matches = [] if os.path.lexists(pattern) else glob.glob(pattern.replace("[", "[[]"))  # noqa: PTH207
        paths += sorted(matches) or [pattern]
    return paths


def pointed(tr: Translator, texts: Iterable[str]) -> dict[Colour, tuple[float, float]]:
    pixels = {}
    for whose, place in _by_colour(tr, texts, "--colour", "red=640,360"):
        try:
            x, y = map(float, place.split(","))
        except ValueError:
            x = y = math.nan
        if not (0 <= x < math.inf and 0 <= y < math.inf):
            raise BadParameter(tr("Write it like {example}.", example="red=640,360"), param_hint="--colour")
        pixels[whose] = x, y
    return pixels


def _by_colour(tr: Translator, texts: Iterable[str], option: str, example: str) -> Iterator[tuple[Colour, str]]:
    for text in texts:
        key, _, value = text.partition("=")
        if not value.strip():
            raise BadParameter(tr("Write it like {example}.", example=example), param_hint=option)
        yield colour(tr, key, option), value


def board(tr: Translator, text: str) -> "Board":
    from cakeref.error_messages import explain
    from cakeref_calibration.board import Board

    try:
        return Board.parse(text)
    except CalibrationError as error:
        raise BadParameter(tr.say(explain(error)), param_hint="--board") from None


def profile(path: str | None) -> "Profile | None":
    from cakeref.profile import load_profile

    return None if path is None else load_profile(path)


def house(path: str | None) -> HouseRules | None:
    if path is None:
        return None
    from cakeref.house_file import load_house_rules

    return load_house_rules(path)


def playback(
    tr: Translator,
    source: str | None,
    order: str | None,
    named: Iterable[str] | None,
    rules: str | None,
    taught: str | None,
    force: bool,
    rejudge: bool,
) -> "Playback":
    """With no source, the frames come from a phone."""
    if source == "":  # an unset shell variable, which would otherwise mean the current folder
        raise BadParameter(tr("It is empty."), param_hint="SOURCE")
    given = players(tr, order), names(tr, named or ())
    from cakeref.session.playback import Playback
    from cakeref.sources import PhoneFeed

    return Playback(source or PhoneFeed(), *given, house(rules), profile(taught), overwrite=force, rejudge=rejudge)


def address(tr: Translator, text: str | None) -> str | None:
    """A link must name one address, and the certificate the same one."""
    if text is None:
        return None
    with suppress(ValueError):
        number = ip_address("127.0.0.1" if text.strip().lower() == "localhost" else text.strip(" []"))
        if not number.is_unspecified:
            return str(number)
    raise BadParameter(tr("Give one address of this computer in numbers, such as 192.168.1.20."), param_hint="--host")


def drawings(tr: Translator, out: str | None, pictures: Sequence[str]) -> list[Path] | None:
    """Where each picture's drawing goes: into a folder under its own name, or to OUT, numbered if there are several."""
    if out is None:
        return None
    from cakeref.cli.drawings import DRAWING_FORMATS

    path = Path(out)
    if path.is_dir() or not path.suffix:
        path.mkdir(exist_ok=True)
        stems = [Path(picture).stem for picture in pictures]
        folded = [stem.casefold() for stem in stems]
        numbered = (f"{stem}-{n}" if folded.count(stem.casefold()) > 1 else stem for n, stem in enumerate(stems, 1))
        return [path / f"{stem}-read.jpg" for stem in numbered]
    if path.suffix.lower() not in DRAWING_FORMATS:
        raise BadParameter(tr("Name a folder, or a file that ends in .png, .jpg or .webp."), param_hint="--draw")
    if len(pictures) == 1:
        return [path]
    return [path.with_stem(f"{path.stem}-{number}") for number in range(1, len(pictures) + 1)]
