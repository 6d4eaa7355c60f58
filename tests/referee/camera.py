"""A camera that makes the mistakes of the real one. It reads a room again only when it changes, so mistakes last."""

import random
from dataclasses import dataclass, replace

from cakeref.referee.model.illegal_actions import with_piece

from cakeref.reading import Doubt, Piece
from cakeref.referee import reading_of
from cakeref.referee.model.evidence import CAKE, SUBJECT, PieceAt, spots
from cakeref.rules import Colour, Prize, Rewards, Token


@dataclass
class Camera:
    """Each figure is a chance."""

    misreads: float = 0.0  # for each new state of a room with pieces in it
    admits: float = 0.75  # of a mistake being doubted
    faces: float = 0.0  # of a tile's rewards being one icon out

    def read(self, lab, time, seed):
        seen, doubts, unsure_faces = lab, {}, set()
        for cell, room in lab.items():
            rng = random.Random(repr((seed, cell, spots(cell, room))).replace("PieceAt", "Spot"))
            if (pieces := spots(cell, room)) and rng.random() < self.misreads:
                truth, error = self.confusion(rng, rng.choice(pieces))
                seen = with_piece(seen, truth, -1) if truth else seen
                seen = with_piece(seen, error, 1) if error else seen
                if rng.random() < self.admits:
                    doubt = Doubt(error and Piece(*error[1:]), truth and Piece(*truth[1:]), rng.uniform(0.05, 0.45))
                    doubts[cell] = (doubt,)
            rng = random.Random(repr((seed, cell)))
            if rng.random() < self.faces:
                icons = [prize for prize, count in zip(Prize, room.rewards, strict=True) for _ in range(count)]
                icons = rng.sample(icons, len(icons) - 1) + rng.sample(list(Prize)[:3], rng.randint(len(icons) == 1, 1))
                seen = seen.with_rooms({cell: seen[cell]._replace(rewards=Rewards(*map(icons.count, Prize)))})
                unsure_faces |= {cell} if rng.random() < self.admits else set()
        reading = reading_of(seen, time)
        rooms = (
            replace(
                r, sure=r.cell not in doubts, doubts=doubts.get(r.cell, ()), rewards_sure=r.cell not in unsure_faces
            )
            for r in reading.rooms
        )
        return replace(reading, rooms=tuple(rooms))

    @staticmethod
    def confusion(rng, spot):
        """What is there and goes unseen, and what is seen and is not there."""
        if spot.colour is None:
            return spot, PieceAt(spot.cell, SUBJECT, rng.choice(list(Colour))) if spot.kind == Token.GLADOS else None
        other_colour = spot._replace(colour=rng.choice([colour for colour in Colour if colour != spot.colour]))
        other_kind = spot._replace(kind=CAKE if spot.kind == SUBJECT else SUBJECT)
        return rng.choices([(spot, None), (None, spot), (spot, other_colour), (spot, other_kind)], (5, 2, 2, 1))[0]
