"""Fills the report's template from a game and its pictures."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import jinja2

from cakeref.i18n import Translator, names
from cakeref.i18n.house import option_label
from cakeref.i18n.wording import Wording
from cakeref.presenters.warnings import record_warnings
from cakeref.record.pictures import clearest_after_turns, to_jpeg
from cakeref.referee import NoticeKind, Turn, Verdict
from cakeref.report.chart import chart_of
from cakeref.rules import Cell, Colour, Game, HouseRules, Token
from cakeref.session import Session, Snapshot
from cakeref.storage import first_bytes, write_atomically
from cakeref_calibration.view import HEXAGON, View, plane_point

PICTURE_SIDE = 960
PICTURE_QUALITY = 72
MAP_SCALE = 40  # SVG units in a tile's side
PIECES_IN_A_LINE = 3


@dataclass(frozen=True, slots=True)
class Photo:
    data: str
    size: tuple[int, int]
    outlines: list[str]  # of the rooms to point at, as SVG points


@dataclass(frozen=True, slots=True)
class ReportRoom:
    name: str
    x: float
    y: float
    majority: Colour | None
    pieces: list[tuple[str, Colour | None, int, float, float]]  # kind, colour, count and place


@dataclass(frozen=True, slots=True)
class ReportMap:
    box: str
    rooms: list[ReportRoom]


def write_report(tr: Translator, session: Session, path: Path, progress: Callable[[float], None] | None = None) -> None:
    write_atomically(path, render_report(tr, session, progress).encode())


def is_report(path: Path) -> bool:
    start = first_bytes(path, 300)
    return not start or b'<meta name="generator" content="cakeref">' in start


def render_report(tr: Translator, session: Session, progress: Callable[[float], None] | None = None) -> str:
    snapshot = session.snapshot()
    verdict = snapshot.verdict
    words, turns = Wording.of(tr, verdict, snapshot.names), verdict.all_turns

    @cache
    def encoded(reading: int, earlier: bool) -> tuple[str, View] | None:
        if progress:
            progress(reading / len(snapshot.observations))
        if picture := session.picture(reading, earlier):
            return base64.b64encode(
                to_jpeg(picture.image, PICTURE_SIDE, PICTURE_QUALITY)
            ).decode(), picture.observation.view
        return None

    def photo(reading: int | None, rooms: Iterable[Cell] = (), earlier: bool = False) -> Photo | None:
        if reading is None or not (found := encoded(reading, earlier)):
            return None
        data, view = found
        return Photo(data, view.size, [_points(view.outline(cell)) for cell in rooms])

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        language=tr.language,
        tr=tr,
        text=_labels(tr, snapshot),
        verdict=verdict,
        ranking=sorted(verdict.players, key=lambda colour: (colour not in verdict.winners, -verdict.cakes[colour])),
        fouls={colour: sum(len(turn.fouls) for turn in turns if turn.player == colour) for colour in verdict.players},
        chart=chart_of(verdict),
        words=words,
        names=names,
        photo=photo,
        clearest=clearest_after_turns(verdict, snapshot.observations),
        map_of=lambda game: _map(game, words),
        notices=lambda turn: _notices(tr, verdict, turn),
        warnings=tuple(record_warnings(words, snapshot)),
        hexagon=_points(HEXAGON * MAP_SCALE * 0.96),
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
        "burnt": tr.within("report", "Burnt"),
        "subjects": tr.within("report", "Subjects"),
        "fouls": tr.within("report", "Fouls"),
        "chart": tr.within("report", "Cakes over the turns"),
        "turns": tr.within("report", "Turn by turn"),
        "in_progress": tr.within("report", "in progress"),
        "guessed": tr.within("report", "guessed"),
        "foul": tr.within("report", "Foul"),
        "question": tr.within("report", "Question"),
        "before": tr.within("report", "Before"),
        "after": tr.within("report", "After"),
        "picture": tr.within("report", "The table after the turn"),
        "map": tr.within("report", "The lab after the turn"),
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


def _notices(tr: Translator, verdict: Verdict, turn: Turn) -> list[tuple[float, str]]:
    """The notices and gaps since the turn before, with their times. The last turn also takes any that came after."""
    turns = verdict.all_turns
    since = max((other.time for other in turns if other.number < turn.number), default=float("-inf"))
    until = float("inf") if turn is turns[-1] else turn.time
    said = [
        (one.time, names.notice_text(tr, one.kind)) for one in verdict.notices if one.kind is not NoticeKind.STARTED
    ]
    said += [(gap.start, names.gap_text(tr, gap)) for gap in verdict.gaps]
    return sorted((time, text) for time, text in said if since < time <= until)


def _map(game: Game, words: Wording) -> ReportMap:
    rooms = []
    for cell, room in sorted(game.lab.items()):
        groups: list[tuple[str, Colour | None, int]] = [("subject", *group) for group in room.subject_counts.items()]
        groups += [("cake", *group) for group in room.cake_counts.items()]
        groups += [(token, None, 1) for token in Token if token in room.tokens]
        lines = [groups[at : at + PIECES_IN_A_LINE] for at in range(0, len(groups), PIECES_IN_A_LINE)]
        step = min(21, 46 / max(1, len(lines)))
        pieces = [
            (*group, (across - (len(line) - 1) / 2) * 21, 4 + (down - (len(lines) - 1) / 2) * step)
            for down, line in enumerate(lines)
            for across, group in enumerate(line)
        ]
        x, y = (plane_point(cell) * MAP_SCALE).round(1)
        rooms.append(ReportRoom(words.room(cell), x, y, game.majority(cell), pieces))
    xs = [room.x for room in rooms] or [0]
    return ReportMap(f"{min(xs) - MAP_SCALE:.0f} -42 {max(xs) - min(xs) + 2 * MAP_SCALE:.0f} 204", rooms)


def _points(corners: Iterable[Iterable[float]]) -> str:
    return " ".join(",".join(f"{value:.1f}" for value in corner) for corner in corners)
