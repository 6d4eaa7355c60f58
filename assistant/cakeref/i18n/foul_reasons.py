"""Why an action was a foul, from the facts of its turn. Each reason is None where the facts do not bear it out."""

from collections.abc import Sequence

from cakeref.i18n.names import piece_object, prizes_text
from cakeref.i18n.naming import Naming
from cakeref.i18n.room_wording import blocked_by_cube
from cakeref.i18n.turn_facts import MadeAction, activation
from cakeref.referee import Turn
from cakeref.rules import BonusFor, Colour, Due, Foul, Game, Move, PlayIncinerator, Prize, Rule, TakeBonus


def foul_reason(words: Naming, foul: Foul, culprit: Colour, turn: Turn, made: Sequence[MadeAction]) -> str | None:
    if foul.rule is Rule.BONUS_NOT_EARNED:
        return _no_bonus(words, culprit, made)
    if foul.rule is Rule.REWARD_NOT_EARNED:
        reason = (game := activation(turn)) and _no_reward(words, foul, culprit, game)
        what = piece_object(words.tr, foul.piece) if foul.piece else words.tr.within("object", "a reward")
        took = words.tr("{player} took {object}.", player=words.player(culprit), object=what)
        return f"{took} {reason}" if reason else None
    for action, before in made:
        if before and foul in action.fouls(before):
            match foul.rule, action:
                case Rule.MOVE_GROUP_SIZE | Rule.TOO_MANY_CAKES | Rule.MOVE_NOT_ADJACENT, Move():
                    return _wrong_move(words, foul.rule, action, before)
                case Rule.INCINERATOR_NOT_AHEAD, PlayIncinerator(_, owner):
                    return words.tr(
                        "{player} burnt a cake of {owner}, who was not ahead: {theirs} to {own} in the lab.",
                        player=words.player(culprit),
                        owner=words.player(owner),
                        theirs=before.lab.cakes(owner),
                        own=before.lab.cakes(culprit),
                    )
    return None


def _no_bonus(words: Naming, culprit: Colour, made: Sequence[MadeAction]) -> str | None:
    tr, player = words.tr, words.player(culprit)
    moves = [(action, before) for action, before in made if isinstance(action, Move)]
    if not moves:
        return tr("{player} made no move, so there is no bonus.", player=player)
    move, before = moves[0]
    if before is None:
        return None
    if move.earns_bonus(before):
        twice = sum(isinstance(action, TakeBonus) for action, _ in made) > 1
        return tr("{player} took a second bonus, but a move earns only one.", player=player) if twice else None
    if before.rules.bonus_for is BonusFor.NONE:
        return None  # The character's rule follows the general explanation.
    if move.subjects == 1:
        room = words.room(move.source)
        return tr("{player} moved a subject that was alone in {room}, so there is no bonus.", player=player, room=room)
    return tr.plural(
        "{player} moved {n} subject, so there is no bonus.",
        "{player} moved {n} subjects, so there is no bonus.",
        move.subjects,
        player=player,
    )


def _no_reward(words: Naming, foul: Foul, culprit: Colour, game: Game) -> str | None:
    assert game.activated is not None
    tr, cell = words.tr, game.activated
    room, name, paid = game.lab[cell], words.room(cell), game.paid(cell)
    if not room.subjects:
        return tr("No subject was in {room}, so it pays nobody.", room=name)
    if blocked_by_cube(game, cell) and culprit in room.strongest:
        return tr("The cube was in {room}, so it pays nobody.", room=name)
    if culprit not in paid:
        if room.majority:
            return tr("{player} had the majority in {room}.", player=words.player(room.majority), room=name)
        if paid:
            return tr("{room} was tied, and it pays {players}.", room=name, players=words.players(paid))
        return tr("{room} was tied, so it pays nobody.", room=name)
    if foul.piece not in tuple(Prize) or room.rewards is None:
        return None
    prize = Prize(foul.piece)
    if due := game.payout(cell).count(Due(culprit, prize)):
        return tr("{room} pays only {rewards}.", room=name, rewards=prizes_text(tr, prize, due))
    if not getattr(room.rewards, prize):
        return tr("The tile of {room} does not print {object}.", room=name, object=piece_object(tr, prize))
    if prize in game.rules.rewards_withheld or room.subjects.count(culprit) < game.rules.cake_reward_needs:
        return None
    return tr("{player} had none left in the supply.", player=words.player(culprit))


def _wrong_move(words: Naming, rule: Rule, move: Move, before: Game) -> str | None:
    tr = words.tr
    facts = {"player": words.player(before.turn), "room": words.room(move.source), "target": words.room(move.target)}
    if rule is Rule.MOVE_NOT_ADJACENT:
        further = before.rules.move_distance > 1
        return tr("{player} moved from {room} to {target}, which is out of reach.", **facts) if further else None
    if rule is Rule.TOO_MANY_CAKES:
        return tr.plural(
            "{player} carried {n} cake from {room} to {target}, and could carry {most}.",
            "{player} carried {n} cakes from {room} to {target}, and could carry {most}.",
            len(move.cakes),
            most=move.subjects * before.rules.cakes_per_subject,
            **facts,
        )
    present = before.lab[move.source].subjects.count(before.turn)
    moved = tr.plural(
        "{player} moved {moved} of {n} subject in {room}.",
        "{player} moved {moved} of {n} subjects in {room}.",
        present,
        moved=move.subjects,
        **facts,
    )
    some = not before.house.move_some and 1 < move.subjects < present
    return f"{moved} {tr('A move takes one subject or all.')}" if some else moved
