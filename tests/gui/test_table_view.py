"""What the table view draws, what the headline says, and how the screen teaches the game."""

import json
from dataclasses import replace

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox

from cakeref.gui.help.legend_page import LegendDialog
from cakeref.gui.help.rules_page import RulesPage
from cakeref.presenters.headline import Tone
from cakeref.presenters.remedy import Sign
from cakeref.reading import Cause
from cakeref.referee import CountsCorrected, RoomCorrected
from cakeref.rules import Activate, Cell, Colour, Game, Move, Phase, Prize, Recycle, Room, Token
from cakeref.session.live_loop import FULL_SPEED
from cakeref.sources import save_picture
from tests.gui.conftest import FACE
from tests.gui.stand_ins import PICTURE
from tests.session.table import positions, recorded

RED, BLUE = Colour.RED, Colour.BLUE


def lit(app):
    return [phase for phase, one in app.play.headline.phases.items() if one.isChecked()]


def test_each_phase_draws_what_it_needs_and_no_more(players):
    app = players.app
    players.first_turn()
    shown = app.play.table.shown
    assert lit(app) == [Phase.MOVE] and "adjacent room" in app.headline.detail  # Blue holds no card.
    assert (Cell(1, 1), Cell(1, 3)) in shown.arrows and not shown.payouts and not shown.places
    assert [edge.name for edge in shown.edges] == ["New edge", "Old edge"]

    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    shown = app.play.table.shown
    assert lit(app) == [Phase.ACTIVATE] and shown.last_move == ((Cell(1, 1), Cell(1, 3)),)
    assert [payout.word for payout in shown.payouts] == ["Empty"] * 3 and not shown.arrows and not shown.places

    players.do(Activate(Cell(2, 8)))
    assert lit(app) == [Phase.RECYCLE] and set(app.places) == set(players.game.places(Cell(2, 8)))
    assert not app.play.table.shown.payouts


def test_a_recycle_phase_in_the_past_has_its_places_marked(players):
    app = players.app
    players.do(Move(Cell(1, 1), Cell(1, 3), 2))
    players.do(Activate(Cell(0, 8)))
    players.do(Recycle(Cell(0, -2), FACE))
    app.click(app.play.timeline.back)
    assert "marked place" in app.headline.detail and Cell(0, -2) in app.places


def test_the_picture_is_cropped_to_the_lab_and_the_map_lies_the_same_way(players):
    app, table = players.app, players.app.play.table
    app.wait(lambda: table.view)
    on_picture = [table.centre(cell) for cell in (Cell(0, 0), Cell(2, 8))]
    assert on_picture[1].x() - on_picture[0].x() > 0.45 * table.width()
    app.click("Map")
    assert table.view is None and app.window.context.settings.show_map
    assert all(
        (table.centre(c) - at).manhattanLength() < 2 for c, at in zip((Cell(0, 0), Cell(2, 8)), on_picture, strict=True)
    )


def test_the_side_panel_shuts_and_comes_back_only_for_what_is_clicked(players):
    app = players.app
    app.click("Details")
    assert not app.play.panel.isVisible()
    app.click_room(Cell(1, 1))
    assert app.play.panel.room_editor.isVisible()
    app.press("Esc")
    assert not app.play.panel.isVisible()


def test_what_players_read_is_large_at_1366_by_768(players):
    app = players.app
    app.window.resize(1366, 700)  # less the desktop's own bars
    players.jump()
    headline = app.play.headline
    for widget in (headline.title, headline.detail, *headline.offers, *headline.phases.values()):
        widget.ensurePolished()
        assert QFontMetrics(widget.font()).height() >= 28


def test_a_tie_an_empty_room_and_a_payout_read_differently(by_hand):
    app = by_hand
    app.controller.tell(RoomCorrected(Cell(0, 8), {RED: 1, BLUE: 1}), RoomCorrected(Cell(1, 9), {BLUE: 1}, {RED: 2}))
    app.click_room(Cell(1, 9))
    app.click(app.play.panel.room_editor.rewards[Prize.CAKE].plus)
    app.press("F3")
    tie, paid, empty = app.play.table.shown.payouts
    assert (tie.word, empty.word) == ("Tie", "Empty") and app.shown(Cell(0, 8)).tied
    assert (paid.gains, paid.burnt) == (((BLUE, ((Prize.CAKE, 1),)),), ((RED, 2),))


def test_an_unsure_room_in_a_photo_gets_an_unsure_verdict_and_a_close_up(launch, watcher, tmp_path):
    app = launch()
    app.wait(lambda: app.controller.source_status.finished)
    save_picture(tmp_path / "table.png", PICTURE)
    lab = Game.start([RED, BLUE], [FACE] * 15).lab
    watcher.lay(lab, lambda seen: replace(seen, rooms=tuple(replace(r, sure=r.cell != (1, 9)) for r in seen.rooms)))
    app.open(tmp_path / "table.png")
    close_up = app.play.panel.close_ups.pictures[0]
    app.wait(lambda: close_up.isVisible() and close_up.frames_shown)
    assert close_up.caption == "B1" and "unsure of B1" in app.headline.detail
    assert "unsure of B1" in app.text(app.play.panel.old_edge)
    assert [(payout.sure, payout.word) for payout in app.play.table.shown.payouts][1] == (False, "")


def test_losing_the_game_takes_the_headline_and_chimes_once_for_a_cause(players):
    app = players.app
    players.first_turn()

    def trouble(cause):
        players.show(
            lambda seen: replace(seen, rooms=tuple(replace(r, covered=True) for r in seen.rooms), trouble=cause)
        )

    for _ in range(2):
        trouble(Cause.NO_COLOUR)
        assert app.headline.tone is Tone.LOST
        players.show()
        assert app.headline.tone is Tone.PLAIN
    assert app.window.chime.played == ["lost"]
    trouble(Cause.FROZEN)
    assert app.window.chime.played == ["lost"] * 2


def test_the_camera_ticks_off_the_set_up_room_by_room(launch, webcam, watcher):
    app, ready = launch(), Game.start([RED, BLUE], [FACE] * 15).lab
    app.click("Start refereeing")
    assert "Lay 15 tiles" in app.headline.detail

    def lay(lab):
        seen = len(app.controller.snapshot.observations)
        watcher.lay(lab)
        app.wait(lambda: len(app.controller.snapshot.observations) > seen)
        return {sign.cell for sign in app.play.table.shown.signs if sign.sign is Sign.RIGHT}

    bare = ready.with_rooms(dict.fromkeys(ready, Room(rewards=FACE)))
    assert len(lay(bare.without_room(Cell(2, 8)))) == 11
    assert app.places == [Cell(2, 8)] and "1 more tile" in app.headline.detail
    assert len(lay(bare)) == 12 and "Each player puts 4 subjects" in app.headline.detail
    assert len(lay(ready.with_rooms({Cell(1, 1): ready[Cell(1, 1)].minus((BLUE,))}))) == 14
    assert app.headline.detail == "B5 needs 2 subjects each of Red and Blue."
    assert not lay(ready) and app.headline.title == "Ready for the first move"
    lay(ready.with_rooms({Cell(1, 1): ready[Cell(1, 1)].minus((BLUE,))}))  # A piece is lifted for the first move.
    assert app.headline.title == "Ready for the first move"


def test_endings_cover_the_whole_turn_and_learners_are_warned_only_if_they_wish(by_hand):
    app = by_hand
    rooms = {Cell(0, 0): {RED: 1, BLUE: 1}, Cell(1, 1): {BLUE: 2}, Cell(2, 0): {}}
    turret = RoomCorrected(Cell(2, 6), tokens=frozenset([Token.TURRET]))
    app.controller.tell(*(RoomCorrected(*room) for room in rooms.items()), turret, CountsCorrected(RED, cards=1))
    app.settle()
    assert not app.play.table.caption
    app.menu("Warn learners when the game could end")
    assert "Red could end the game in this turn" in app.play.table.caption
    app.press("E")
    assert "Wins:" in app.text(app.play.panel.legal_actions) and "cannot end" not in app.text()
    app.controller.tell(CountsCorrected(RED, cards=0))
    app.settle()
    assert "Red cannot end the game" in app.text() and not app.play.table.caption


def test_a_reopened_record_starts_with_its_first_player_and_its_first_turn(launch, tmp_path):
    def swapped(room):
        other = {RED: BLUE, BLUE: RED}
        return Room.of(
            *({other[c]: n for c, n in pieces.items()} for pieces in (room.subject_counts, room.cake_counts)),
            room.tokens,
            room.rewards,
        )

    games = [
        game.but(lab=game.lab.with_rooms({c: swapped(room) for c, room in game.lab.items()})) for game in positions()
    ]
    assert recorded(tmp_path / "game.cakeref", games).turns[0].player is BLUE
    app = launch()
    app.open(tmp_path / "game.cakeref")
    assert app.headline.title == "Turn 1: Blue to play"
    assert [card.score.colour for card in app.play.scoreboard.cards if card.score and card.score.on_turn] == [BLUE]
    app.wait(lambda: app.play.panel.log.scroll_bar.maximum() > 0)
    app.qtbot.wait(20)
    assert app.play.panel.log.scroll_bar.value() == 0
    app.press("End")
    app.wait(lambda: app.play.panel.log.scroll_bar.value() > 0)


def test_the_demo_explains_itself_and_stops_at_its_first_foul(launch, demo_answers):
    app = launch()
    app.click("Watch the demo game")
    app.wait(lambda: app.play and app.controller.watching and not app.controller.view_state.single_picture)
    app.controller.loop.speed = FULL_SPEED
    app.wait(lambda: any("watches it" in text for text in app.window.context.banner.texts))
    app.wait(lambda: app.controller.loop.held)
    assert list(app.verdict.players) == json.loads((demo_answers / "demo.json").read_text())["players"]
    app.settle()
    seen = len(app.controller.snapshot.observations)
    app.qtbot.wait(300)
    assert len(app.controller.snapshot.observations) == seen and app.headline.tone is Tone.FOUL
    assert "stopped at its first foul" in app.text(app.window.context.banner)
    app.click("Let it stand")
    app.wait(lambda: len(app.controller.snapshot.observations) > seen)


def test_the_help_menu_has_a_legend_and_the_rules(by_hand):
    by_hand.menu("What the marks mean")
    assert "equals sign" in by_hand.text(by_hand.dialog(LegendDialog))
    by_hand.menu("How to play")
    assert by_hand.dialog(RulesPage).windowTitle() == "How to play"


def test_every_control_and_room_has_an_accessible_name(players):
    app = players.app
    players.jump()
    app.click_room(Cell(1, 7))
    kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox
    controls = [one for kind in kinds for one in app.play.findChildren(kind) if one.isVisible()]
    assert [one for one in controls if not one.accessibleName() and "scroll" not in type(one).__name__.lower()] == []
    assert (
        app.play.table.rooms[Cell(1, 7)].accessibleName().startswith("B2 holds 2 blue subjects.\nBlue has the majority")
    )
