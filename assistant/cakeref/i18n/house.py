"""Labels for the house options and for a character's modifiers, and a character's rule in plain sentences."""

from collections import Counter
from collections.abc import Iterator

from cakeref.i18n.names import listed, phase_name, prize_name, prizes_text
from cakeref.i18n.translator import Translator
from cakeref.message import mark
from cakeref.rules import BonusFor, Character, Phase, Prize, TieGoesTo
from cakeref.rules.house import PLAIN

_OPTIONS = {
    "right_to_left": (mark("Play right to left"), mark("The new edge is on the right.")),
    "outermost_old_edge": (
        mark("Narrow old edge"),
        mark("Only rooms with no neighbour further out are on the old edge. Otherwise the last room of each row is."),
    ),
    "outermost_new_edge": (
        mark("Narrow new edge"),
        mark("Only rooms with no neighbour further out are on the new edge. Otherwise the first room of each row is."),
    ),
    "lab_may_split": (
        mark("The lab may split"),
        mark("Recycling may leave a gap or an empty row, or split the lab in two."),
    ),
    "portal_gun_needs_card": (mark("The portal gun takes a card"), mark("Otherwise it is fired for free.")),
    "old_edge_portal_open": (
        mark("Portals stay open on the old edge"),
        mark("Otherwise they shut once one of them is on the old edge."),
    ),
    "move_compulsory": (mark("Moving is compulsory"), mark("A player who can move must do so.")),
    "lone_subject_bonus": (
        mark("A lone subject earns the bonus"),
        mark("Moving a subject that is alone in its room counts as moving one subject, and not as moving all of them."),
    ),
    "move_some": (mark("A move may take some subjects"), mark("Otherwise it takes one or all.")),
    "cards_carry_cakes": (mark("Cards carry cakes"), mark("Subjects that a card moves may carry cakes too.")),
    "cards_earn_bonus": (
        mark("Cards earn the bonus"),
        mark("Moving one of your own subjects by a card earns the bonus too."),
    ),
    "rewards_compulsory": (
        mark("Rewards are compulsory"),
        mark("Otherwise the winner may decline subjects and cakes too."),
    ),
    "token_rewards_like_cards": (
        mark("Turret and cube rewards work like the cards"),
        mark("Otherwise they always go on the new edge."),
    ),
    "winner_places_tokens": (
        mark("The winner places the turret and the cube"),
        mark("Otherwise the player on turn does."),
    ),
    "cube_blocks_rewards": (mark("The cube blocks rewards"), mark("A room that holds the cube pays nothing.")),
    "cube_room_has_majority": (
        mark("A room with the cube has a majority"),
        mark("Otherwise nobody has the majority there."),
    ),
    "recycled_tokens_leave": (
        mark("Recycled tokens leave the lab"),
        mark("Otherwise the turret, the cube and the portals stay on the tile."),
    ),
    "burnt_cakes_end_game": (
        mark("Eight burnt cakes end the game"),
        mark("Otherwise it ends only when a player has no subject in the lab."),
    ),
    "recycle_before_ending": (
        mark("Recycling finishes before the game ends"),
        mark("Otherwise the game ends as soon as a player's last subject leaves, before the room's cakes burn."),
    ),
    "tie_to_most_subjects": (mark("Most subjects break a tie"), mark("Otherwise a tie in cakes is a shared win.")),
    "use_characters": (
        mark("Play with characters"),
        mark("The character on the back of a played card sets a rule for everybody, until the next card is played."),
    ),
    "characters": (mark("Characters"), mark("The backs of your cards, as far as you have described them.")),
    "text": (mark("Printed text"), mark("The players see it while the character is active.")),
    "judged_by_players": (
        mark("The players judge it"),
        mark("cakeref asks, instead of calling a foul, wherever a character might allow what was done."),
    ),
    "name": (mark("Name"), mark("As printed on the card.")),
    "move_all": (mark("A move takes all subjects"), mark("All of the player's subjects in the room must go together.")),
    "fewest_movers": (mark("Fewest subjects in a move"), mark("A move takes at least this many.")),
    "most_movers": (mark("Most subjects in a move"), mark("A move takes at most this many.")),
    "move_distance": (mark("Length of a move"), mark("How many rooms a move may go.")),
    "cakes_per_subject": (mark("Cakes for each subject"), mark("How many cakes each moving subject may carry.")),
    "bonus_for": (mark("Bonus for"), mark("Which moves earn a bonus.")),
    "tie_goes_to": (mark("A tie pays"), mark("Who takes the rewards when the activated room is tied.")),
    "rewards_added": (mark("Rewards added"), mark("These are paid as well as the rewards printed on the tile.")),
    "rewards_withheld": (mark("Rewards withheld"), mark("These are not paid, even if they are printed on the tile.")),
    "cake_reward_needs": (
        mark("Subjects needed for a cake"),
        mark("How many subjects the winner needs in the room to take a cake reward."),
    ),
    "turret_harmless": (mark("The turret is harmless"), mark("It destroys no subjects.")),
    "cube_harmless": (mark("The cube is harmless"), mark("A room that holds the cube pays as usual.")),
    "phase_order": (mark("Order of the phases"), mark("Activating must come before recycling.")),
    "win_with_cakes": (
        mark("Cakes that win at once"),
        mark("A player with this many cakes in the lab wins. Leave it at 0 if there is no such rule."),
    ),
    "win_with_subjects": (
        mark("Subjects that win at once"),
        mark("A player with this many subjects in the lab wins. Leave it at 0 if there is no such rule."),
    ),
}

_WITHHELD = {
    Prize.SUBJECT: mark("Rooms pay no subjects."),
    Prize.CARD: mark("Rooms pay no cards."),
    Prize.CAKE: mark("Rooms pay no cakes."),
    Prize.TURRET: mark("Rooms do not pay the turret."),
    Prize.CUBE: mark("Rooms do not pay the cube."),
}


def option_label(tr: Translator, field: str) -> str:
    return tr(_OPTIONS[field][0])


def option_help(tr: Translator, field: str) -> str:
    return tr(_OPTIONS[field][1])


def choice_name(tr: Translator, choice: BonusFor | TieGoesTo | Prize | Phase) -> str:
    if isinstance(choice, Prize):
        return prize_name(tr, choice)
    if isinstance(choice, Phase):
        return phase_name(tr, choice)
    return {
        BonusFor.SINGLE: tr.within("bonus for", "Moving one subject"),
        BonusFor.NONE: tr.within("bonus for", "Nothing"),
        BonusFor.ANY: tr.within("bonus for", "Any move"),
        TieGoesTo.NOBODY: tr.within("tie pays", "Nobody"),
        TieGoesTo.PLAYER_ON_TURN: tr.within("tie pays", "The player on turn, if among the tied"),
        TieGoesTo.ALL_TIED: tr.within("tie pays", "All who are tied"),
    }[choice]


def preset_name(tr: Translator, preset: str) -> str:
    return {
        "default": tr.within("preset", "Default"),
        "summary only": tr.within("preset", "Strict rules"),
    }[preset]


def character_rule(tr: Translator, character: Character) -> str:
    """The text that is printed on the card or, if nobody has typed it, the rule as it is described."""
    return character.text.strip() or described_rule(tr, character)


def described_rule(tr: Translator, character: Character) -> str:
    """The rule that cakeref applies."""
    sentences = [*_moving(tr, character), *_rewards(tr, character), *_others(tr, character)]
    return " ".join(sentences) or tr("The plain rules apply.")


def _moving(tr: Translator, character: Character) -> Iterator[str]:
    if character.move_all:
        yield tr("A move must take all your subjects in the room.")
    if (count := character.fewest_movers) != PLAIN.fewest_movers:
        yield tr.plural("At least {n} subject must move.", "At least {n} subjects must move.", count)
    if (count := character.most_movers) != PLAIN.most_movers:
        yield tr.plural("Only one subject may move.", "At most {n} subjects may move.", count)
    if (count := character.move_distance) != PLAIN.move_distance:
        yield tr.plural("A move may go up to {n} room.", "A move may go up to {n} rooms.", count)
    if character.cakes_per_subject == 0:
        yield tr("Subjects may not carry cakes.")
    elif (count := character.cakes_per_subject) != PLAIN.cakes_per_subject:
        yield tr.plural("Each subject may carry {n} cake.", "Each subject may carry {n} cakes.", count)
    if character.bonus_for is BonusFor.NONE:
        yield tr("No move earns a bonus.")
    elif character.bonus_for is BonusFor.ANY:
        yield tr("Every move earns a bonus.")


def _rewards(tr: Translator, character: Character) -> Iterator[str]:
    if character.tie_goes_to is TieGoesTo.PLAYER_ON_TURN:
        yield tr("The player on turn wins a tie for a room.")
    elif character.tie_goes_to is TieGoesTo.ALL_TIED:
        yield tr("A tied room pays all who are tied.")
    if added := Counter(character.rewards_added):
        yield tr(
            "Every room also pays {rewards}.", rewards=listed(tr, (prizes_text(tr, *one) for one in added.items()))
        )
    yield from (tr(sentence) for prize, sentence in _WITHHELD.items() if prize in character.rewards_withheld)
    if (count := character.cake_reward_needs) != PLAIN.cake_reward_needs:
        yield tr.plural(
            "A cake reward needs {n} subject in the room.", "A cake reward needs {n} subjects in the room.", count
        )


def _others(tr: Translator, character: Character) -> Iterator[str]:
    if character.turret_harmless:
        yield tr("The turret destroys no subjects.")
    if character.cube_harmless:
        yield tr("A room that holds the cube pays as usual.")
    if character.phase_order != PLAIN.phase_order:
        phases = ", ".join(phase_name(tr, phase) for phase in character.phase_order)
        yield tr("The phases go in this order: {phases}.", phases=phases)
    if count := character.win_with_cakes:
        yield tr.plural("{n} cake in the lab wins at once.", "{n} cakes in the lab win at once.", count)
    if count := character.win_with_subjects:
        yield tr.plural("{n} subject in the lab wins at once.", "{n} subjects in the lab win at once.", count)
    if character.judged_by_players:
        yield tr("The players judge this rule themselves.")
