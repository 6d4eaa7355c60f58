"""What a turn achieves, as facts that `cakeref.i18n` puts in words."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import accumulate, islice
from typing import NamedTuple

from cakeref.rules import Action, Cell, Colour, Game, Move, Prize, Recycle, Rewards

MOST_REASONS = 2  # They make one sentence.
FEW_SUBJECTS = 3


class ReasonKind(StrEnum):
    ENDS = "ends"  # `players` win
    MAY_END = "may-end"  # unless the rewards of a face that is not known prevent it
    HANDS_OVER = "hands-over"  # a win, to the next player
    AVERTS = "averts"  # a win that the next player had
    BURNS = "burns"
    GAINS = "gains"
    CARRIES_TO_EDGE = "carries-to-edge"
    CARRIES_TO_SAFETY = "carries-to-safety"
    REMOVES_SUBJECTS = "removes-subjects"
    TAKES_MAJORITY = "takes-majority"
    NEARS_ENDING = "nears-ending"
    REACHES_CAKE = "reaches-cake"
    NEARS_REWARDS = "nears-rewards"
    ADVANCES = "advances"
    REGROUPS = "regroups"
    GIVES_LEAST = "gives-least"


class Reason(NamedTuple):
    kind: ReasonKind
    players: tuple[Colour, ...] = ()
    number: int = 1
    room: Cell | None = None
    prizes: tuple[tuple[Prize, int], ...] = ()


def reasons(start: Game, actions: Sequence[Action], certain: bool = True) -> tuple[Reason, ...]:
    """The weightiest first. The turn is not `certain` if it takes the rewards of a face that is not known."""
    games = list(accumulate(actions, lambda game, action: action.force(game), initial=start))
    return tuple(islice(achievements(games, actions, certain), MOST_REASONS)) or (Reason(ReasonKind.GIVES_LEAST),)


def achievements(games: Sequence[Game], actions: Sequence[Action], certain: bool = True) -> Iterator[Reason]:
    """`games` has the position before each action, and the one after the last."""
    start, end = games[0], games[-1]
    if end.over:
        yield Reason(ReasonKind.ENDS if certain else ReasonKind.MAY_END, end.winners)
        return
    move = next((action for action in actions if isinstance(action, Move)), None)
    # Subjects that are lost in the recycling still count as gained.
    paid = next((game for game, action in zip(games, actions, strict=False) if isinstance(action, Recycle)), end)
    turn = start.turn
    rivals = sorted((colour for colour in start.colours if colour != turn), key=lambda one: -start.lab.cakes(one))
    gains = {
        Prize.CAKE: end.lab.cakes(turn) - start.lab.cakes(turn),
        Prize.SUBJECT: paid.lab.subjects(turn) - start.lab.subjects(turn),
        Prize.CARD: end.player(turn).cards - start.player(turn).cards,
    }
    gained = Reason(ReasonKind.GAINS, prizes=tuple((prize, count) for prize, count in gains.items() if count > 0))
    for rival in rivals:
        if (burnt := end.player(rival).burnt - start.player(rival).burnt) > 0:
            yield Reason(ReasonKind.BURNS, (rival,), burnt)
    if gains[Prize.CAKE] > 0:
        yield gained
    moved = _of_move(start, end, move, rivals) if move else None
    if moved and moved.kind in (ReasonKind.CARRIES_TO_EDGE, ReasonKind.CARRIES_TO_SAFETY, ReasonKind.TAKES_MAJORITY):
        yield moved
        moved = None
    for rival in rivals:
        if (removed := start.lab.subjects(rival) - end.lab.subjects(rival)) > 0:
            yield Reason(ReasonKind.REMOVES_SUBJECTS, (rival,), removed)
            break
    if end.leaders == (turn,) and end.lab.subjects(turn) < min(start.lab.subjects(turn), FEW_SUBJECTS + 1):
        yield Reason(ReasonKind.NEARS_ENDING)
    if moved:
        yield moved
    if gained.prizes and gains[Prize.CAKE] <= 0:
        yield gained


def _of_move(start: Game, end: Game, move: Move, rivals: list[Colour]) -> Reason | None:
    """None if the subjects that moved are gone by the end of the turn."""
    turn, target = start.turn, move.target
    if target not in end.lab or turn not in end.lab[target].subjects:
        return None
    forward, cakes = (target.x - move.source.x) * start.forward, end.lab[target].cakes
    owner = next((rival for rival in rivals if rival in cakes), None)
    if owner and owner in move.cakes and target in end.old_edge:
        return Reason(ReasonKind.CARRIES_TO_EDGE, (owner,), move.cakes.count(owner))
    if turn in move.cakes and forward < 0:
        return Reason(ReasonKind.CARRIES_TO_SAFETY, number=move.cakes.count(turn))
    if target in end.old_edge and end.paid(target) == (turn,):
        return Reason(ReasonKind.TAKES_MAJORITY, room=target)
    if owner:
        return Reason(ReasonKind.REACHES_CAKE, (owner,), room=target)
    if near := [cell for cell in end.old_edge if cell in end.reach(target) and not end.deadly(cell)]:
        return Reason(
            ReasonKind.NEARS_REWARDS, room=max(near, key=lambda cell: (end.lab[cell].rewards or Rewards()).cake)
        )
    return Reason(ReasonKind.ADVANCES if forward > 0 else ReasonKind.REGROUPS, room=target)
