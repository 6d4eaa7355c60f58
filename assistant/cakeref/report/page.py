"""Fills the report's template from a game and its pictures."""

import base64
import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from cakeref.i18n import Translator, names
from cakeref.i18n.house import option_label
from cakeref.i18n.rulings import blamed
from cakeref.i18n.wording import Wording
from cakeref.presenters.lab_map import LabMap, game_map, with_steps
from cakeref.presenters.result import cake_series
from cakeref.presenters.review import can_review, review
from cakeref.presenters.warnings import doubts, record_warnings, remarks
from cakeref.record.pictures import StoredPicture, clearest_after_turns, to_jpeg
from cakeref.referee import Turn, Verdict
from cakeref.report.chart import chart_of
from cakeref.report.lab_map import svg_points
from cakeref.report.templating import templates
from cakeref.rules import Cell, HouseRules, Token
from cakeref.session import Session, Snapshot
from cakeref.storage import first_bytes, write_atomically
from cakeref_calibration.view import View

PICTURE_SIDE = 960
PICTURE_QUALITY = 72
REVIEW_SHARE = 0.8  # of the time that a report takes
Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Photo:
    data: str
    size: tuple[int, int]
    outlines: list[str]  # of the rooms to point at, as SVG points


class Reported(Protocol):
    """What a report needs of a `Session`."""

    def snapshot(self) -> Snapshot: ...
    def picture(self, reading: int, earlier: bool) -> StoredPicture | None: ...


def write_report(
    tr: Translator, session: Session, path: Path, progress: Progress = lambda _: None, own_process: bool = False
) -> None:
    write_atomically(path, render_report(tr, session, progress, own_process).encode())


def is_report(path: Path) -> bool:
    start = first_bytes(path, 300)
    return not start or b'<meta name="generator" content="cakeref">' in start


def render_report(
    tr: Translator, session: Reported, progress: Progress = lambda _: None, own_process: bool = False
) -> str:
    """`own_process` is for the review's search."""
    snapshot = session.snapshot()
    verdict = snapshot.verdict
    words, turns = Wording.of(tr, verdict, snapshot.names), verdict.all_turns
    clearest, said = clearest_after_turns(verdict, snapshot.observations), remarks(words, snapshot)
    reviewing = REVIEW_SHARE if can_review(verdict) else 0
    reviewed = review(words, lambda share: progress(share * reviewing), own_process) if reviewing else None

    @cache
    def encoded(reading: int, earlier: bool) -> tuple[str, View] | None:
        progress(reviewing + (1 - reviewing) * reading / len(snapshot.observations))
        if picture := session.picture(reading, earlier):
            return base64.b64encode(
                to_jpeg(picture.image, PICTURE_SIDE, PICTURE_QUALITY)
            ).decode(), picture.observation.view
        return None

    def photo(reading: int | None, rooms: Iterable[Cell] = (), earlier: bool = False) -> Photo | None:
        if reading is None or not (found := encoded(reading, earlier)):
            return None
        data, view = found
        return Photo(data, view.size, [svg_points(view.outline(cell)) for cell in rooms])

    def map_after(turn: Turn) -> LabMap:
        reading = clearest.get(turn.number)
        return game_map(words, turn.game, snapshot.observation if reading is None else snapshot.observations[reading])

    return (
        templates()
        .get_template("report.html")
        .render(
            language=tr.language,
            tr=tr,
            text=_labels(tr, snapshot),
            verdict=verdict,
            ranking=sorted(verdict.players, key=lambda colour: (colour not in verdict.winners, -verdict.cakes[colour])),
            fouls=Counter(blamed(ruling.foul, ruling.culprit) for turn in turns for ruling in turn.fouls),
            cake_chart=chart_of(
                replace(cake_series(verdict), marked=[one.number for one in verdict.turns if one.fouls])
            ),
            review=reviewed,
            chance_chart=reviewed and chart_of(reviewed.series),
            map_of_play=lambda point, play: with_steps(
                game_map(words, point.game, snapshot.observation), words, point.game, play.actions
            ),
            words=words,
            photo=photo,
            clearest=clearest,
            map_after=map_after,
            remarks_before=lambda turn: _remarks_before(turn, verdict, said),
            warnings=tuple(record_warnings(words, snapshot)),
            doubts=doubts(words, snapshot),
            tokens=[token for token in Token if any(turn.lab.find(token) for turn in turns)],
        )
    )


def _labels(tr: Translator, snapshot: Snapshot) -> dict[str, object]:
    verdict, turns = snapshot.verdict, snapshot.verdict.all_turns
    house = verdict.game.house if verdict.game else snapshot.house
    started = snapshot.started
    about = [
        tr("{year}-{month:02}-{day:02}", year=started.year, month=started.month, day=started.day) + f" {started:%H:%M}",
        tr.plural("{n} turn", "{n} turns", len(verdict.turns)),
        names.clock(turns[-1].time) if turns else "",
        snapshot.source,
    ]
    options = (field.name for field in fields(house))
    changed = (name for name in options if name != "characters" and getattr(house, name) != getattr(HouseRules(), name))
    return {
        "title": tr.within("report", "Game report"),
        "about": [part for part in about if part],
        "unfinished": tr.within("report", "Unfinished game"),
        "winner": tr.within("report", "Winner"),
        "in_lab": tr.within("report", "Cakes in the lab"),
        "burnt": tr.within("report", "Cakes burnt"),
        "subjects": tr.within("report", "Subjects"),
        "fouls": tr.within("report", "Fouls"),
        "chart": tr.within("report", "Cakes over the turns"),
        "chances": tr("Chances of winning, turn by turn"),
        "turning_point": tr("Turning point"),
        "turning_points": tr("Where the game turned"),
        "turns": tr.within("report", "Turn by turn"),
        "in_progress": tr.within("report", "in progress"),
        "guessed": tr.within("report", "guessed"),
        "foul": tr.within("report", "Foul"),
        "question": tr.within("report", "Question"),
        "before": tr.within("report", "Before"),
        "after": tr.within("report", "After"),
        "picture": tr.within("report", "The table after the turn"),
        "map": tr.within("report", "The lab after the turn"),
        "doubts": tr.within("report", "Still in doubt"),
        "called": tr.within("report", "Called by the players"),
        "entered": tr.within("report", "entered by the players"),
        "key_subjects": tr.within("report", "Subjects, and how many"),
        "key_cakes": tr.within("report", "Cakes, with their owner's shape"),
        "key_majority": tr.within("report", "Who has the majority"),
        "house": tr.within("report", "House rules"),
        "options": [
            (option_label(tr, name), tr.within("option", "yes") if getattr(house, name) else tr.within("option", "no"))
            for name in changed
        ],
        "footer": tr.within(
            "report",
            "cakeref refereed this game. It worked out which cards were played from what changed on the table.",
        ),
    }


def _remarks_before(turn: Turn | None, verdict: Verdict, said: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """Those since the turn before. With no turn, those after the last one."""
    earlier = verdict.all_turns[: turn.number - 1] if turn else verdict.all_turns
    since, until = max((one.time for one in earlier), default=-math.inf), turn.time if turn else math.inf
    return [(time, text) for time, text in said if since < time <= until]
