"""The adviser's turns in words: their steps, their chances and their reasons."""

from collections.abc import Sequence
from itertools import groupby

from cakeref.adviser.reasons import Reason, ReasonKind
from cakeref.i18n.action_wording import ActionWording
from cakeref.i18n.names import listed, prizes_text
from cakeref.i18n.translator import Translator
from cakeref.rules import Action, Colour, Pass, TakeReward


def steps_of(actions: Sequence[Action]) -> list[tuple[Action, int]]:
    """As players count them: like actions in a row are one step, and passing is none."""
    return [(action, len(list(run))) for action, run in groupby(actions) if not isinstance(action, Pass)]


def numbered(steps: Sequence[str]) -> list[str]:
    return [f"{number}. {step}" for number, step in enumerate(steps, 1)]


def percent(tr: Translator, chance: float) -> str:
    """Only a certainty is shown as 0 or 100."""
    whole = round(100 * chance)
    return tr("{percent}%", percent=whole if chance in (0, 1) else min(max(whole, 1), 99))


def estimate_text(tr: Translator) -> str:
    return tr("The chances are estimates, made under rules that are not all confirmed.")


class HintWording(ActionWording):
    def steps(self, actions: Sequence[Action]) -> list[str]:
        return [
            self.reward(action.colour, action.prize, count, action.target)
            if isinstance(action, TakeReward)
            else self.action(action) + f" ×{count}" * (count > 1)
            for action, count in steps_of(actions)
        ]

    def reason(self, player: Colour, reasons: Sequence[Reason]) -> str:
        """One sentence, spoken to the player on turn."""
        first, *others = (self._clause(player, reason) for reason in reasons)
        return self.sentence(self.tr("{one}, and {other}", one=first, other=others[0]) if others else first)

    def _clause(self, player: Colour, reason: Reason) -> str:
        tr, (kind, colours, n, cell, prizes) = self.tr, reason
        who, room = self.players(colours), self.room(cell) if cell else ""
        match kind:
            case ReasonKind.ENDS if player not in colours:
                return tr("ends the game in favour of {players}", players=who)
            case ReasonKind.ENDS if len(colours) > 1:
                return tr("ends the game with a win shared by {players}", players=who)
            case ReasonKind.ENDS:
                return tr("ends the game, and you win")
            case ReasonKind.MAY_END:
                return tr("may end the game, which depends on rewards that cakeref does not know")
            case ReasonKind.HANDS_OVER:
                return tr("lets {player} win in the next turn", player=who)
            case ReasonKind.AVERTS:
                return tr("stops the win that {player} threatened", player=who)
            case ReasonKind.BURNS:
                return tr.plural("burns one of {player}'s cakes", "burns {n} of {player}'s cakes", n, player=who)
            case ReasonKind.CARRIES_TO_EDGE:
                return tr.plural(
                    "carries {player}'s cake to the old edge, where you can burn it",
                    "carries {player}'s cakes to the old edge, where you can burn them",
                    n,
                    player=who,
                )
            case ReasonKind.CARRIES_TO_SAFETY:
                return tr.plural(
                    "carries your cake away from the old edge", "carries your cakes away from the old edge", n
                )
            case ReasonKind.REMOVES_SUBJECTS:
                return tr.plural("costs {player} a subject", "costs {player} {n} subjects", n, player=who)
            case ReasonKind.TAKES_MAJORITY:
                return tr("takes the majority in {room} on the old edge", room=room)
            case ReasonKind.NEARS_ENDING:
                return tr("brings the end nearer while you lead")
            case ReasonKind.ADVANCES:
                return tr("heads for the rewards at the old edge")
            case ReasonKind.REGROUPS:
                return tr("regroups in {room}", room=room)
            case ReasonKind.REACHES_CAKE:
                return tr("puts you beside {player}'s cake in {room}, ready to carry it off", player=who, room=room)
            case ReasonKind.NEARS_REWARDS:
                return tr("comes within one move of {room} on the old edge", room=room)
            case ReasonKind.GAINS:
                return tr("gains you {rewards}", rewards=listed(tr, (prizes_text(tr, *one) for one in prizes)))
        return tr("gives away as little as it can")
