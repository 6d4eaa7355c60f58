"""The pictures of the owner's character cards. A character's rule is in the house rules, under the same name."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CardPicture:
    """The character side of one card, cut out and straightened."""

    name: str
    jpeg: bytes


Deck = tuple[CardPicture, ...]


def with_cards(deck: Deck, cards: Iterable[CardPicture]) -> Deck:
    """A new card replaces one of the same name."""
    return tuple({card.name.casefold(): card for card in (*deck, *cards)}.values())


def jpeg_of(deck: Deck, name: str) -> bytes | None:
    return next((picture.jpeg for picture in deck if picture.name.casefold() == name.casefold()), None)
