"""A change of the house rules is saved for the next games, so undo must reach that file too."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QFileDialog

from cakeref.gui.dialogs.house import HouseDialog
from cakeref.house_file import save_house_rules
from cakeref.rules import Character, HouseRules
from cakeref.session.open_game import SAMPLE, open_bundled
from cakeref.session.usual_deck import load_usual_deck, save_usual_deck
from cakeref.session.usual_house import FIRST_HOUSE, load_usual_house, save_usual_house
from tests.deck_file.kept import DECK
from tests.gui.test_characters import open_characters


def open_house(app):
    app.menu("House rules…")
    return app.dialog(HouseDialog)


def toggle(app, option):
    dialog = open_house(app)
    dialog.options[option].toggle()
    app.click(dialog.ok)


def undo(app):
    app.controller.undo()
    app.settle()


def describe_a_character(app):
    dialog = open_characters(app)
    app.click("Add one with no picture", dialog)
    dialog.form.name.setText("Greg")
    dialog.in_use.setChecked(True)
    app.click(dialog.ok)


@pytest.mark.parametrize("option", ["right_to_left", "move_some", "use_characters"])
def test_undo_and_redo_reach_the_file(by_hand, option):
    changed = replace(FIRST_HOUSE, **{option: not getattr(FIRST_HOUSE, option)})
    toggle(by_hand, option)
    assert load_usual_house() == changed
    undo(by_hand)
    assert load_usual_house() == by_hand.window.context.usual_house == FIRST_HOUSE
    by_hand.controller.redo()
    by_hand.settle()
    assert load_usual_house() == by_hand.controller.snapshot.house == changed


@pytest.fixture
def characters_off():
    save_usual_house(HouseRules(characters=DECK.characters))
    save_usual_deck(DECK.pictures)


def test_undo_switches_characters_off_again_and_loses_none(characters_off, by_hand):
    describe_a_character(by_hand)
    saved = load_usual_house()
    assert saved.use_characters and saved.character("Greg")
    undo(by_hand)
    assert load_usual_house() == replace(saved, use_characters=False)
    assert load_usual_deck() == DECK.pictures


def test_a_file_that_is_loaded_after_an_undo_loses_no_character(by_hand, monkeypatch, tmp_path):
    describe_a_character(by_hand)
    undo(by_hand)
    save_house_rules(HouseRules(characters=(Character("Wheatley", most_movers=2),)), tmp_path / "other.toml")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "other.toml"), ""))
    dialog = open_house(by_hand)
    by_hand.click("Load…", dialog)
    by_hand.click(dialog.ok)
    assert [character.name for character in load_usual_house().characters] == ["Wheatley", "Greg"]


def test_undo_in_the_sample_brings_back_the_users_rules_and_not_the_samples(launch, watcher):
    own = HouseRules(move_some=False, use_characters=True)
    save_usual_house(own)
    app = launch()
    app.window.context.game.open(app.window.context.translator, open_bundled(SAMPLE))
    toggle(app, "right_to_left")
    undo(app)
    assert load_usual_house() == own


def test_undo_reaches_the_file_in_a_game_that_was_opened_again(by_hand):
    toggle(by_hand, "right_to_left")
    path = by_hand.controller.snapshot.path
    by_hand.window.start_controller.enter()
    by_hand.open(path)
    undo(by_hand)
    assert load_usual_house() == FIRST_HOUSE
