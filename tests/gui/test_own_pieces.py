"""The guided step, its offer, and learning from corrections, with the vision's learning scripted."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QMessageBox

from cakeref import vision
from cakeref.errors import CakerefError
from cakeref.gui import correction_learner, pieces_offer
from cakeref.gui.setup import PiecesDialog
from cakeref.message import Message
from cakeref.profile import ProfileStore
from cakeref.rules import Cell, Colour, Game, Room
from cakeref_calibration.palette import Palette, Swatch
from tests.gui.stand_ins import WEBCAM

RED = Colour.RED
TAUGHT = Palette((Swatch("red", "subject", (0.45, 0.6, 0.4)),))
BETTER = vision.TeachingResult(TAUGHT, None, 20, 44, 45, True, (Message("Room B2 was left out."),))


@pytest.fixture(autouse=True)
def teacher(monkeypatch, watcher):
    """Keeps the lessons that it is given, and answers with `result`."""
    teacher = SimpleNamespace(lessons=[], result=BETTER)

    def teach(lessons, reader, progress):
        teacher.lessons = lessons
        if isinstance(teacher.result, Exception):
            raise teacher.result
        return teacher.result

    monkeypatch.setattr(vision, "teach_pieces", teach)
    monkeypatch.setattr(vision, "teach_corrections", teach)
    monkeypatch.setattr(vision, "Reader", lambda *_: SimpleNamespace(read=lambda image: watcher.observation))
    monkeypatch.setattr(correction_learner, "QUIET_MS", 0)
    monkeypatch.setattr(pieces_offer, "SETTING_UP_MS", 0)
    return teacher


def saved_palette():
    return ProfileStore().load(WEBCAM.id).palette


def take_the_pictures(app):
    app.wait(lambda: app.controller.source_status.observation and app.controller.image is not None)
    app.menu("Teach your pieces…")
    dialog = app.dialog(PiecesDialog)
    app.click("Begin")
    for text in ["Take the picture", "Back", *["Take the picture"] * 3]:
        app.click(text, dialog)
    return dialog


def test_three_pictures_teach_the_pieces_while_the_game_waits(players, teacher):
    app = players.app
    dialog = take_the_pictures(app)
    app.wait(lambda: "44 of the 45" in app.text(dialog))
    assert [len(lesson.rooms) for lesson in teacher.lessons] == [15] * 3 and "B2 was left out" in app.text(dialog)
    app.click("Use these pieces")
    assert saved_palette() == TAUGHT and app.verdict.paused
    app.click("Resume", app.window.context.banner)
    assert not app.verdict.paused


@pytest.mark.parametrize("right, text", [(44, "Nothing was changed"), (13, "take the pictures again")])
def test_teaching_that_does_no_better_changes_nothing(players, teacher, right, text):
    teacher.result = replace(BETTER, improved=False, rooms_right_before=right)
    app, dialog = players.app, take_the_pictures(players.app)
    app.wait(lambda: text in app.text(dialog))
    app.click("Close", dialog)
    assert saved_palette() == Palette()


def test_a_refused_lesson_is_named_and_can_be_taken_again(players, teacher):
    teacher.result = CakerefError("Picture 3: the room is hidden.")
    app, dialog = players.app, take_the_pictures(players.app)
    assert "Picture 3" in app.dialog(QMessageBox).text()
    app.click("Close", dialog)
    assert "Picture 3 of 3" in app.text(dialog)


def test_it_cannot_begin_with_no_lab(launch, webcam):
    app = launch()
    app.wait(lambda: app.controller)
    app.menu("Teach your pieces…")
    dialog = app.dialog(PiecesDialog)
    app.click("Begin")
    assert "15 tiles" in dialog.status.text()


def test_it_is_offered_until_the_start_reads_well(launch, webcam, watcher):
    app, start = launch(), Game.start([RED, Colour.BLUE]).lab
    banner = app.window.context.banner
    watcher.lay(start.with_rooms({cell: Room(cakes=(RED,)) for cell in start if start[cell].subjects}))
    app.wait(lambda: any("can learn them" in text for text in banner.texts))
    watcher.lay(start)
    app.wait(lambda: not banner.texts)


@pytest.mark.parametrize("answer", ["Yes, learn", "No, thanks"])
def test_corrections_teach_only_if_the_owner_agrees(players, teacher, answer):
    app, agreed = players.app, answer == "Yes, learn"
    app.click_room(Cell(1, 5))
    app.click(app.play.panel.room_editor.subjects[RED].plus)
    assert not teacher.lessons
    app.click(answer)
    assert app.window.context.settings.learn_from_corrections is agreed
    if agreed:
        app.wait(lambda: saved_palette() == TAUGHT)
    assert [room.subjects for lesson in teacher.lessons for room in lesson.rooms] == [{RED: 1}] * agreed
