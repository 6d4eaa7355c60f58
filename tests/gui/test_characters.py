"""Teaching and describing the deck, and the characters in play."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from cakeref.deck_file import load_deck
from cakeref.gui.characters.capture import CaptureDialog
from cakeref.gui.characters.dialog import CharactersDialog
from cakeref.gui.characters.long_form import LongFormDialog
from cakeref.presenters.quick_rules import QuickRule
from cakeref.reading import TopCard
from cakeref.rules import Cell, Character, HouseRules, PlayCake
from cakeref.session.usual_deck import load_usual_deck, save_usual_deck
from cakeref.session.usual_house import load_usual_house, save_usual_house
from cakeref.sources import save_picture
from tests.deck_file.kept import DECK, KEPT, photo
from tests.gui import stand_ins

LIGHTHOUSE, SAILBOAT, *_ = DECK.pictures
MARKUP = '<b>Ž&"x'


@pytest.fixture
def taught():
    """Name it before the fixture that opens the window."""
    save_usual_house(HouseRules(use_characters=True, characters=DECK.characters))
    save_usual_deck(DECK.pictures)


@pytest.fixture
def choose(monkeypatch):
    def choose(path):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))

    return choose


def open_characters(app):
    app.menu("Characters…")
    return app.dialog(CharactersDialog)


def choices(app):
    return [card.name for card in app.play.panel.character.shown.choices]


def tap(app, name):
    app.choose(name, app.play.panel.character.choices)


def play_a_card(players, name=None, likeliest=()):
    """With neither a name nor a guess, the pile is out of view."""
    players.first_round()
    now = players.app.controller.snapshot.observations[-1].reading.time
    players.game = PlayCake(Cell(1, 1)).force(players.game)

    def with_pile(seen):
        return replace(seen, pile=TopCard(name, likeliest, now, now + 2, seen.time) if name or likeliest else None)

    for _ in range(3):  # The referee gives the camera some time before it asks.
        players.show(with_pile)


def test_a_folder_is_taught_and_described(by_hand, choose, tmp_path):
    app = by_hand
    for name, cards in {"Lighthouse": [LIGHTHOUSE], "Sailboat": [SAILBOAT], "Table": []}.items():
        save_picture(tmp_path / f"{name}.png", photo(*cards))
    choose(tmp_path)
    dialog = open_characters(app)
    app.click("Choose a folder…")
    assert "Table.png: no card" in app.dialog(QMessageBox).text()
    app.click("Close")
    assert dialog.form.name.text() == "Lighthouse" and dialog.card.jpeg
    dialog.form.text.setPlainText("One at a time.")
    dialog.form.sentences[QuickRule("most_movers", 1)].click()
    app.click("Next card")
    app.qtbot.keyClick(dialog.form.name, Qt.Key.Key_Return)
    app.click("I will judge this one myself")
    app.click("Save", dialog)
    house = app.controller.snapshot.house
    assert house == load_usual_house() and house.character("Sailboat").judged_by_players
    assert house.character("Lighthouse") == Character("Lighthouse", most_movers=1, text="One at a time.")
    assert [picture.name for picture in load_usual_deck()] == ["Lighthouse", "Sailboat"]


def test_a_card_is_shown_to_the_camera_while_the_game_waits(players, monkeypatch):
    app = players.app
    dialog = open_characters(app)
    app.click("Show cards to the camera…")
    capture = app.dialog(CaptureDialog)
    assert app.verdict.paused and not capture.use.isEnabled()
    monkeypatch.setattr(stand_ins, "PICTURE", photo(SAILBOAT))
    app.wait(capture.use.isEnabled)
    app.click("Add these cards")
    assert not app.verdict.paused
    dialog.form.name.setText("Bird")
    app.click("Save", dialog)
    assert [picture.name for picture in players.watcher.deck] == ["Bird"]
    assert load_usual_house().character("Bird").move_all


def test_a_character_with_no_picture_is_checked_and_uses_the_long_form(by_hand):
    app, dialog = by_hand, open_characters(by_hand)
    app.click("Add one with no picture")
    dialog.form.name.setText("bird")
    app.click("Save", dialog)
    assert "Two characters" in dialog.problem.text()
    dialog.form.name.setText("Wheatley")
    app.click("Something else…")
    app.dialog(LongFormDialog).fields["win_with_cakes"].put(6)
    app.click("Use this rule")
    app.click("Cancel", dialog)
    app.click("Keep them")
    assert load_usual_house().character("Wheatley") == Character("Wheatley", win_with_cakes=6)


@pytest.mark.parametrize("answer, movers, pictures", [("Keep mine", 3, 3), ("Replace", 1, 4), ("Cancel", 3, 0)])
def test_importing_asks_before_it_replaces(launch, watcher, choose, answer, movers, pictures):
    save_usual_house(HouseRules(characters=(Character("lighthouse", most_movers=3),)))
    app = launch()
    dialog = open_characters(app)
    choose(KEPT)
    app.click("Import…")
    question = app.dialog(QMessageBox)
    assert "already: Lighthouse." in question.text()
    app.click(answer, question)
    app.click("Save", dialog)
    assert (load_usual_house().characters[0].most_movers, len(load_usual_deck())) == (movers, pictures)


def test_a_deck_is_exported_whole_and_a_wrong_file_is_named(taught, by_hand, choose, tmp_path):
    app, dialog = by_hand, open_characters(by_hand)
    choose(tmp_path / "ours")
    app.click("Export…")
    assert load_deck(tmp_path / "ours.cakedeck") == DECK
    choose(__file__)
    app.click("Import…")
    assert "not a cakeref deck" in app.dialog(QMessageBox).text() and not dialog.draft.changed


def test_with_no_deck_a_character_is_named_in_one_click(players):
    app = players.app
    assert not app.play.panel.character.isVisible()
    play_a_card(players)
    tap(app, "Atlas & P-body")
    assert app.verdict.game.character.name == app.play.panel.character.shown.active.name == "Atlas & P-body"
    app.click("Change the character…")
    app.click("None of these")
    assert app.verdict.game.character is None and app.play.panel.character.shown.choices is None
    app.click("Teach cakeref your cards…")
    assert app.dialog(CharactersDialog)


def test_the_top_card_is_shown_with_its_rule_and_can_be_corrected(taught, players):
    app, view = players.app, players.app.play.panel.character
    play_a_card(players, "Lighthouse")
    assert view.card.jpeg == LIGHTHOUSE.jpeg and view.rule.text() == "Only one subject may move."
    app.click("Change…")
    tap(app, "Sailboat")
    assert view.card.jpeg == SAILBOAT.jpeg and app.verdict.game.character.move_distance == 2


def test_an_unknown_card_is_asked_about_once_with_the_likeliest_first(taught, players):
    app = players.app
    play_a_card(players, None, ("Sailboat", "Mountain"))
    assert choices(app) == ["Sailboat", "Mountain", "Květina", "Lighthouse", "Fog"]
    app.click(app.play.panel.character.later)
    players.show(lambda seen: replace(seen, pile=app.controller.snapshot.observations[-1].reading.pile))
    assert app.play.panel.character.shown.choices is None


def test_a_characters_text_stays_text(players):
    app, dialog = players.app, open_characters(players.app)
    dialog.form.name.setText(MARKUP)
    dialog.form.text.setPlainText(MARKUP)
    app.click("Save", dialog)
    play_a_card(players)
    tap(app, MARKUP)
    labels = [one for one in app.window.findChildren(QLabel) if "<b>" in one.text()]
    assert app.play.panel.character.rule in labels
    assert {one.textFormat() for one in labels} == {Qt.TextFormat.PlainText}
