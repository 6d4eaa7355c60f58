"""Sentences about one room: who holds it, what it would pay, and how the players corrected it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cakeref.i18n.names import counted, listed, piece_object, prizes_text
from cakeref.i18n.naming import Naming
from cakeref.i18n.unconfirmed import options_deciding, unconfirmed_text
from cakeref.referee import RoomCorrected
from cakeref.rules import Cell, Colour, Game, Prize, Room, Token


class RoomWording(Naming):
    def majority(self, game: Game, cell: Cell) -> str:
        """A clause that says who has the majority, or why the room pays nobody."""
        tr, strongest, paid = self.tr, game.lab[cell].strongest, game.paid(cell)
        if not strongest:
            return tr("no subject is there, so it pays nobody")
        if len(strongest) > 1 and paid:
            return tr("{players} tie, and it pays {paid}", players=self.players(strongest), paid=self.players(paid))
        if paid:
            return tr("{player} has the majority", player=self.player(paid[0]))
        if blocked_by_cube(game, cell):
            return tr("the cube is there, so it pays nobody")
        return tr("{players} tie, so it pays nobody", players=self.players(strongest))

    def payout(self, game: Game, cell: Cell, sure: bool = True) -> str:
        """What activating a room would pay and to whom, and whose cakes would burn."""
        tr = self.tr
        clauses = [self._winnings(game, cell, colour) for colour in game.paid(cell)] or [self.majority(game, cell)]
        if not sure:
            clauses[0] = tr(
                "cakeref is unsure of {room}. If it is as read, {verdict}", room=self.room(cell), verdict=clauses[0]
            )
        said = [f"{clauses[0]}." if not sure else self.sentence(clauses[0]), *map(self.sentence, clauses[1:])]
        for colour, count in game.lab[cell].cake_counts.items():
            said.append(
                tr.plural(
                    "{player} would lose {n} cake.", "{player} would lose {n} cakes.", count, player=self.player(colour)
                )
            )
        return " ".join(filter(None, (*said, self.unconfirmed_payout(game, cell))))

    def unconfirmed_payout(self, game: Game, cell: Cell) -> str:
        """Names the house options that decide what this room pays, if any do."""
        face_known = game.lab[cell].rewards is not None
        options = options_deciding(game, lambda one: one.payout(cell) if face_known else one.paid(cell))
        return unconfirmed_text(self.tr, options)

    def _winnings(self, game: Game, cell: Cell, colour: Colour) -> str:
        tr, player = self.tr, self.player(colour)
        if game.lab[cell].rewards is None:
            return tr("{player} would take its rewards, which are not known", player=player)
        if prizes := Counter(due.prize for due in game.payout(cell) if due.colour == colour):
            rewards = listed(tr, (prizes_text(tr, *prize) for prize in prizes.items()))
            return tr("{player} would get {rewards}", player=player, rewards=rewards)
        return tr("{player} would win it, but get nothing", player=player)

    def contents(self, cell: Cell, room: Room) -> str:
        if pieces := self.held(room):
            return self.tr("{room} holds {pieces}.", room=self.room(cell), pieces=pieces)
        return self.tr("{room} is empty.", room=self.room(cell))

    def held(self, room: Room) -> str:
        subjects, cakes = counted(self.tr, Prize.SUBJECT, room.subjects), counted(self.tr, Prize.CAKE, room.cakes)
        tokens = (piece_object(self.tr, token) for token in Token if token in room.tokens)
        return listed(self.tr, (*subjects, *cakes, *tokens))

    def correction(self, corrected: RoomCorrected) -> str:
        tr, room = self.tr, self.room(corrected.cell)
        if not corrected.present:
            return tr("The players corrected {room}: no tile lies there.", room=room)
        if pieces := self.held(Room.of(corrected.subjects, corrected.cakes, corrected.tokens)):
            return tr("The players corrected {room}: it holds {pieces}.", room=room, pieces=pieces)
        return tr("The players corrected {room}: it is empty.", room=room)

    def corrections(self, corrected: Mapping[int, Sequence[RoomCorrected]]) -> list[tuple[int, str]]:
        """Each with its reading. A room is corrected click by click, so only the last entry for it is told."""
        last = {(reading, one.cell): one for reading in sorted(corrected) for one in corrected[reading]}
        return [(reading, self.correction(one)) for (reading, _), one in last.items()]


def blocked_by_cube(game: Game, cell: Cell) -> bool:
    """Whether the room pays nobody, and would pay somebody without the cube."""
    return not game.paid(cell) and bool(game.but(lab=game.lab.with_token(Token.CUBE, None)).paid(cell))
