"""How surprising things are, roughly in natural-log odds. The cheapest story of the whole game is the one believed.

The order matters more than the values: a doubt < a card < a hidden piece < a foul < a phantom piece < losing track.
"""

from cakeref.referee.results.verdict import Query
from cakeref.rules import Rule

# Legal play. Moves, bonuses, rewards and recycling are free.
CARD = 2.8
UNCOUNTED_CARD = 1.5  # on top, for a card that the player only may have
IDLE_CARD = 5.6  # on top, for one that in the same reach takes subjects the very way of the move
GROUP_IN_PARTS = 2.0  # a bonus where a second subject seems to have come along
UNSEEN = 1.0  # for each end of an action that left no trace
CANCELLED_MOVE = 8.3  # only the bonus shows of a card and a move
GUESSED_ACTIVATION = 0.7  # neither GLaDOS nor a lifted tile shows it
LATE = 1.0  # a bonus or a reward after its time
BONUS_AFTER_RECYCLING = 2.5
BONUS_IN_NEXT_TURN = 9.3  # dearer than a reward taken on a tie, which looks the same
REWARD_IN_NEXT_TURN = 1.5  # on top of the foul that it makes good
UNPAID = 1.5  # a reward still owed when the tile is laid; further ones cost less
UNREAD_REWARD = 3.0  # a reward that an uncertain face may or may not print
TWO_TURNS_IN_ONE_REACH = 7.0
GUESSED_PLACE = 6.0  # a tile laid where the camera does not see it

# Second thoughts
TAKE_BACK = 2.0
REDO = 3.5  # the last readings were half-done steps, and only their sum counts
REDO_RECYCLING = 3.0  # on top, to go back past a laid tile
REDO_BY_ADDING = 5.0  # on top, to make a move smaller though no subject went back
CARD_IN_REDO = 4.5  # on top: with cards and hindsight nearly any foul could be explained away
MEND = 4.0  # a piece that came or went without cause goes or comes back
PROMISED = 1.0  # a redo or a mend after "we will fix it"

# The camera's mistakes, for each piece
DOUBT = 0.4  # plus the odds that the camera gives against it
HIDDEN = 6.5
HIDDEN_IN_EMPTY_ROOM = 8.5  # with nothing to stand behind
HIDDEN_IN_UNSURE_ROOM = 3.5
PHANTOM = 12.0
PHANTOM_BESIDE_DOUBT = 9.5  # the room is unsure, but about something else
PHANTOM_IN_UNSURE_ROOM = 6.0
HIDDEN_PORTAL = 1.0
PHANTOM_PORTAL = 4.5
PHANTOM_GLADOS = 1.5
MISTAKEN_GLADOS = 5.0  # a piece that turns up just where and when she would
OUT_OF_VIEW = 0.6
HALF_DONE = 0.5  # a piece cleared off the activated tile, or shot and not yet removed
HIDDEN_ROOM = 5.0
NOTICED = 2.0  # a room or a portal that was there all along
CORRECTED = 30.0  # a player has said what the room holds
REPEATED = 0.2  # the share that is paid again while the same mistake lasts
REPEATED_DOUBT = 0.05  # likewise where the camera keeps saying that it may be wrong

# Giving up
JOIN = 14.0
STRAY_CAKES = 0.5  # on top, to hold that a colour with only cakes in the lab is not playing
LOST_TRACK = 17.0
LOST_TRACK_IN_GAP = 9.0
LOST_PIECE = 0.7  # on top, for each piece taken as it stands
IGNORED_READING = 25.0
PACKING_AWAY = 4.0

# Fouls
EXCUSED_FOUL = 2.0  # the start of the turn was not seen
CHARACTER_FOUL = 6.0
MISCOUNTED_CARD = 8.5
MISREAD_REWARD = 8.1
SECOND_MOVE_WITH_CARD = 1.0  # on top: the first could have been a card, and something else is wrong
UNPRINTED_REWARD = 0.5  # on top, for a reward that the tile does not print or the cube blocks
UNTIED_REWARD = 3.0  # on top, for one who has not even tied
SECOND_FOUL = 3.0  # for another rule that the same action breaks; on top, for another action in one reach
SAME_FOUL = 1.0  # instead, for each further piece of one foul
CHEAPEST_FOUL = 7.0
_FOUL = 10.5
_FOULS = {
    Rule.REWARD_MISSING: 6.0,
    Rule.CAKE_NOT_BURNT: CHEAPEST_FOUL,
    Rule.MOVE_NOT_ADJACENT: 8.0,
    Rule.BONUS_NOT_EARNED: 8.0,
    Rule.REWARD_NOT_EARNED: 7.7,
    Rule.PORTALS_SAME_ROOM: 8.0,
    Rule.PORTAL_ON_OLD_EDGE: 8.0,
    Rule.OUT_OF_TURN: 9.0,
    Rule.TOO_MANY_CAKES: 9.0,
    Rule.MOVE_GROUP_SIZE: 9.0,
    Rule.TURRET_SURVIVED: 9.0,
    Rule.NOT_ON_NEW_EDGE: 9.0,
    Rule.PIECE_NOT_RETURNED: 9.5,
    Rule.ACTIVATION_MISSING: 10.0,
    Rule.SECOND_MOVE: 10.0,
    Rule.WRONG_PHASE: 11.0,
    Rule.PIECE_ADDED: 11.5,
    Rule.PIECE_REMOVED: 12.0,
    Rule.PIECE_MOVED: 12.5,
}


def foul(rule: Rule, query: Query | None = None) -> float:
    if query is Query.CHARACTER:
        return CHARACTER_FOUL
    if query is Query.UNKNOWN_REWARDS:
        return MISREAD_REWARD
    if query is Query.UNSEEN_PLAY and rule is Rule.CARD_NOT_HELD:
        return MISCOUNTED_CARD
    return _FOULS.get(rule, _FOUL)


# The bounds of the search
MARGIN = 9.5  # stories this much dearer than the best are dropped
BEAM = 10
TOSS_UP = 0.6  # between two counts of a hand
FAR_FETCHED = 4.0
HINDSIGHT = 0.8  # for a foul held in reserve, so that its spare card does not excuse a later one instead
DEAREST_RESERVE = 6.5  # beyond this, a card that is not held is the likelier foul
EVIDENT_STEPS = 900  # tried for one reading
SPECULATIVE_STEPS = 900  # and then, only if those explain it badly
