"""What a hand does between its player's actions: it leans on the lab, points and fidgets."""

from random import Random

import numpy as np

from cakeref_calibration.view import Points
from cakeref_training.evenings.arms import Pose, Waypoint, covered

TRAVEL = 0.6  # seconds from a player's side to the lab
LEANING = (5.0, 40.0)  # seconds
POINTING = (1.0, 3.0)
# A waiting hand keeps off a room for this many seconds before and after another hand touches it.
KEEP_CLEAR = (1.0, 2.5)
FIDGET = 0.14  # how far a resting hand wanders, in tile sides


def wait(
    rng: Random,
    chance: float,
    shoulder: Points,
    home: Points,
    span: tuple[float, float],
    touches: Points,
    rooms: Points,
) -> list[Waypoint]:
    """Waypoints within a span that begins and ends at `home`.

    `touches` has (time, x, y) for each touch of the game, and `rooms` has the same for each room after each touch.
    """
    now, end = span
    waypoints: list[Waypoint] = []
    while (now := now + rng.uniform(0.2, 1.5)) < end:
        if rng.random() >= chance:
            now += rng.uniform(2, 8)
            continue
        lab = rooms[rooms[:, 0] == rooms[min(int(np.searchsorted(rooms[:, 0], now)), len(rooms) - 1), 0], 1:]
        points = rng.random() < 0.25
        nearest = lab[np.argsort(np.linalg.norm(lab - shoulder, axis=1), kind="stable")]
        room = nearest[rng.randrange(len(lab) if points else 4)]
        back = (shoulder - room) / np.linalg.norm(shoulder - room)
        tip = room + back * rng.uniform(-0.5, 1.1) + (rng.gauss(0, 0.3), rng.gauss(0, 0.3))
        in_the_way = touches[covered(shoulder, tip[None], touches[:, 1:])[0] & (touches[:, 0] > now - KEEP_CLEAR[1]), 0]
        leave = min(now + TRAVEL + rng.uniform(*POINTING if points else LEANING), end - TRAVEL)
        leave = min([leave, *(in_the_way - KEEP_CLEAR[0])])
        if leave < now + TRAVEL + POINTING[0]:
            continue
        pose = Pose.POINT if points else rng.choice([Pose.FLAT, Pose.FIST])
        fidget = FIDGET * rng.choice([0.1, 1, 1, 2])
        waypoints.append(Waypoint(now, home[0], home[1], pose))
        now += TRAVEL
        while now < leave:
            waypoints.append(Waypoint(now, rng.gauss(tip[0], fidget), rng.gauss(tip[1], fidget), pose))
            now += rng.uniform(0.3, 1.2)
        now = leave + TRAVEL
        waypoints += [Waypoint(leave, tip[0], tip[1], pose), Waypoint(now, home[0], home[1], pose)]
    return waypoints
