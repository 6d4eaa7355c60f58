"""Each rule's name, what its foul is, and how to put it right.

Fields: {player} is to blame; {owner} is the colour that the foul concerns; {piece} and {object} name its piece as the
subject and as the object of a sentence; {room} is its first room, {target} its last, and {rooms} all of them.
"""

from typing import NamedTuple

from cakeref.i18n.translator import Translator
from cakeref.message import mark
from cakeref.referee import QuestionKind
from cakeref.rules import Character, Colour, Foul, Rule
from cakeref.rules.house import PLAIN


class RuleText(NamedTuple):
    title: str
    explanation: str
    remedy: str
    # These stand in for the two above where the foul does not name the rooms or the piece that they need.
    general: str = ""
    general_remedy: str = ""


RULES = {
    Rule.GAME_OVER: RuleText(
        mark("Play after the end"),
        mark("The game was already over."),
        mark("Take that action back, and count the cakes."),
    ),
    Rule.OUT_OF_TURN: RuleText(
        mark("Out of turn"),
        mark("{player} played out of turn."),
        mark("Take it back, and let the player on turn go first."),
    ),
    Rule.WRONG_PHASE: RuleText(
        mark("Wrong phase"),
        mark("{player} went back to a phase that was already past."),
        mark("Take that action back."),
    ),
    Rule.NO_SUCH_ROOM: RuleText(
        mark("No such room"),
        mark("The lab has no room {room}."),
        mark("Choose a room that is in the lab."),
        general=mark("An action needs a room that is in the lab."),
    ),
    Rule.NO_SUCH_PIECE: RuleText(
        mark("No such piece"),
        mark("{room} does not hold the pieces for that."),
        mark("Choose pieces that are in the room."),
        general=mark("An action can use only the pieces that are in its room."),
    ),
    Rule.SUPPLY_EMPTY: RuleText(
        mark("Empty supply"),
        mark("{owner} placed {object} with none left in the supply."),
        mark("Take it out of {target}."),
        general=mark("A player has 8 subjects and 8 cakes, and a burnt cake never returns."),
        general_remedy=mark("Take the extra piece out of the lab."),
    ),
    Rule.NOT_ON_NEW_EDGE: RuleText(
        mark("Not on the new edge"),
        mark("{piece} was put in {target}, which is not on the new edge."),
        mark("Move it to a room on the new edge."),
        general=mark("New pieces go on the new edge."),
    ),
    Rule.CARD_NOT_HELD: RuleText(
        mark("No card in hand"),
        mark("That needs a card, and {player} has none."),
        mark("Undo what the card did."),
    ),
    Rule.CARD_NOT_ADJACENT: RuleText(
        mark("Sent too far"),
        mark("{piece} was sent from {room} to {target}, which is not adjacent."),
        mark("Put it back in {room}, and choose an adjacent room."),
        general=mark("A card or a reward sends a piece only to an adjacent room."),
        general_remedy=mark("Put it back, and choose an adjacent room."),
    ),
    Rule.CARD_CARRIES_CAKE: RuleText(
        mark("Cake carried by a card"),
        mark("A cake went from {room} to {target} by a card, but only a move carries cake."),
        mark("Put the cake back in {room}."),
        general=mark("Only a move carries cake."),
        general_remedy=mark("Put the cake back."),
    ),
    Rule.FUNNEL_ONE_ROW: RuleText(
        mark("Funnel in several rows"),
        mark("The funnel moved subjects from {rooms}, but it works in one row only."),
        mark("Choose one row, and put the other subjects back."),
        general=mark("The funnel works in one row only."),
    ),
    Rule.INCINERATOR_NOT_AHEAD: RuleText(
        mark("Wrong cake burnt"),
        mark("{owner} has no more cakes in the lab than {player}, so the incinerator cannot burn one."),
        mark("Put the cake back in {room}."),
        general=mark("The incinerator burns only a cake of a player who has more in the lab."),
        general_remedy=mark("Put the cake back."),
    ),
    Rule.PORTALS_SAME_ROOM: RuleText(
        mark("Portals in one room"),
        mark("Both portals are in {room}."),
        mark("Move one of them to another room that is not on the old edge."),
        general=mark("The portals go in two different rooms."),
    ),
    Rule.PORTAL_ON_OLD_EDGE: RuleText(
        mark("Portal on the old edge"),
        mark("A portal was fired into {rooms}, on the old edge."),
        mark("Move it to a room that is not on the old edge."),
        general=mark("No portal may be fired onto the old edge."),
    ),
    Rule.MOVE_MISSING: RuleText(
        mark("No move"),
        mark("{player} did not move, though a move was possible."),
        mark("Move at least one subject before activating a room."),
    ),
    Rule.SECOND_MOVE: RuleText(
        mark("Second move"),
        mark("{player} moved a second time, from {room} to {target}."),
        mark("Put those subjects back in {room}."),
        general=mark("A turn has only one move."),
        general_remedy=mark("Take the second move back."),
    ),
    Rule.MOVE_NOT_ADJACENT: RuleText(
        mark("Move too far"),
        mark("{player} moved from {room} to {target}, which is not adjacent."),
        mark("Go back to {room}, and move to an adjacent room."),
        general=mark("A move goes to an adjacent room."),
        general_remedy=mark("Go back, and move to an adjacent room."),
    ),
    Rule.MOVE_GROUP_SIZE: RuleText(
        mark("Wrong number of subjects"),
        mark("{player} moved a number of subjects from {room} that this table's rules do not allow."),
        mark("Put them back in {room}, and move an allowed number."),
        general=mark("The house rules and the character decide how many subjects may move."),
        general_remedy=mark("Put them back, and move an allowed number."),
    ),
    Rule.TOO_MANY_CAKES: RuleText(
        mark("Too many cakes carried"),
        mark("More cakes went from {room} to {target} than the subjects can carry."),
        mark("Put the extra cakes back in {room}."),
        general=mark("Each moving subject carries one cake at most."),
        general_remedy=mark("Put the extra cakes back."),
    ),
    Rule.BONUS_NOT_EARNED: RuleText(
        mark("Bonus not earned"),
        mark("{player} took a bonus for a move that earns none."),
        mark("Return {object} from {target} to the supply."),
        general_remedy=mark("Give the bonus back."),
    ),
    Rule.BONUS_MISSING: RuleText(
        mark("Bonus not taken"),
        mark("{player} earned a bonus and has not taken it."),
        mark("Put a new subject on the new edge, or draw a card."),
    ),
    Rule.ACTIVATION_MISSING: RuleText(
        mark("No room activated"),
        mark("{player} ended the turn without activating a room."),
        mark("Activate a room on the old edge, and recycle it."),
    ),
    Rule.NOT_ON_OLD_EDGE: RuleText(
        mark("Wrong room activated"),
        mark("{room} was activated, but it is not on the old edge."),
        mark("Put it back as it was, and activate a room on the old edge."),
        general=mark("Only a room on the old edge may be activated."),
    ),
    Rule.REWARD_NOT_EARNED: RuleText(
        mark("Reward not earned"),
        mark("{player} took {object}, but the activated room did not give that reward."),
        mark("Take {object} out of {target}."),
        general=mark("A room pays only the player with the majority, and only what its tile prints."),
        general_remedy=mark("Give the reward back."),
    ),
    Rule.REWARD_MISSING: RuleText(
        mark("Reward not taken"),
        mark("{owner} won {object} in {room} and did not take it."),
        mark("Place {object} now."),
        general=mark("The winner of a room must take its subjects and cakes."),
        general_remedy=mark("Take the reward now."),
    ),
    Rule.TILE_MISPLACED: RuleText(
        mark("Tile laid wrongly"),
        mark("The recycled tile was laid at {target}, where it may not go."),
        mark("Lay it at the end of a row, so that it touches a room on the new edge."),
        general=mark("The recycled tile goes beyond the new edge."),
    ),
    Rule.LAB_SPLIT: RuleText(
        mark("Lab split"),
        mark("Recycling {room} like that leaves a gap in the lab."),
        mark("Choose a room and a place that keep the lab in one piece."),
        general=mark("By the house rules, recycling must leave the lab in one piece."),
    ),
    Rule.CAKE_NOT_BURNT: RuleText(
        mark("Cake not burnt"),
        mark("{piece} was not burnt when its room was recycled."),
        mark("Take it out of {target}; it is burnt for good."),
        general=mark("The cakes in a recycled room are burnt for good."),
        general_remedy=mark("Take the cake out of the lab."),
    ),
    Rule.PIECE_NOT_RETURNED: RuleText(
        mark("Piece not returned"),
        mark("{piece} stayed in the lab when its room was recycled."),
        mark("Take it out of {target}, and return it to the supply."),
        general=mark("The pieces in a recycled room leave the lab."),
        general_remedy=mark("Take the piece out of the lab."),
    ),
    Rule.TURRET_SURVIVED: RuleText(
        mark("Subject survived the turret"),
        mark("{piece} is still in {target} with the turret."),
        mark("Return every subject in {target} to its supply."),
        general=mark("The turret destroys every subject in its room."),
        general_remedy=mark("Return the subjects in the turret's room to the supply."),
    ),
    Rule.PIECE_ADDED: RuleText(
        mark("Piece added"),
        mark("{piece} appeared in {target}, and no rule put it there."),
        mark("Take it out of {target}."),
        general=mark("Only a card, a bonus or a reward adds a piece."),
        general_remedy=mark("Take the extra piece out of the lab."),
    ),
    Rule.PIECE_REMOVED: RuleText(
        mark("Piece removed"),
        mark("{piece} left {room}, and no rule removed it."),
        mark("Put it back in {room}."),
        general=mark("Only a card, the turret or a recycling removes a piece."),
        general_remedy=mark("Put the piece back."),
    ),
    Rule.PIECE_MOVED: RuleText(
        mark("Piece moved"),
        mark("{piece} went from {room} to {target}, and no rule moved it."),
        mark("Put it back in {room}."),
        general=mark("Only a move or a card takes a piece to another room."),
        general_remedy=mark("Put the piece back."),
    ),
}

# {foul} is the explanation of the foul that it would be. "That was a foul" and "That was fair" must answer each.
QUESTIONS = {
    QuestionKind.UNCLEAR_TABLE: mark("{foul} But the camera is not sure of this. Was that a foul?"),
    QuestionKind.UNKNOWN_REWARDS: mark("{foul} But the camera is not sure of this tile's rewards. Was that a foul?"),
    QuestionKind.CHARACTER: mark("{foul} But the active character may allow it. Was that a foul?"),
    QuestionKind.UNSEEN_PORTALS: mark("{foul} But there may be portals that the camera does not see. Was that a foul?"),
    QuestionKind.UNSEEN_PLAY: mark("{foul} But the camera missed some of the play. Was that a foul?"),
    QuestionKind.UNEXPLAINED: mark("cakeref could not work out which moves changed {rooms}. Was that fair?"),
}

# The fields of a character that decide whether a rule is broken.
_CHARACTER_FIELDS = {
    Rule.WRONG_PHASE: ("phase_order",),
    Rule.MOVE_NOT_ADJACENT: ("move_distance",),
    Rule.MOVE_GROUP_SIZE: ("move_all", "fewest_movers", "most_movers"),
    Rule.TOO_MANY_CAKES: ("cakes_per_subject",),
    Rule.BONUS_NOT_EARNED: ("bonus_for",),
    Rule.REWARD_NOT_EARNED: ("rewards_withheld", "cake_reward_needs"),
    Rule.REWARD_MISSING: ("rewards_added", "tie_goes_to", "cube_harmless"),
}


def changes_rule(character: Character, rule: Rule) -> bool:
    """Whether a foul's explanation needs the character's rule beside it."""
    return any(getattr(character, name) != getattr(PLAIN, name) for name in _CHARACTER_FIELDS.get(rule, ()))


def blamed(foul: Foul | None, culprit: Colour) -> Colour:
    """Whom the words name. A winner places their own rewards, so those are never the fault of the player on turn."""
    own_piece = foul and foul.rule in (Rule.REWARD_MISSING, Rule.NOT_ON_NEW_EDGE, Rule.SUPPLY_EMPTY)
    return foul.colour if foul and own_piece and foul.colour else culprit


def rule_title(tr: Translator, rule: Rule) -> str:
    return tr(RULES[rule].title)
