"""What each mark on the lab means, with a small lab that shows it."""

from dataclasses import replace
from typing import Any

from cakeref.i18n import Translator
from cakeref.presenters.lab_map import Edge, LabMap, MapRoom
from cakeref.presenters.payouts import Payout
from cakeref.presenters.remedy import RoomSign, Sign
from cakeref.rules import Cell, Colour, Prize, Token

RED, BLUE, YELLOW, PURPLE = Colour
LEFT, RIGHT = Cell(1, 1), Cell(1, 3)


def legend(tr: Translator) -> tuple[tuple[LabMap, str], ...]:
    def lab(left: dict[str, Any], right: dict[str, Any] | None = None, **marks: Any) -> LabMap:
        rooms = [(LEFT, "B2", left), *([] if right is None else [(RIGHT, "B1", right)])]
        return LabMap(
            tuple(replace(MapRoom(c, name, {}, {}, frozenset(), (), ""), **holds) for c, name, holds in rooms), **marks
        )

    red = {"subjects": {RED: 1}, "majority": RED}
    pays = Payout(LEFT, "", "", ((RED, ((Prize.CAKE, 2),)),), ((BLUE, 1),), "", True)
    return (
        (
            lab({"subjects": {RED: 2, BLUE: 1}, "majority": RED}, {"subjects": {YELLOW: 1, PURPLE: 1}, "tied": True}),
            tr(
                "Red is a circle, blue a square, yellow a triangle and purple a diamond. The number counts subjects. "
                "A crown beside a room's name shows who has the majority, and an equals sign shows a tie."
            ),
        ),
        (
            lab(
                {"cakes": {BLUE: 1, PURPLE: 2}, "rewards": ((Prize.SUBJECT, 1), (Prize.CARD, 1), (Prize.CAKE, 1))},
                {"tokens": frozenset({Token.TURRET, Token.CUBE, Token.ORANGE_PORTAL})},
            ),
            tr(
                "A cake carries its owner's shape. The grey symbols at the top are the tile's rewards. "
                "The room on the right holds the turret, the cube and a portal."
            ),
        ),
        (
            lab(red, {}, targets=frozenset([LEFT]), arrows=((LEFT, RIGHT),)),
            tr("An outlined room can be chosen now. A small arrow shows where its subjects may go."),
        ),
        (lab({}, red, last_move=((LEFT, RIGHT),)), tr("A thin dotted arrow shows the last move.")),
        (
            lab(red | {"cakes": {BLUE: 1}}, edges=(Edge("", (LEFT,), 1, old=True),), payouts=(pays,)),
            tr("Beside a room on the old edge stands who would get what. The cakes after the flame would burn."),
        ),
        (lab({}, places=((RIGHT, "B1"),)), tr("The recycled tile may be laid at a dashed place.")),
        (
            lab({}, red, flagged=(LEFT, RIGHT), put_back=((RIGHT, LEFT),)),
            tr("A foul's rooms have thick outlines. A thick arrow shows where to put the pieces back."),
        ),
        (
            lab(
                {},
                {},
                signs=(RoomSign(LEFT, Sign.TAKE_OUT, "cake", RED), RoomSign(RIGHT, Sign.PUT_IN, "subject", BLUE)),
            ),
            tr("A cross means that the piece must be taken out, and a plus that it must be put in."),
        ),
        (
            lab(red, {}, step_arrows=((LEFT, RIGHT),), step_numbers={RIGHT: [1]}),
            tr("In a hint, a solid arrow shows what to move, and each step's number stands where it happens."),
        ),
        (
            lab(red, {}, differing=(LEFT,)),
            tr("Where two moments stand side by side, this mark shows the rooms that differ."),
        ),
        (
            lab(red | {"sure": False}, {"covered": True}),
            tr(
                "cakeref is unsure of a room with a question mark, so please check it. "
                "The camera cannot see a striped room just now."
            ),
        ),
    )
