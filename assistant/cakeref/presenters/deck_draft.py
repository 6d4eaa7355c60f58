"""The owner's characters while they are being edited, each with its rule and its picture."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from cakeref.deck import CardPicture, Deck
from cakeref.deck_file import MOST_CHARACTERS, DescribedDeck, too_many_characters
from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.presenters.quick_rules import judged_by_players, never_plain
from cakeref.rules import Character


@dataclass(frozen=True, slots=True)
class DraftCard:
    character: Character
    jpeg: bytes | None = None

    @classmethod
    def of_picture(cls, picture: CardPicture) -> "DraftCard":
        return cls(Character(picture.name, judged_by_players=True), picture.jpeg)

    @property
    def described(self) -> bool:
        return never_plain(self.character) != Character(self.character.name, judged_by_players=True)

    def updated_by(self, other: "DraftCard") -> "DraftCard":
        """Keeps what the other lacks."""
        return DraftCard(other.character if other.described else self.character, other.jpeg or self.jpeg)


def numbered_names(tr: Translator) -> Iterator[str]:
    """For cards that come with no name."""
    return (tr("Character {number}", number=number) for number in count(1))


def cards_of(deck: DescribedDeck) -> list[DraftCard]:
    pictures = {picture.name.casefold(): picture for picture in deck.pictures if picture.name.strip()}
    cards = []
    for character in deck.characters:
        picture = pictures.pop(character.name.casefold(), None)
        cards.append(DraftCard(character, picture.jpeg if picture else None))
    return [*cards, *map(DraftCard.of_picture, pictures.values())]


class DeckDraft:
    """It is valid after every change. A change that cannot be made raises CakerefError."""

    def __init__(self, deck: DescribedDeck) -> None:
        self.cards = cards_of(deck)
        self._original = list(self.cards)

    @property
    def changed(self) -> bool:
        return self.cards != self._original

    @property
    def pictures(self) -> Deck:
        return tuple(CardPicture(card.character.name, card.jpeg) for card in self.cards if card.jpeg)

    @property
    def deck(self) -> DescribedDeck:
        characters = (never_plain(card.character) if card.jpeg else card.character for card in self.cards)
        return DescribedDeck(tuple(characters), self.pictures)

    def find(self, name: str) -> int | None:
        return next(
            (at for at, card in enumerate(self.cards) if card.character.name.casefold() == name.casefold()), None
        )

    def free_names(self, tr: Translator) -> Iterator[str]:
        return (name for name in numbered_names(tr) if self.find(name) is None)

    def would_replace(self, coming: Iterable[DraftCard]) -> list[DraftCard]:
        """Those of the cards that would cost the draft a picture or a rule."""
        pairs = ((self.cards[at], new) for new in coming if (at := self.find(new.character.name)) is not None)
        return [new for old, new in pairs if old.updated_by(new).updated_by(old) != old.updated_by(new)]

    def add(self, coming: Iterable[DraftCard]) -> int | None:
        """A card updates the one of the same name. Returns the place of the first card."""
        coming = list(coming)
        new = {card.character.name.casefold() for card in coming if self.find(card.character.name) is None}
        if new and len(self.cards) + len(new) > MOST_CHARACTERS:
            raise CakerefError(too_many_characters())
        for card in coming:
            if (at := self.find(card.character.name)) is None:
                self.cards.append(card)
            else:
                self.cards[at] = self.cards[at].updated_by(card)
        return self.find(coming[0].character.name) if coming else None

    def describe(self, at: int, character: Character) -> None:
        self.cards[at] = replace(self.cards[at], character=character)

    def set_picture(self, at: int, jpeg: bytes) -> None:
        self.cards[at] = DraftCard(never_plain(self.cards[at].character), jpeg)

    def rename(self, at: int, name: str) -> int:
        """A new picture that is given the name of a character with none joins that character. Returns its place."""
        card, name = self.cards[at], name.strip()
        if not name:
            raise CakerefError(Message("A character needs a name."))
        other = self.find(name)
        if other is None or other == at:
            self.describe(at, replace(card.character, name=name))
            return at
        known = self.cards[other]
        has_rule = never_plain(card.character) != judged_by_players(card.character)
        if known.jpeg or not card.jpeg or has_rule:
            raise CakerefError(Message("Two characters are named “{name}”.", name=name))
        text = card.character.text or known.character.text
        self.cards[at] = DraftCard(never_plain(replace(known.character, text=text)), card.jpeg)
        del self.cards[other]
        return at - (other < at)
