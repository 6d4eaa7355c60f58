"""Which unconfirmed house options an answer rests on. Each is switched in turn, and the rules are asked again."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import lru_cache

from cakeref.i18n.house import option_label
from cakeref.i18n.names import listed
from cakeref.i18n.translator import Translator
from cakeref.i18n.turn_facts import MadeAction
from cakeref.rules import Activate, Due, Foul, Game, HouseRules, Phase, Prize, Recycle, Rule, Token
from cakeref.rules.action import placing, skipping

_CONFIRMED = ("right_to_left", "use_characters", "characters")  # these are the table's choice, and no guess at a rule


def unconfirmed_text(tr: Translator, options: Sequence[str]) -> str:
    if not options:
        return ""
    labels = listed(tr, (tr("“{text}”", text=option_label(tr, option)) for option in options))
    return tr.plural(
        "This rests on the unconfirmed house option {options}.",
        "This rests on the unconfirmed house options {options}.",
        len(options),
        options=labels,
    )


def options_deciding(game: Game, answer: Callable[[Game], object]) -> list[str]:
    """The options whose switching would change the answer to a question about this position."""
    given = answer(game)
    return [name for name, house in _switched(game.house) if answer(game.but(house=house)) != given]


def options_behind(foul: Foul, made: Sequence[MadeAction], house: HouseRules) -> list[str]:
    """The options whose switching would have made this foul fair."""
    given = _weight(foul, made, house)
    return [name for name, other in _switched(house) if _weight(foul, made, other) < given]


@lru_cache(maxsize=8)
def _switched(house: HouseRules) -> tuple[tuple[str, HouseRules], ...]:
    names = (field.name for field in fields(house) if field.name not in _CONFIRMED)
    return tuple((name, replace(house, **{name: not getattr(house, name)})) for name in names)  # type: ignore[arg-type]


def _weight(foul: Foul, made: Sequence[MadeAction], house: HouseRules) -> int:
    """How far the turn's actions are from fair under these house rules. It means something only beside another."""
    actions = [(action, before.but(house=house)) for action, before in made if before]
    match foul.rule:
        case Rule.BONUS_NOT_EARNED | Rule.BONUS_MISSING:
            earned = sum(action.force(before).bonus_due for action, before in actions if action.phase)
            return earned if foul.rule is Rule.BONUS_MISSING else -earned
        case Rule.REWARD_NOT_EARNED | Rule.REWARD_MISSING:
            rooms = [(action, before) for action, before in actions if isinstance(action, Activate)]
            return sum(_reward_weight(foul, action.effect(before)) for action, before in rooms)
        case Rule.MOVE_MISSING:
            return sum(len(list(skipping(before, Phase.MOVE))) for _, before in actions[-1:])
        case Rule.NOT_ON_NEW_EDGE if foul.colour and foul.piece in (Prize.SUBJECT, Prize.CAKE):
            games = [before for _, before in actions if before.lab.shape.issuperset(foul.rooms)][-1:]
            found = (placing(game, foul.colour, Prize(foul.piece), cell) for game in games for cell in foul.rooms)
            return sum(other.rule is foul.rule for fouls in found for other in fouls)
        case Rule.PIECE_NOT_RETURNED if foul.piece in tuple(Token):
            labs = (action.effect(before).lab for action, before in actions if isinstance(action, Recycle))
            return sum(lab.find(Token(foul.piece)) is None for lab in labs)
    # Once the game is over no other foul is reported, which does not make that other one fair.
    rules = {foul.rule, Rule.GAME_OVER}
    return sum(any(other.rule in rules for other in action.fouls(before)) for action, before in actions)


def _reward_weight(foul: Foul, game: Game) -> int:
    assert game.activated is not None
    dues = [due for due in game.payout(game.activated) if _concerns(foul, due)]
    if foul.rule is Rule.REWARD_MISSING:
        return sum(map(game.must_take, dues))
    face_unknown = game.lab[game.activated].rewards is None
    return -len(dues) - (face_unknown and foul.colour in game.paid(game.activated))


def _concerns(foul: Foul, due: Due) -> bool:
    return foul.colour in (None, due.colour) and foul.piece in (None, due.prize)
