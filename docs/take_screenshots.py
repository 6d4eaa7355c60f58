"""Takes the manual's screenshots from the real window: `xvfb-run venv/bin/python docs/take_screenshots.py`."""

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import PIL.Image
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from cakeref.deck_file import load_deck
from cakeref.gui.characters.dialog import CharactersDialog
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.setup import PiecesDialog
from cakeref.gui.window import MainWindow
from cakeref.i18n import ENGLISH
from cakeref.profile import Profile
from cakeref.referee import Answer
from cakeref.session.open_game import SAMPLE

IMAGES = Path(__file__).with_name("images")
OUR_DECK = Path(__file__).parents[1] / "tests" / "deck_file" / "deck-1.cakedeck"  # has none of the game's artwork
SIZE = 1280, 720
MID_GAME_TURNS = 7


def wait(until: Callable[[], object]) -> None:
    while not until():
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.01)


def take(widget: QWidget, name: str) -> None:
    drawn = time.monotonic() + 0.7
    wait(lambda: time.monotonic() > drawn)
    PIL.Image.fromqpixmap(widget.grab()).convert("RGB").save(IMAGES / name, optimize=True, quality=88)


def take_characters(window: MainWindow) -> None:
    context, deck, usual = window.context, load_deck(OUR_DECK), window.context.usual_house
    context.usual_house, context.usual_deck = replace(usual, characters=deck.characters), deck.pictures
    dialog = CharactersDialog(context, lambda *_: None)
    context.usual_house, context.usual_deck = usual, ()
    dialog.show()
    take(dialog, "characters.png")
    dialog.close()


def take_pieces(window: MainWindow) -> None:
    dialog = PiecesDialog(ENGLISH, window.context.controller, Profile(), window)
    dialog.show()
    dialog.accept()  # Begin
    dialog.accept()  # Take the first picture.
    take(dialog, "own-pieces.jpg")
    dialog.done(0)


def take_demo_game(window: MainWindow) -> None:
    context = window.context
    before = context.controller
    window.start_controller.open_demo()
    wait(lambda: context.controller is not before)
    game = context.controller
    wait(lambda: game.view_state.ruling)
    take(window, "foul.jpg")
    game.answer(Answer.LET_STAND)
    wait(lambda: len(game.snapshot.verdict.turns) >= MID_GAME_TURNS)
    take(window, "play.jpg")
    game.loop.speed = 1.0
    context.change_settings(language="cs")
    take(window, "play-cs.jpg")
    context.change_settings(language="en")
    assert game.view_state.game
    lab = game.view_state.game.lab
    game.click_room(max(lab, key=lambda cell: len(lab[cell].subjects)))
    take(window, "correct-room.jpg")
    game.loop.speed = 4.0
    wait(lambda: game.source_status.finished)
    take(window, "end.png")


def main() -> None:
    application = QApplication([])
    window = MainWindow(ENGLISH)
    window.resize(*SIZE)
    window.show()
    window.start_controller.enter()
    wait(lambda: window.context.controller.source_status.finished)
    take(window, "start.jpg")
    dialog = HouseDialog(ENGLISH, window, window.context.usual_house)
    dialog.show()
    take(dialog, "house-rules.png")
    dialog.close()
    take_characters(window)
    window.start_controller.open_file(SAMPLE)
    wait(lambda: window.screens.play and window.screens.play.map.shown.rooms)
    take(window, "photo.jpg")
    take_pieces(window)
    take_demo_game(window)
    window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["XDG_DATA_HOME"] = data  # keeps the developer's own games out of the pictures
        main()
