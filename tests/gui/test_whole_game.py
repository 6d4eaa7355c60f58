"""The real window with the real vision, on the bundled renders."""

import html
import json
import shutil
import threading

from PySide6.QtWidgets import QFileDialog

from cakeref.referee import Answer
from cakeref.rules import Colour

NAME = '<b>Ž&"x'


def test_a_whole_video_is_refereed_corrected_and_reopened(launch, demo, demo_answers, tmp_path, monkeypatch):
    truth = json.loads((demo_answers / "demo.json").read_text())
    winner, threads = Colour(truth["winners"][0]), set(threading.enumerate())
    app = launch()
    app.menu("Start screen")
    app.window.start_controller.screen.fields[winner].setText(NAME)
    app.open(shutil.copy(demo / "demo.mp4", tmp_path / "Stůl č. 1.mp4"))

    app.wait(lambda: app.controller.view_state.ruling)
    ruling = app.controller.view_state.ruling
    app.click("Let it stand")
    assert next(one for one in app.verdict.rulings if one.id == ruling.id).answer is Answer.LET_STAND
    assert app.play.progress.isVisible()

    app.click("Pause")
    cell = app.play.table.shown.rooms[7].cell
    cakes = app.shown(cell).cakes.get(winner, 0)
    app.click_room(cell)
    app.click(app.play.panel.room_editor.cakes[winner].plus)
    assert app.shown(cell).cakes[winner] == cakes + 1
    app.click(app.play.toolbar.undo)
    assert app.shown(cell).cakes.get(winner, 0) == cakes
    app.click("Resume")

    app.wait(lambda: app.controller.source_status.finished)
    assert app.screen is app.window.screens.end
    assert app.window.screens.end.title.text() == f"{NAME} wins with {truth['cakes'][winner]} cakes."
    assert {colour: counts[-1] for colour, counts in app.window.screens.end.chart.series.values.items()} == truth[
        "cakes"
    ]
    turns, record = app.verdict.turns, app.controller.snapshot.path
    assert len(turns) == len(truth["turns"])

    report, pictures = tmp_path / "report.html", tmp_path / "pictures"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(report.with_suffix("")), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(pictures))
    app.click("Save a report…")
    app.wait(lambda: f"Saved as {report}." in app.window.context.banner.texts)
    page = report.read_text(encoding="utf-8")
    assert NAME not in page and NAME in html.unescape(page)
    app.menu("Export labelled pictures…")
    app.wait(lambda: "labelled pictures are in" in app.text())
    assert len(list(pictures.glob("*.jpg"))) == len(list(pictures.glob("*.json"))) > len(turns)
    app.window.close()
    assert set(threading.enumerate()) <= threads

    again = launch(str(record))
    again.wait(lambda: again.play)
    assert again.verdict.turns == turns
    assert again.controller.view_state.position == 0
    assert len(again.play.timeline.track.shown.fouls) == sum(len(turn.fouls) for turn in turns) > 0
    assert NAME in [card.score.name for card in again.play.scoreboard.cards if card.score]
    again.wait(lambda: again.play.table.frames_shown)


def test_the_sample_is_read_and_corrected(launch, demo_answers):
    truth = json.loads((demo_answers / "table.json").read_text())["rooms"]
    app = launch()
    app.click("Look at the sample")
    app.wait(lambda: app.play.table.shown.rooms)
    assert "computer-drawn sample" in app.text()
    shown = {room.cell: (room.subjects, room.cakes) for room in app.play.table.shown.rooms}
    assert shown == {(room["row"], room["x"]): (room["subjects"], room["cakes"]) for room in truth}
    assert "would get" in app.text(app.play.panel.old_edge)

    app.click(app.play.panel.legal_actions.players[Colour.PURPLE])
    assert app.play.table.shown.targets == {cell for cell, (subjects, _) in shown.items() if "purple" in subjects}

    cell, cakes = app.play.table.shown.rooms[0].cell, app.play.scoreboard.cards[0].score.cakes
    app.click_room(cell)
    app.click(app.play.panel.room_editor.cakes[Colour.RED].plus)
    assert app.play.scoreboard.cards[0].score.cakes == cakes + 1
