"""The best few ways to finish a turn: planned on what is known, checked for endings, then compared by playouts."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from cakeref.adviser.evaluation import Chances, result, shipped_network
from cakeref.adviser.hidden import TYPICAL_FACE, Deal, Hand, blank_faces, with_certain_cards, with_faces
from cakeref.adviser.planning import NARROW, Line, plan, play_turn, sure_win, wins_again
from cakeref.adviser.reasons import Reason, ReasonKind, reasons
from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.rules import Action, Activate, Colour, Game
from cakeref.rules.parts import MIN_PLAYERS

MOST_SUGGESTIONS = 3
PLAYOUT_SECONDS = 0.01  # roughly; it sets the breadth of a search that is limited by playouts
EVALUATION_WEIGHT = 3  # The evaluation of a finished turn counts as so many playouts.
PLANNING_SHARE = 0.4  # of the time, after which the beam is narrow
LEAST_POSITIONS, POSITIONS_A_SECOND, MOST_POSITIONS = 1000, 4000, 20_000  # in the search for a win
WIDE, WIDEST = 40, 300  # beams
LEAST_CHECKS, HOPELESS_CHECKS, MOST_CHECKS = 6, 120, 600  # of lines, for whether they hand over a win


class Suggestion(NamedTuple):
    actions: tuple[Action, ...]
    chance: float
    reasons: tuple[Reason, ...]


@dataclass
class Candidate:
    """One way to finish the turn, and all that has been learnt of its chances."""

    line: Line
    deal: Deal  # where its playouts begin
    activation: Activate | None = None  # of a room whose face each playout guesses anew
    settled: bool = False  # The game ends, in this turn or the next.
    outcomes: list[Chances] = field(default_factory=list)

    def chance(self, colour: Colour) -> float:
        seat = self.line.game.colours.index(colour)
        return fmean(outcome[seat] for outcome in self.outcomes)

    @property
    def chances(self) -> dict[Colour, float]:
        return {colour: self.chance(colour) for colour in self.line.game.colours}


class Search:
    """`playouts`, where given, replaces the time limit, and then the clock plays no part."""

    def __init__(self, game: Game, hand: Hand, seconds: float, playouts: int | None, seed: int | None) -> None:
        if len(game.players) < MIN_PLAYERS:
            raise CakerefError(Message("Only one colour is in the lab, so there is nobody to play against."))
        self._began, self._seconds = time.monotonic(), seconds if playouts is None else math.inf
        self._playouts, self._rng, self._network = playouts, Random(seed), shipped_network()
        effort = seconds if playouts is None else playouts * PLAYOUT_SECONDS
        self._width = round(min(NARROW + 25 * effort, WIDE))
        self._most_candidates = MOST_SUGGESTIONS if effort < 0.5 else 2 * MOST_SUGGESTIONS
        self._positions = round(min(LEAST_POSITIONS + POSITIONS_A_SECOND * effort, MOST_POSITIONS))
        self._start = Line(with_certain_cards(game, game.turn, len(hand)), hand)
        self._turn = game.turn
        self.candidates: list[Candidate] = []
        self._known_wins = deque[tuple[Action, ...]](maxlen=8)
        self._blank = [cell for cell in blank_faces(game) if cell != game.activated]

    def suggestions(self, compared_with: Sequence[Candidate] = ()) -> list[Suggestion]:
        """Best first. Any other candidates get the same playouts."""
        if self._start.game.over:
            return []
        start = self._start.game
        threat = self._next_players_win(start.begin_turn(start.next_colour)) if not start.done else None
        self.candidates = self._planned()
        self._play_out([one for one in (*self.candidates, *compared_with) if not one.settled])
        self.candidates.sort(key=lambda one: -one.chance(self._turn))
        return [self._suggestion(one, threat is not None) for one in self.candidates[:MOST_SUGGESTIONS]]

    def candidate_of(self, after: Game) -> Candidate:
        """For the turn that was really played."""
        after = with_certain_cards(after, self._turn)
        return self._candidate(Line(after, (), chances=self._network.chances([after])[0]))

    def _past(self, share: float) -> bool:
        return time.monotonic() - self._began > share * self._seconds

    def _planned(self) -> list[Candidate]:
        """The best line of each idea. If all of them lose in the next turn, a far wider beam looks for a way out."""
        typical = self._start._replace(game=with_faces(self._start.game, dict.fromkeys(self._blank, TYPICAL_FACE)))
        win = sure_win(typical.game, typical.hand, self._network, self._positions)
        lines = plan(typical, self._network, lambda: NARROW if self._past(PLANNING_SHARE) else self._width)
        found = self._checked([win, *lines] if win else lines)
        if not any(one.chance(self._turn) for one in found):
            lines = plan(typical, self._network, lambda: WIDE if self._past(PLANNING_SHARE) else WIDEST)
            found = [one for one in self._checked(_ideas_in_turn(lines)) if one.chance(self._turn)] or found
        return found

    def _checked(self, lines: list[Line]) -> list[Candidate]:
        hopeful: dict[object, Candidate] = {}
        lost: dict[object, Candidate] = {}
        for checks, line in enumerate(line for line in lines if line.idea not in hopeful):
            least, share = (LEAST_CHECKS, PLANNING_SHARE) if hopeful else (HOPELESS_CHECKS, 1)
            late = checks >= least and self._past(share)
            if late or checks == MOST_CHECKS or len(hopeful) == self._most_candidates:
                break
            for candidate in self._on_known_faces(line):
                (hopeful if candidate.chance(self._turn) else lost).setdefault(line.idea, candidate)
        others = (candidate for idea, candidate in lost.items() if idea not in hopeful)
        return [*hopeful.values(), *islice(others, MOST_SUGGESTIONS)]

    def _on_known_faces(self, planned: Line) -> Iterator[Candidate]:
        """The line was planned with typical faces on the blank tiles, and must not claim their rewards."""
        line = self._start
        for action in planned.actions:
            if isinstance(action, Activate) and action.room in self._blank and line.then(action).game.paid(action.room):
                for finished in plan(line.then(action), self._network)[:1]:
                    candidate = Candidate(finished, Deal(line.game, {line.game.turn: line.hand}), action)
                    candidate.outcomes.append(planned.chances)  # only once, since it rests on the typical face
                    yield candidate
                return
            line = line.then(action)
        yield self._candidate(line._replace(chances=planned.chances))

    def _candidate(self, line: Line) -> Candidate:
        ending = line if line.game.over else self._next_players_win(line.game)
        candidate = Candidate(line, Deal(line.game, {self._turn: line.hand}), settled=ending is not None)
        candidate.outcomes += [result(ending.game) if ending else line.chances] * EVALUATION_WEIGHT
        return candidate

    def _next_players_win(self, game: Game) -> Line | None:
        """One that needs no card and no luck with a face. The playouts find the others."""
        game, blank = game.with_player(game.player(game.turn)._replace(cards=0, maybe_cards=0)), blank_faces(game)
        win = next(filter(None, (wins_again(game, known) for known in self._known_wins)), None)
        if win is None and (win := sure_win(game, (), self._network, self._positions)):
            self._known_wins.appendleft(win.actions)
        return None if win and any(isinstance(one, Activate) and one.room in blank for one in win.actions) else win

    def _play_out(self, candidates: list[Candidate]) -> None:
        """In rounds. Within one, all candidates meet the same luck, so that few rounds tell them apart."""
        won = any(one.settled and one.chance(self._turn) == 1 for one in self.candidates)
        rounds = 1 if won else None if self._playouts is None else -(-self._playouts // max(len(candidates), 1))
        for _ in islice(count(), rounds if candidates else 0):
            luck, outcomes = self._rng.getrandbits(32), []
            for candidate in candidates:
                if self._past(1):
                    return
                outcomes.append(self._playout(candidate, Random(luck)))
            for candidate, outcome in zip(candidates, outcomes, strict=True):
                candidate.outcomes.append(outcome)

    def _playout(self, candidate: Candidate, rng: Random) -> Chances:
        """Plays on to the end of the asker's next turn."""
        deal, turns = candidate.deal.filled(rng), len(self._start.game.players)
        if candidate.activation:
            deal, turns = deal._replace(game=candidate.activation.force(deal.game)), turns + 1
        chances = result(deal.game)
        for _ in range(turns):
            if not deal.game.over:
                line, deal = play_turn(deal, self._network, rng)
                chances = line.chances
        return chances

    def _suggestion(self, candidate: Candidate, threatened: bool) -> Suggestion:
        line, start = candidate.line, self._start.game
        said = reasons(start, line.actions, certain=candidate.activation is None)
        if candidate.settled and not line.game.over:
            said = (Reason(ReasonKind.HANDS_OVER, (line.game.turn,)),)
        elif threatened and not (line.game.over or candidate.activation):
            said = (Reason(ReasonKind.AVERTS, (start.next_colour,)), *said[:1])
        return Suggestion(line.actions, candidate.chance(self._turn), said)


def _ideas_in_turn(lines: list[Line]) -> list[Line]:
    """The best line of each idea, then the second best of each, and so on."""
    ranks: dict[object, Iterator[int]] = defaultdict(count)
    return sorted(lines, key=lambda line: next(ranks[line.idea]))


def suggest_by(deadline: float, game: Game, hand: Hand) -> list[Suggestion]:
    """For another process, which may have had to start first. The deadline is by `time.time`."""
    return suggest(game, hand, min(max(deadline - time.time(), 0.2), 2))


def suggest(
    game: Game, hand: Hand = (), seconds: float = 1.0, playouts: int | None = None, seed: int | None = None
) -> list[Suggestion]:
    return Search(game, hand, seconds, playouts, seed).suggestions()
