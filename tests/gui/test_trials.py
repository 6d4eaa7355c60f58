from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from cakeref.presenters.headline import Tone
from cakeref.reading import Cause
from cakeref.referee import CountsCorrected, RoomCorrected
from cakeref.rules import Cell, Colour, Move, PlayPlate, TakeBonus
from tests.gui.conftest import FACE

RED, BLUE = Colour.RED, Colour.BLUE
MIDDLE, NEXT, FAR = Cell(1, 1), Cell(1, 3), Cell(1, 7)


def stored(app):
    snapshot = app.controller.snapshot
    return snapshot.verdict, snapshot.can_undo, snapshot.path and snapshot.path.read_bytes()


@pytest.mark.parametrize("as_map", [False, True])
def test_a_legal_and_an_illegal_drag_on_a_photo(launch, demo, as_map):
    app = launch()
    app.window.context.change_settings(show_map=as_map)
    app.open(demo / "table.jpg")
    app.wait(lambda: app.controller.source_status.finished and app.play.table.shown.rooms)
    before, game = stored(app), app.controller.view_state.game
    source = next(cell for cell, room in game.lab.items() if len(set(room.subjects)) > 1)
    colour = game.lab[source].subjects[-1]
    near = next(cell for cell in game.reach(source) if not game.deadly(cell))
    far = next(cell for cell in game.lab if cell not in (source, *game.reach(source)))

    app.drag(source, far, colour)
    assert (app.headline.title, app.headline.detail) == (
        "Not allowed: move too far",
        "A move goes to an adjacent room.",
    )
    assert app.controller.view_state.game == game
    lit = app.drag(source, near, colour)
    assert lit == set(game.reach(source))
    assert app.headline.tone is Tone.TRIAL and app.headline.title.startswith("Trial: ")
    assert app.shown(near).subjects[colour] == game.lab[near].subjects.count(colour) + 1
    assert app.play.table.shown.unlike_picture == {source, near} and len(app.play.table.shown.payouts) == 3
    app.press("Esc")
    assert (app.controller.view_state.game, app.headline.tone is Tone.TRIAL) == (game, False)
    assert stored(app) == before


def test_a_legal_and_an_illegal_drag_in_mid_game(players):
    app = players.app
    players.first_round()
    before, game = stored(app), app.controller.view_state.game
    app.drag(NEXT, FAR, BLUE)
    assert "move too far" in app.headline.title
    app.drag(NEXT, Cell(1, 5), BLUE)  # Red is on turn.
    assert app.shown(Cell(1, 5)).majority is BLUE and "Blue has the majority" in app.headline.caption
    app.choose("Bonus: a card")
    app.choose("Activate B1")
    app.drag(Cell(1, 9), app.places[0])
    assert Cell(1, 9) not in app.controller.view_state.game.lab and app.controller.view_state.game.turn is RED
    app.press("Ctrl+Z")
    assert Cell(1, 9) in app.controller.view_state.game.lab
    app.press("Esc")
    assert app.controller.view_state.game == game
    assert stored(app) == before


def test_a_trial_from_the_past_returns_to_that_moment(players):
    app = players.app
    players.first_round()
    app.controller.seek(0)
    app.drag(MIDDLE, Cell(0, 2), RED)
    assert app.shown(Cell(0, 2)).subjects == {RED: 1} and app.shown(NEXT).subjects == {}
    app.click("Leave the trial")
    assert (app.controller.view_state.position, app.shown(Cell(0, 2)).subjects) == (0, {})


def test_the_referee_goes_on_behind_a_trial_and_a_foul_ends_it(players):
    app = players.app
    app.drag(MIDDLE, Cell(0, 2), RED)
    players.do(Move(MIDDLE, NEXT, 2))
    assert app.verdict.current.actions == (Move(MIDDLE, NEXT, 2),)
    assert app.headline.tone is Tone.TRIAL and app.shown(NEXT).subjects == {}
    players.game = players.game.start([RED, BLUE], [FACE] * 15)
    players.jump()
    assert app.headline.tone is Tone.FOUL


def test_losing_the_game_ends_a_trial(players):
    players.first_turn()
    players.app.press("M")
    assert players.app.headline.tone is Tone.TRIAL
    players.show(lambda seen: replace(seen, trouble=Cause.NO_COLOUR))
    assert players.app.headline.tone is Tone.LOST


def test_a_trial_shows_the_cakes_that_would_burn_and_who_would_win(by_hand):
    app, edge = by_hand, Cell(1, 9)
    app.controller.tell(
        *(RoomCorrected(Cell(row, 0), {RED: 1}) for row in (0, 2)),
        RoomCorrected(MIDDLE, {RED: 2}, {RED: 1}),
        RoomCorrected(FAR, {RED: 1}, {BLUE: 2}),
        RoomCorrected(edge, {BLUE: 1}),
    )
    app.settle()
    app.click("Try a move")
    before = stored(app)
    app.drag(FAR, edge, BLUE, "cake")
    assert app.play.table.shown.payouts[1].burnt == ((BLUE, 1),)
    app.choose("Bonus: a card")
    app.choose("Activate B1")
    app.click_room(app.places[0])
    assert app.headline.title == "Trial: Red and Blue share the win with 1 cake each."
    assert app.headline.caption == "Blue would have 1 cake."
    assert stored(app) == before


def test_a_game_with_no_camera_is_played_by_dragging(by_hand):
    app = by_hand
    app.controller.tell(RoomCorrected(MIDDLE, {RED: 2, BLUE: 2}, {BLUE: 1}))
    app.settle()
    app.drag(MIDDLE, NEXT, BLUE)
    assert app.headline.title == "Not allowed: out of turn" and app.verdict.current is None
    app.drag(MIDDLE, NEXT, RED)
    app.drag(MIDDLE, NEXT, RED)
    app.drag(MIDDLE, NEXT, BLUE, "cake")
    assert app.verdict.current.actions == (Move(MIDDLE, NEXT, 2, (BLUE,)),)
    app.drag(NEXT, Cell(1, 5), RED)
    assert app.headline.detail == "A turn has only one move." and not app.verdict.rulings
    app.press("Ctrl+Z")
    app.drag(MIDDLE, NEXT, RED, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert app.verdict.current.actions == (Move(MIDDLE, NEXT, 2),)


def test_a_correction_after_a_move_is_not_undone_by_a_second_drag(by_hand):
    app = by_hand
    app.drag(MIDDLE, NEXT, RED)
    app.controller.tell(CountsCorrected(BLUE, cards=2))
    app.settle()
    app.drag(MIDDLE, NEXT, RED)
    assert app.verdict.game.player(BLUE).cards == 2 and app.verdict.current.actions == (Move(MIDDLE, NEXT),)
    assert "something else was entered" in app.text(app.window.context.banner)


def test_a_card_is_played_by_dragging_once_it_is_picked(by_hand):
    app = by_hand
    app.controller.tell(CountsCorrected(RED, cards=1))
    app.settle()
    app.click("Plate")
    app.drag(MIDDLE, NEXT, BLUE)
    app.drag(MIDDLE, Cell(0, 2), RED)
    app.choose("Bonus: a card")
    assert app.verdict.current.actions == (PlayPlate(MIDDLE, NEXT, BLUE), Move(MIDDLE, Cell(0, 2)), TakeBonus())


def test_a_drag_that_ends_in_its_own_room_is_a_click(players):
    app = players.app
    app.drag(MIDDLE, MIDDLE, RED)
    assert (app.controller.view_state.room, app.controller.view_state.trial) == (MIDDLE, None)
