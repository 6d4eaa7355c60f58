"""Finds the owner's cards in photographs."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from cakeref.deck import CardPicture, Deck
from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.player_names import LONGEST_NAME
from cakeref.sources import Image, load_picture, source_files
from cakeref.vision import cards


@dataclass(slots=True)
class PhotographedCards:
    pictures: list[CardPicture] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one for each photograph or card that was skipped


def cards_in_photos(
    paths: Sequence[Path], known: Deck, names: Iterator[str], progress: Callable[[float], None]
) -> PhotographedCards:
    """A photograph of one card gives it the file's name. Several cards in one get `names`."""
    files, found = [file for path in paths for file in source_files(path)], PhotographedCards()
    if not files:
        raise CakerefError(Message("{file}: there are no pictures in this folder.", file=paths[0]))
    for done, file in enumerate(files):
        progress(done / len(files))
        try:
            images = _cards_in(file)
        except CakerefError as error:
            found.problems.append(error.args[0])
            continue
        for image in images:
            name = (_name_of(file) if len(images) == 1 else "") or next(names)
            others = (*(one for one in known if one.name.casefold() != name.casefold()), *found.pictures)
            if twin := cards.same_card(image, others):
                found.problems.append(Message("{file}: you have this card already, as “{name}”.", file=file, name=twin))
            elif any(one.name.casefold() == name.casefold() for one in found.pictures):
                found.problems.append(Message("{file}: another photo has the same name.", file=file))
            else:
                found.pictures.append(cards.card_picture(name, image))
    return found


def card_in_photo(file: Path) -> bytes:
    first, *others = _cards_in(file)
    if others:
        raise CakerefError(Message("{file}: this photo shows more than one card.", file=file))
    return cards.card_picture("", first).jpeg


def turned_round(jpeg: bytes) -> bytes:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise CakerefError(Message("This picture is damaged. Take a new one."))
    return cards.card_picture("", np.asarray(cv2.rotate(image, cv2.ROTATE_180))).jpeg


def _cards_in(file: Path) -> list[Image]:
    if found := cards.find_cards(load_picture(file)):
        return [card.image for card in found]
    raise CakerefError(Message("{file}: no card was found. Show all of it, on a plain background.", file=file))


def _name_of(file: Path) -> str:
    """macOS stores a letter and its accent apart, which no typed name would match."""
    return unicodedata.normalize("NFC", file.stem.encode(errors="replace").decode()).strip()[:LONGEST_NAME]
