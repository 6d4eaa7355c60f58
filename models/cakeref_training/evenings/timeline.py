"""An evening in seconds: what is on the table, where the arms are, and the right answers."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from cakeref.rules import Cell, Colour, Game, Lab
from cakeref_calibration.view import Points, plane_point, plane_points
from cakeref_training.evenings.arms import Arm, Pose, Waypoint
from cakeref_training.evenings.habits import TIDY, Habits
from cakeref_training.evenings.play import TrueTurn, play
from cakeref_training.evenings.waiting import TRAVEL, wait

MIDDLE = plane_point((1, 4)) + (0.4, 0)  # the middle of the lab at the start
SEATS = ((0, 1), (-1, 0), (0, -1), (1, 0))  # clockwise, from the seat nearest the bottom row
SHOULDER_DISTANCE = np.array((20.0, 16.0))  # from the middle, along the rows and across them
HOME_DISTANCE = np.array((11.0, 7.5))  # the same for a hand that is drawn back
MOST_DRIFT = 1.1  # The lab is slid back when recycling has moved its middle this far.
SLIDE_SECONDS = 1.0
GRIP = (0.25, 0.6)  # seconds for which a hand stays in a room
HAND_GONE = 0.3  # A hand has left a room this many seconds after it starts to.
OPENING, CLOSING = 2.5, 6.0  # seconds with no hands, before and after the game


@dataclass(frozen=True)
class TableState:
    """What lies on the table from `time` until the next state."""

    time: float
    lab: Lab  # A room keeps its cell all evening.
    slid: float = 0.0  # how far along the rows the lab has been pushed
    sliding: bool = False  # True while it is being pushed to the next state's `slid`
    ends_reach: bool = False  # True if the hand that made this state is then drawn back

    def places(self, cells: list[Cell]) -> Points:
        return plane_points(cells) + (self.slid, 0)


@dataclass(frozen=True)
class Evening:
    seed: int
    habits: Habits
    start: Game
    turns: tuple[TrueTurn, ...]
    states: tuple[TableState, ...]
    arms: tuple[Arm, ...]  # in turn order
    events: tuple[tuple[float, str], ...]
    seconds: float
    discards: tuple[tuple[float, str], ...] = ()  # when each character was laid on the pile

    @property
    def end(self) -> Game:
        return self.turns[-1].game

    def pile(self, time: float) -> tuple[str, ...]:
        """The characters that have been discarded by then, the oldest first."""
        return tuple(name for laid, name in self.discards if laid < time)

    def spans(self) -> list[tuple[TableState, float]]:
        """Each state, and when it ends."""
        return list(zip(self.states, [*(state.time for state in self.states[1:]), self.seconds], strict=True))

    def lab_clear(self) -> float:
        """The share of the time with no hand over any room."""
        clear = []
        for state, until in self.spans():
            times, places = np.arange(state.time, until, 0.1 * self.habits.pace), state.places(list(state.lab))
            clear.append(~np.any([arm.covers(times, places) for arm in self.arms], axis=(0, 2)))
        return float(np.concatenate(clear).mean())


def simulate(seed: int, habits: Habits = TIDY) -> Evening:
    """The same seed and habits always give the same evening, and another `pace` gives the same game."""
    rng = Random(seed)
    start, turns = play(rng, habits)
    schedule = _Schedule(rng, start)
    turns = [schedule.add(turn) for turn in turns]
    events = schedule.events
    if habits.light_switched:
        events.append((schedule.now * rng.uniform(0.2, 0.8), "light switched"))
    pace = habits.pace
    arms = [schedule.arm(colour, habits.leaning) for colour in start.colours]
    return Evening(
        seed,
        habits,
        start,
        tuple(replace(turn, time=turn.time * pace) for turn in turns),
        tuple(replace(state, time=state.time * pace) for state in schedule.states),
        tuple(Arm(arm.shoulder, tuple(w._replace(time=w.time * pace) for w in arm.waypoints)) for arm in arms),
        tuple((time * pace, what) for time, what in sorted(events)),
        (schedule.now + CLOSING) * pace,
        tuple((time * pace, name) for time, name in schedule.discards),
    )


class _Schedule:
    """Gives each touch its time, one hand after another."""

    def __init__(self, rng: Random, start: Game) -> None:
        self.rng, self.forward, self.now = rng, start.forward, OPENING
        self.states = [TableState(0.0, start.lab)]
        self.events: list[tuple[float, str]] = []
        self.discards: list[tuple[float, str]] = []
        self.touch_points: list[tuple[float, float, float]] = []
        self.reaches: dict[Colour, list[list[Waypoint]]] = {colour: [] for colour in start.colours}
        self.reaching: Colour | None = None
        seats = [SEATS[seat] for seat in sorted(rng.sample(range(len(SEATS)), len(start.colours)))]
        self.shoulders, self.homes = {}, {}
        for colour, seat in zip(start.colours, seats, strict=True):
            aside = np.array(seat[::-1]) * rng.uniform(-4, 4)
            self.shoulders[colour] = MIDDLE + SHOULDER_DISTANCE * seat + aside
            self.homes[colour] = MIDDLE + HOME_DISTANCE * seat + aside * 0.8

    def add(self, turn: TrueTurn) -> TrueTurn:
        self._slide_back(turn.player)
        done = self.now
        for touch in turn.touches:
            state = self.states[-1]
            grip = self.rng.uniform(*GRIP)
            self._reach(touch.player, state.places([touch.cell])[0], Pose.PINCH)
            self.states.append(TableState(self.now + grip / 2, touch.applied(state.lab), state.slid))
            self._stay(grip)
            done = self.now + HAND_GONE
            if touch.character:
                earliest = self.discards[-1][0] + 0.5 if self.discards else 0.0
                self.discards.append((max(earliest, self.now + self.rng.uniform(-1.5, 1.0)), touch.character))
            if touch.event:
                self.events.append((done, touch.event))
            if touch.pause:
                self._draw_back()
                self.now += touch.pause
        self._draw_back()
        self.now += self.rng.uniform(0.8, 4)
        return replace(turn, time=done)

    def arm(self, colour: Colour, leaning: float) -> Arm:
        """The player's reaches, with the waits between them filled."""
        shoulder, home, touch_points = self.shoulders[colour], self.homes[colour], np.array(self.touch_points)
        rooms = np.array([(s.time, *place) for s in self.states for place in s.places(sorted(s.lab))])
        waypoints = [Waypoint(0.0, home[0], home[1], Pose.FLAT)]
        for reach in [*self.reaches[colour], [waypoints[0]._replace(time=self.now)]]:
            span = (max(OPENING, waypoints[-1].time), reach[0].time)
            waypoints += wait(self.rng, leaning, shoulder, home, span, touch_points, rooms) + reach
        return Arm((shoulder[0], shoulder[1]), tuple(waypoints))

    def _slide_back(self, player: Colour) -> None:
        state = self.states[-1]
        places = state.places(sorted(state.lab))
        drift = (places[:, 0].min() + places[:, 0].max()) / 2 - MIDDLE[0]
        if -drift * self.forward < MOST_DRIFT:
            return
        by = self.forward * self.rng.uniform(0.2, 0.9) - drift
        self._reach(player, places[np.linalg.norm(places - self.shoulders[player], axis=1).argmin()], Pose.FLAT)
        self.states.append(TableState(self.now, state.lab, state.slid, sliding=True))
        self.states.append(TableState(self.now + SLIDE_SECONDS, state.lab, state.slid + by))
        self.events.append((self.now, "lab slid back"))
        self._stay(SLIDE_SECONDS, by)
        self._draw_back()
        self.now += self.rng.uniform(0.5, 2)

    def _reach(self, player: Colour, room: Points, pose: Pose) -> None:
        if self.reaching != player:
            self._draw_back()
            self.reaching = player
            self.reaches[player].append([Waypoint(self.now, self.homes[player][0], self.homes[player][1], pose)])
        reach, outward = self.reaches[player][-1], room - self.shoulders[player]
        x, y = room + outward / np.linalg.norm(outward) * self.rng.uniform(0.6, 1.0)
        self.now += 0.25 + 0.05 * float(np.hypot(x - reach[-1].x, y - reach[-1].y)) * self.rng.uniform(0.8, 1.5)
        reach.append(Waypoint(self.now, x, y, pose))
        self.touch_points.append((self.now, room[0], room[1]))

    def _stay(self, seconds: float, pushing: float = 0.0) -> None:
        assert self.reaching
        reach = self.reaches[self.reaching][-1]
        self.now += seconds
        reach.append(reach[-1]._replace(time=self.now, x=reach[-1].x + pushing + self.rng.gauss(0, 0.08)))

    def _draw_back(self) -> None:
        if self.reaching:
            self.now += TRAVEL
            (x, y), reach = self.homes[self.reaching], self.reaches[self.reaching][-1]
            reach.append(Waypoint(self.now, x, y, reach[-1].pose))
            self.reaching = None
            self.states[-1] = replace(self.states[-1], ends_reach=True)
