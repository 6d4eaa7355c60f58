"""Finds a turn among the steps of a hypothesis: where it lies in the log, and the game from which it began."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from cakeref.referee.model.events import TurnPlace
from cakeref.referee.model.inferred_action import InferredAction
from cakeref.referee.model.piece_counts import with_piece
from cakeref.referee.model.verdict import NoticeKind
from cakeref.rules import Game, Recycle


def turn_places(steps: Sequence[InferredAction]) -> dict[int, TurnPlace]:
    """The place of each turn, by its number in the hypothesis. The steps are in order, the earliest first."""
    latest = {step.turn: step for step in steps}
    latest |= {step.turn: step for step in steps if step.player or isinstance(step.action, Recycle)}
    places, place = {}, TurnPlace(-1, -1)
    for turn in sorted(latest):
        evidence = latest[turn].point.evidence
        place = places[turn] = place.following(evidence.turn_start if evidence else place.since)
    return places


def is_play(step: InferredAction) -> bool:
    """Whether the step is something that was done at the table, and not only a correction of what was known."""
    return bool(step.action or step.findings or step.player or step.notice is NoticeKind.LOST_TRACK)


class TurnStart(NamedTuple):
    """How a turn began. Late rewards for the turn before, and the players' corrections, count as coming before it."""

    first: InferredAction  # the turn's first play
    before_it: tuple[InferredAction, ...]  # the steps that were inferred after `first`, but count as earlier

    @classmethod
    def of(cls, steps: Sequence[InferredAction], turn: int) -> "TurnStart | None":
        """None if nothing was done in the turn."""
        at = next((at for at, step in enumerate(steps) if step.turn == turn and is_play(step)), None)
        if at is None:
            return None
        during = takewhile(lambda step: step.turn <= turn or not is_play(step), steps[at:])
        earlier = (step for step in during if step.turn < turn or (step.turn == turn and _is_correction(step)))
        return cls(steps[at], tuple(earlier))

    @property
    def games(self) -> list[Game]:
        """The game before `first`, and then after each step in `before_it`."""
        game, previous = self.first.before, self.first.previous
        # The character of the turn's first card is turned up before that card's step.
        games = [game.but(character=previous.after.character) if previous else game]
        for step in self.before_it:
            games.append(_with_effect(games[-1], step))
        return games


def _is_correction(step: InferredAction) -> bool:
    evidence = step.point.evidence
    if is_play(step) or evidence is None:
        return not is_play(step)
    rooms = (evidence.cells.get(piece.cell) for piece in step.changes)
    return any(room and room.corrected is not None for room in rooms)


def _with_effect(game: Game, step: InferredAction) -> Game:
    """Makes the step's changes to the lab and to the players' counts in another game."""
    for piece, delta in step.changes.items():
        game = game.but(lab=with_piece(game.lab, piece, delta))
    for new in step.after.players:
        old, player = step.before.player(new.colour), game.player(new.colour)
        game = game.with_player(
            player._replace(
                cards=max(0, player.cards + new.cards - old.cards),
                burnt=max(0, player.burnt + new.burnt - old.burnt),
                maybe_cards=max(0, player.maybe_cards + new.maybe_cards - old.maybe_cards),
                burnt_known=player.burnt_known or new.burnt_known,
            )
        )
    return game
