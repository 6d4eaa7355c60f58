"""Describing a deck, taking its pictures, and laying out the pieces, with no window."""

from collections import Counter
from dataclasses import replace

import pytest

from cakeref.deck_file import DescribedDeck
from cakeref.errors import CakerefError
from cakeref.i18n import ENGLISH
from cakeref.presenters.card_capture import CardCapture
from cakeref.presenters.deck_draft import DeckDraft, DraftCard, cards_of
from cakeref.presenters.piece_layouts import layouts, misread_rooms, rooms_to_teach, start_reads_badly, whole_lab
from cakeref.presenters.quick_rules import QUICK_RULES, QuickRule
from cakeref.referee import is_start_position, reading_of
from cakeref.rules import Cell, Character, Colour, Game, Lab, Room, Token
from cakeref.rules.parts import SUBJECTS_EACH
from cakeref.vision import Observation
from tests.deck_file.kept import DECK, photo
from tests.gui.stand_ins import UPRIGHT

LIGHTHOUSE, SAILBOAT, *_ = DECK.pictures
UNDESCRIBED = Character("A", text="words", judged_by_players=True)
START = Game.start([Colour.RED, Colour.BLUE]).lab
BARE = Lab(dict.fromkeys(START, Room()))


def seen(lab):
    return Observation(reading_of(lab), UPRIGHT)


@pytest.mark.parametrize("rule", QUICK_RULES)
def test_unticking_the_last_sentence_leaves_the_card_to_the_players(rule):
    picked = rule.toggled_in(UNDESCRIBED)
    assert rule.holds_for(picked) and not picked.judged_by_players
    assert rule.toggled_in(picked) == UNDESCRIBED


def test_any_two_sentences_make_a_valid_rule():
    for first in QUICK_RULES:
        for second in set(QUICK_RULES) - {first}:
            assert second.holds_for(second.toggled_in(first.toggled_in(UNDESCRIBED)))
    assert QuickRule("most_movers", 1).sentence(ENGLISH) == "Only one subject may move."


def test_a_new_picture_joins_the_character_whose_name_it_is_given():
    bird = Character("Bird", move_all=True)
    draft = DeckDraft(DescribedDeck((bird,)))
    assert draft.rename(draft.add([DraftCard.of_picture(SAILBOAT)]), " bird ") == 0
    assert draft.cards == [DraftCard(bird, SAILBOAT.jpeg)]


@pytest.mark.parametrize("name, cause", [("SAILBOAT", "Two characters"), ("  ", "needs a name")])
def test_a_name_that_cannot_be_used_changes_nothing(name, cause):
    draft = DeckDraft(DECK)
    with pytest.raises(CakerefError, match=cause):
        draft.rename(0, name)
    assert not draft.changed


def test_only_a_loss_counts_as_replacing():
    draft = DeckDraft(DECK)
    first_picture = DraftCard.of_picture(replace(SAILBOAT, name="fog"))
    other_picture = DraftCard.of_picture(replace(SAILBOAT, name="Lighthouse"))
    other_rule = DraftCard(Character("Sailboat", move_all=True))
    coming = [*cards_of(DECK), first_picture, other_picture, other_rule]
    assert draft.would_replace(coming) == [other_picture, other_rule]
    draft.add([other_picture])
    assert draft.cards[0] == DraftCard(DECK.characters[0], SAILBOAT.jpeg)


def test_a_card_is_taken_once_it_is_still_unless_it_is_known_or_was_removed():
    capture, table = CardCapture((LIGHTHOUSE,), iter(["New"])), photo(LIGHTHOUSE, SAILBOAT)
    assert [card.name for card in capture.look(table, 0)] == [None, None]
    assert [card.name for card in capture.look(table, 1)] == ["Lighthouse", "New"]
    capture.remove(0)
    assert [card.name for card in capture.look(table, 2)] == ["Lighthouse"] and not capture.taken


@pytest.mark.parametrize("forward", [1, -1])
def test_the_layouts_show_every_piece_and_every_tile_bare(forward):
    start, *scattered = layouts(BARE, list(Colour), list(Token), forward)
    assert is_start_position(reading_of(start))
    for lab in scattered:
        subjects = Counter(colour for room in lab.values() for colour in room.subjects)
        assert set(subjects) == {colour for room in lab.values() for colour in room.cakes} == set(Colour)
        assert max(subjects.values()) <= SUBJECTS_EACH and all(lab.find(token) for token in Token)
    assert all(any(lab[cell] == Room() for lab in (start, *scattered)) for cell in BARE if start[cell] == Room())


def test_a_lesson_follows_a_lab_that_was_found_again():
    rooms = rooms_to_teach(START, seen(BARE.shifted(-4)))
    assert misread_rooms(rooms, seen(START)) == ()
    assert misread_rooms(rooms, seen(START.with_rooms({Cell(1, 1): Room()}))) == (Cell(1, 1),)
    with pytest.raises(CakerefError, match="15 tiles"):
        whole_lab(None)


def test_only_a_start_position_can_read_badly():
    one_each = BARE.with_rooms(
        {cell: Room(subjects=(Colour.RED,), cakes=(Colour.BLUE,) * 2) for cell in START if START[cell].subjects}
    )
    mid_game = one_each.with_rooms(dict.fromkeys([Cell(0, 4), Cell(1, 5), Cell(2, 4)], Room(subjects=(Colour.RED,))))
    assert [start_reads_badly(seen(lab)) for lab in (one_each, START, BARE, mid_game)] == [True, False, False, False]
