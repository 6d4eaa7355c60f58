"""The character cards: learning them from pictures, and watching the discard pile."""

from cakeref.vision.cards.card_finder import FoundCard, find_cards
from cakeref.vision.cards.discard_pile import seen_until
from cakeref.vision.cards.pile_watcher import PileWatcher
from cakeref.vision.cards.teaching import card_picture, same_card

__all__ = ["FoundCard", "PileWatcher", "card_picture", "find_cards", "same_card", "seen_until"]
