"""Takes the manual's screenshots from the real window: `xvfb-run venv/bin/python docs/take_screenshots.py`."""

import io
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Literal, cast

import numpy as np
import PIL.Image
import PIL.ImageOps
from playwright.sync_api import sync_playwright
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from cakeref import rules
from cakeref.deck_file import load_deck
from cakeref.gui.characters.dialog import CharactersDialog
from cakeref.gui.demo_guide import DemoGuide
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.dialogs.phones import PhonesDialog
from cakeref.gui.setup import PiecesDialog
from cakeref.gui.window import MainWindow
from cakeref.i18n import ENGLISH
from cakeref.presenters.headline import Tone
from cakeref.profile import Profile
from cakeref.referee import Answer
from cakeref.session.open_game import SAMPLE
from cakeref.sources import PhoneFeed
from cakeref.web.addresses import LOOPBACK, Address
from cakeref.web.server import Links, PhoneServer, Visitors
from cakeref.web.shared_game import SharedGame

IMAGES = Path(__file__).with_name("images")
OUR_DECK = Path(__file__).parents[1] / "tests" / "deck_file" / "deck-1.cakedeck"  # has none of the game's artwork
SIZE = 1366, 740
MID_GAME_TURNS = 7
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
ANIMATION_WIDTH, ANIMATION_STEP = 860, 0.2  # pixels, and seconds between two of its frames


def wait(until: Callable[[], object]) -> None:
    while not until():
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.01)


def rest(seconds: float) -> None:
    end = time.monotonic() + seconds
    wait(lambda: time.monotonic() > end)


def take(widget: QWidget, name: str) -> None:
    rest(0.7)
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


def take_trial(window: MainWindow) -> None:
    """The subject that is nearest to the old edge steps onto it."""
    controller = window.context.controller
    assert (game := controller.view_state.game)
    moves = (move for colour in game.colours for move in rules.moves(game.begin_turn(colour)))
    move = next(move for move in moves if move.target in game.old_edge and move.source not in game.old_edge)
    controller.pick_up(move.source, None, False)
    controller.drop(move.target)
    take(window, "trial.jpg")
    controller.close_panel()


def take_phones(window: MainWindow) -> None:
    """Nothing listens, and the address is that of a usual home network."""
    home = [Address("192.168.1.20", "Wi-Fi")]
    links = Links("https://192.168.1.20:27443/your-own-key/", "http://192.168.1.20:27080/your-own-key/")
    server = cast(PhoneServer, SimpleNamespace(address=home[0].number, links=links, visitors=Visitors(False, 0, False)))
    dialog = PhonesDialog(ENGLISH, window, server, home, camera=True, use_app=lambda: None)
    dialog.show()
    take(dialog, "phones.png")
    dialog.close()


def players_pages(
    window: MainWindow, colour: str, scheme: Literal["light", "dark"], *taps: Sequence[str]
) -> list[PIL.Image.Image]:
    """The page once the colour is chosen or, with `taps`, after each series of them."""
    game = window.context.controller
    with PhoneServer(LOOPBACK, PhoneFeed(), print) as server, sync_playwright() as playwright:
        server.show(SharedGame(game.loop, game.view_state, game.source_status))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme=scheme, locale="en")
        page.goto(server.links.players)
        page.get_by_role("button", name=colour, exact=True).click()
        pages = []
        for series in taps or [()]:
            for text in series:
                page.get_by_text(text, exact=True).last.click()
            page.wait_for_timeout(2500)
            pages.append(PIL.Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        return pages


def save_side_by_side(pages: Sequence[PIL.Image.Image], name: str) -> None:
    framed = [np.asarray(PIL.ImageOps.expand(page, 6, "grey")) for page in pages]
    PIL.Image.fromarray(np.hstack(framed)).save(IMAGES / name, optimize=True)


def take_hints(window: MainWindow) -> None:
    context, game = window.context, window.context.controller
    context.change_settings(hints=True)
    game.ask_for_hint()
    wait(lambda: game.view_state.hint and game.view_state.hint.shown)
    take(window, "hint.jpg")
    assert game.view_state.game
    colour = game.view_state.words.player(game.view_state.game.turn)
    save_side_by_side(players_pages(window, colour, "light", ("Hint…",), ("Get a hint",)), "hint-phones.png")
    context.change_settings(hints=False)


def take_animation(window: MainWindow) -> None:
    """The demo from where it is until its next foul."""
    context, frames = window.context, []
    context.change_settings(details=False)
    while not (window.screens.play and window.screens.play.headline.shown.tone is Tone.FOUL):
        rest(ANIMATION_STEP)
        frames.append(PIL.Image.fromqpixmap(window.screens.grab()).convert("RGB"))
        frames[-1].thumbnail((ANIMATION_WIDTH, ANIMATION_WIDTH), PIL.Image.Resampling.LANCZOS)
    # One palette and no dithering leave most pixels the same from frame to frame, which keeps the file small.
    sample = PIL.Image.fromarray(np.vstack([np.asarray(frame) for frame in frames[::-8]]))
    palette = sample.quantize(192, PIL.Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *others = (frame.quantize(palette=palette, dither=PIL.Image.Dither.NONE) for frame in frames)
    durations = [ANIMATION_STEP * 1500] * len(others) + [4000]
    first.save(IMAGES / "table-view.gif", save_all=True, append_images=others, duration=durations, loop=0)
    context.change_settings(details=True)


def take_demo_game(window: MainWindow) -> None:
    context = window.context
    before = context.controller
    window.start_controller.open_demo()
    wait(lambda: context.controller is not before)
    game = context.controller
    for guide in game.findChildren(DemoGuide):
        guide.deleteLater()  # The manual shows a game as players see it.
    wait(lambda: game.view_state.ruling)
    game.loop.hold(True)
    context.banner.withdraw("demo")
    take(window, "foul.jpg")
    foul_page = players_pages(window, "Red", "dark")
    game.answer(Answer.LET_STAND)
    game.loop.hold(False)
    wait(lambda: len(game.snapshot.verdict.turns) >= MID_GAME_TURNS)
    game.loop.hold(True)
    take(window, "play.jpg")
    save_side_by_side([*players_pages(window, "Red", "light"), *foul_page], "players-page.png")
    take_hints(window)
    context.change_settings(language="cs")
    take(window, "play-cs.jpg")
    context.change_settings(language="en")
    assert game.view_state.game
    lab = game.view_state.game.lab
    game.click_room(max(lab, key=lambda cell: len(lab[cell].subjects)))
    take(window, "correct-room.jpg")
    game.close_panel()
    game.loop.hold(False)
    take_animation(window)
    game.answer(Answer.LET_STAND)
    game.loop.speed = 4.0
    wait(lambda: game.source_status.finished)
    assert (end := window.screens.end)
    wait(lambda: end.review.shown)
    take(window, "end.png")
    end.turned.click()
    take(window, "review.png")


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
    take_phones(window)
    window.start_controller.open_file(SAMPLE)
    wait(lambda: window.screens.play and window.screens.play.table.shown.rooms)
    take(window, "photo.jpg")
    take_trial(window)
    take_pieces(window)
    take_demo_game(window)
    window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["XDG_DATA_HOME"] = data  # keeps the developer's own games out of the pictures
        main()
