"""What happens on real tables and has no place among the rules' actions."""

from collections.abc import Iterator
from dataclasses import dataclass

from cakeref.referee.model.evidence import CAKE, ROOM, SUBJECT, PieceAt
from cakeref.referee.model.hypothesis import UnexplainedPiece
from cakeref.rules import Action, Cell, Colour, Foul, Game, Lab, Room, Rule, Token


@dataclass(frozen=True, slots=True)
class IllegalChange(Action):
    """A piece that comes, goes or moves by no rule. With no `rule` to name it, the camera had missed it."""

    kind = "meddle"
    piece: str
    colour: Colour | None
    source: Cell | None
    target: Cell | None
    rule: Rule | None = None
    origin: Cell | None = None  # the recycled room that it should have left with
    mends: UnexplainedPiece | None = None

    @property
    def rooms(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in (self.origin, self.source, self.target) if cell is not None)

    def breaches(self, game: Game) -> Iterator[Foul]:
        if self.rule is not None:
            yield Foul(self.rule, self.rooms, self.colour, self.piece)

    def fouls(self, game: Game) -> tuple[Foul, ...]:
        return tuple(self.breaches(game))

    def effect(self, game: Game) -> Game:
        lab = game.lab
        for cell, sign in ((self.source, -1), (self.target, 1)):
            if cell is not None:
                lab = with_piece(lab, PieceAt(cell, self.piece, self.colour), sign)
        return game.but(lab=lab)

    def force(self, game: Game) -> Game:
        return self.effect(game)


def with_piece(lab: Lab, spot: PieceAt, sign: int) -> Lab:
    """The lab with one more (1) or one fewer (-1) of this."""
    cell, kind, colour = spot
    if kind == ROOM:
        return lab.with_rooms({cell: Room()}) if sign > 0 else lab.without_room(cell)
    if colour is None:
        return lab.with_token(Token(kind), cell if sign > 0 else None)
    change = lab[cell].plus if sign > 0 else lab[cell].minus
    return lab.with_rooms({cell: change((colour,) * (kind == SUBJECT), (colour,) * (kind == CAKE))})
