"""Seeded games from the engine, drawn by the scene generator, for the vision and the referee together."""

from collections import Counter

import numpy as np

from cakeref.referee import lab_of
from cakeref.rules import Prize
from cakeref.session import Keep, Session
from cakeref.sources import Frame
from cakeref_calibration.view import plane_point, plane_points, reach
from cakeref_models.heads import COLOURS
from cakeref_training.scenes import layout, pieces
from cakeref_training.scenes.camera import webcam
from cakeref_training.scenes.meshes import placed, spin
from cakeref_training.scenes.render import render
from cakeref_training.scenes.sensor import develop
from tests.referee.table import Habits, Table

SIZE = (1280, 720)


def game(seed, most_turns=24):
    return Table(seed, Habits(fouls=0.12), most_turns)


def printed(rewards):
    icons = [prize.value for prize, count in zip(Prize, rewards, strict=True) for _ in range(count)]
    left, right = (icons[:-1], icons[-1:]) if icons[-1] in layout.TOKEN_CHANCES else (icons[:2], icons[2:])
    return (*[*left, None, None][1::-1], *[*right, None, None][:2])


class Set:
    """One copy of the game on one table. A piece stays where it was put until its room loses one of its kind."""

    def __init__(self, seed, lab):
        self.seed, self.rng = seed, np.random.default_rng([20, seed])
        rng, self.paints = self.rng, pieces.paints(self.rng, repainted=False)
        self.moulds = {(kind, None): pieces.token(rng, kind) for kind in layout.TOKEN_CHANCES}
        for kind, make in (("subject", pieces.subjects), ("cake", pieces.cakes)):
            meshes, radius = make(rng, self.paints)
            self.moulds |= {(kind, colour): (mesh, radius) for colour, mesh in zip(COLOURS, meshes, strict=True)}
        self.left = min(cell.x for cell in lab) - 5
        self.camera = webcam(rng, plane_points((row, x) for row in (0, 2) for x in (self.left, 10)), (58, 89), SIZE)
        self.standing, self.slid = {}, 0

    def arrange(self, cell, room):
        wanted = Counter([*(("subject", str(c)) for c in room.subjects), *(("cake", str(c)) for c in room.cakes)])
        wanted.update((str(token), None) for token in sorted(room.tokens))
        stays = []
        for piece, at, angle in self.standing.get(cell, ()):
            if wanted[piece]:
                wanted[piece] -= 1
                stays.append((piece, at, angle))
        for piece in wanted.elements():
            radius, spots = self.moulds[piece][1], self.rng.uniform(-1, 1, (400, 2))
            spots = spots[reach(spots) < min(0.8, 1.1 - (radius or 0.45))]
            solid = [(at, self.moulds[other][1]) for other, at, _ in stays if radius and self.moulds[other][1]]
            gaps = [np.linalg.norm(spots - at, axis=1) - radius - other for at, other in solid]
            spot = spots[np.min([np.full(len(spots), 0.03), *gaps], axis=0).argmax()]
            stays.append((piece, spot, self.rng.uniform(0, 2 * np.pi)))
        return stays

    def picture(self, lab):
        self.standing = {cell: self.arrange(cell, room) for cell, room in lab.items()}
        while min(cell.x for cell in lab) + self.slid < self.left:
            self.slid += 2
        table = layout.TableLayout(
            {(cell.row, cell.x + self.slid): printed(room.rewards) for cell, room in lab.items()}
        )
        for cell, standing in self.standing.items():
            for piece, offset, angle in standing:
                (mesh, radius), at = self.moulds[piece], plane_point((cell.row, cell.x + self.slid)) + offset
                table.things.append(layout.Thing(piece[0], placed(mesh, spin(angle), (*at, 0)), at, radius))
        image, _ = render(self.rng, table, self.camera, [], glare=False, look=self.seed)
        return develop(np.random.default_rng([21, self.seed]), image, SIZE, 0.4)


def pictures(table):
    """One for each of the table's readings."""
    labs = [lab_of(reading.rooms) for reading in table.readings]
    return map(Set(table.seed, labs[0]).picture, labs)


def watch(table, images):
    with Session.new(keep=Keep.NOTHING) as session:
        for reading, image in zip(table.readings, images, strict=True):
            for tenth in range(10):
                session.feed(Frame(reading.time + tenth / 10, image))
        return session.verdict
