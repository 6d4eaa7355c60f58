"""A game as one HTML file that needs nothing beside it."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from cakeref.i18n import language, names, tr, trc, trn
from cakeref.i18n.house import option_label
from cakeref.i18n.wording import Wording
from cakeref.message import cannot_write
from cakeref.record.chart import chart_of
from cakeref.record.file import RecordError
from cakeref.record.pictures import clearest_after_turns, to_jpeg
from cakeref.record.record import Record
from cakeref.record.warnings import warnings_of
from cakeref.referee import News, Turn, Verdict
from cakeref.rules import Cell, Colour, Game, HouseRules, Token
from cakeref.storage import write_atomically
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


def write_report(record: Record, verdict: Verdict, path: Path, progress: Callable[[float], None] | None = None) -> None:
    page = render_report(record, verdict, progress)
    try:
        write_atomically(path, page.encode())
    except OSError as error:
        raise RecordError(cannot_write(path, error)) from None


def render_report(record: Record, verdict: Verdict, progress: Callable[[float], None] | None = None) -> str:
    words, turns = Wording.of(verdict, record.heading.names), verdict.all_turns

    @cache
    def encoded(reading: int, earlier: bool) -> tuple[str, View] | None:
        if progress:
            progress(reading / len(record.sights))
        if picture := record.picture(reading, earlier):
            return base64.b64encode(to_jpeg(picture.image, PICTURE_SIDE, PICTURE_QUALITY)).decode(), picture.sight.view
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
        language=language(),
        text=_labels(record, verdict),
        verdict=verdict,
        ranking=sorted(verdict.players, key=lambda colour: (colour not in verdict.winners, -verdict.cakes[colour])),
        fouls={colour: sum(len(turn.fouls) for turn in turns if turn.player == colour) for colour in verdict.players},
        chart=chart_of(verdict),
        words=words,
        names=names,
        photo=photo,
        clearest=clearest_after_turns(verdict, record.sights),
        map_of=lambda game: _map(game, words),
        notices=lambda turn: _notices(verdict, turn),
        warnings=warnings_of(record, verdict),
        hexagon=_points(HEXAGON * MAP_SCALE * 0.96),
    )


def _labels(record: Record, verdict: Verdict) -> dict[str, object]:
    heading, turns = record.heading, verdict.all_turns
    house = verdict.game.house if verdict.game else heading.house
    started = heading.started
    about = [
        tr("{year}-{month:02}-{day:02}", year=started.year, month=started.month, day=started.day) + f" {started:%H:%M}",
        trn("{n} turn", "{n} turns", len(verdict.turns)),
        names.clock(turns[-1].time) if turns else "",
        heading.source,
    ]
    changed = (
        name for name in heading.options if name != "characters" and getattr(house, name) != getattr(HouseRules(), name)
    )
    return {
        "title": trc("report", "Game report"),
        "about": [part for part in about if part],
        "unfinished": trc("report", "Unfinished game"),
        "winner": trc("report", "Winner"),
        "in_lab": trc("report", "Cakes in the lab"),
        "burnt": trc("report", "Burnt"),
        "subjects": trc("report", "Subjects"),
        "fouls": trc("report", "Fouls"),
        "chart": trc("report", "Cakes over the turns"),
        "turns": trc("report", "Turn by turn"),
        "in_progress": trc("report", "in progress"),
        "guessed": trc("report", "guessed"),
        "foul": trc("report", "Foul"),
        "question": trc("report", "Question"),
        "before": trc("report", "Before"),
        "after": trc("report", "After"),
        "picture": trc("report", "The table after the turn"),
        "map": trc("report", "The lab after the turn"),
        "house": trc("report", "House rules"),
        "options": [
            (option_label(name), trc("option", "yes") if getattr(house, name) else trc("option", "no"))
            for name in changed
        ],
        "footer": trc("report", "Refereed by cakeref. Cards are inferred from their effects."),
    }


def _notices(verdict: Verdict, turn: Turn) -> list[tuple[float, str]]:
    """The notices and gaps since the turn before, with their times. The last turn also takes any that came after."""
    turns = verdict.all_turns
    since = max((other.time for other in turns if other.number < turn.number), default=float("-inf"))
    until = float("inf") if turn is turns[-1] else turn.time
    said = [(one.time, names.news_text(one.news)) for one in verdict.notices if one.news is not News.STARTED]
    said += [(gap.start, names.gap_text(gap)) for gap in verdict.gaps]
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
