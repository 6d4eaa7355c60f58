"""The lab as text, in plain ASCII, with colour where the terminal has it."""

import textwrap
from collections.abc import Iterator

from rich.text import Text

from cakeref.api import Table
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name, token_name
from cakeref.i18n.wording import Wording
from cakeref.presenters.scores import letter
from cakeref.rules import Cell, Colour, Token

HALF_WIDTH = 6  # characters for each step in x
COVERED = "..."
_STYLES = {Colour.RED: "red", Colour.BLUE: "bright_blue", Colour.YELLOW: "yellow", Colour.PURPLE: "magenta"}
_TOKENS = {Token.TURRET: "T", Token.CUBE: "#", Token.ORANGE_PORTAL: "(o)", Token.BLUE_PORTAL: "(b)", Token.GLADOS: "G"}


def lab_map(table: Table, words: Wording) -> Iterator[Text]:
    """Rooms are bricks, since rows that are shifted by half a brick touch as hexagons do."""
    lab = table.game.lab
    rows = [[cell for cell in sorted(lab) if cell.row == row] for row in sorted({cell.row for cell in lab})]
    for above, row in zip([[], *rows], [*rows, []], strict=True):
        yield _wall(above + row)
        rooms = {cell: _lines(table, cell, words) for cell in row}
        for at in range(max(map(len, rooms.values()), default=0)):
            line = Text()
            for cell, lines in rooms.items():
                if len(line) <= cell.x * HALF_WIDTH:
                    line.append("|".rjust(cell.x * HALF_WIDTH + 1 - len(line)), "dim")
                inside = _coloured(words.tr, lines[at]) if 0 < at < len(lines) else Text("" if at else lines[0], "dim")
                inside.align("center", 2 * HALF_WIDTH - 1)
                line.append(inside).append("|", "dim")
            yield line


def legend(tr: Translator, table: Table) -> str:
    lab = table.game.lab
    parts = [
        tr(
            "{subjects} is two red subjects, {cakes} is two red cakes",
            subjects="2" + letter(tr, Colour.RED),
            cakes="2" + letter(tr, Colour.RED).lower(),
        )
    ]
    parts += [f"{letter(tr, colour)} {colour_name(tr, colour).lower()}" for colour in lab.colours]
    parts += [f"{sign} {token_name(tr, token)}" for token, sign in _TOKENS.items() if lab.find(token)]
    parts += ["? " + tr("unsure")] if table.unsure - table.covered else []
    parts += [f"{COVERED} {tr('covered')}"] if table.covered else []
    return "; ".join(parts)


def _wall(cells: list[Cell]) -> Text:
    corners = {(cell.x + side) * HALF_WIDTH for cell in cells for side in (0, 2)}
    along = {cell.x * HALF_WIDTH + step for cell in cells for step in range(2 * HALF_WIDTH)}
    return Text("".join("+" if x in corners else "-" if x in along else " " for x in range(max(corners) + 1)), "dim")


def _lines(table: Table, cell: Cell, words: Wording) -> list[str]:
    room = table.game.lab[cell]
    subjects = [f"{count}{letter(words.tr, colour)}" for colour, count in room.subject_counts.items()]
    cakes = [f"{count}{letter(words.tr, colour).lower()}" for colour, count in room.cake_counts.items()]
    tokens = [sign for token, sign in _TOKENS.items() if token in room.tokens]
    unknown = [COVERED] if cell in table.covered else []
    pieces = textwrap.wrap(" ".join(subjects + cakes + tokens + unknown), 2 * HALF_WIDTH - 1)
    return [words.room(cell) + (" ?" if cell in table.unsure - table.covered else ""), *(pieces or [""])]


def _coloured(tr: Translator, pieces: str) -> Text:
    text = Text(pieces)
    for colour, style in _STYLES.items():
        text.highlight_regex(rf"(?i)\d+{letter(tr, colour)}", f"bold {style}")
    return text
