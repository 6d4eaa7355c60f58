"""The pictures of the owner's cards. They serve every camera and every video, so they are in the profile for files."""

from dataclasses import replace

from cakeref.deck import Deck
from cakeref.profile import ProfileStore


def load_usual_deck() -> Deck:
    return ProfileStore().load("").deck


def save_usual_deck(deck: Deck) -> None:
    store = ProfileStore()
    store.save(replace(store.load(""), deck=deck))
