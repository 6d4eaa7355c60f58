"""Each foul, and the question about it, in few enough words to be read from two metres."""

from typing import NamedTuple

from cakeref.message import mark
from cakeref.rules import Rule


class Headline(NamedTuple):
    foul: str
    question: str


HEADLINES = {
    Rule.GAME_OVER: Headline(mark("{player} played on after the end"), mark("Did {player} play on after the end?")),
    Rule.OUT_OF_TURN: Headline(mark("{player} played out of turn"), mark("Did {player} play out of turn?")),
    Rule.WRONG_PHASE: Headline(mark("{player} went back a phase"), mark("Did {player} go back a phase?")),
    Rule.NO_SUCH_ROOM: Headline(
        mark("{player} chose a room that is not there"), mark("Did {player} choose a room that is not there?")
    ),
    Rule.NO_SUCH_PIECE: Headline(
        mark("{player} used a piece that is not there"), mark("Did {player} use a piece that is not there?")
    ),
    Rule.SUPPLY_EMPTY: Headline(
        mark("{player} took from an empty supply"), mark("Did {player} take from an empty supply?")
    ),
    Rule.NOT_ON_NEW_EDGE: Headline(
        mark("{player} put a piece off the new edge"), mark("Did {player} put a piece off the new edge?")
    ),
    Rule.CARD_NOT_HELD: Headline(
        mark("{player} had no card to play"), mark("Did {player} play a card without having one?")
    ),
    Rule.CARD_NOT_ADJACENT: Headline(mark("{player} sent a piece too far"), mark("Did {player} send a piece too far?")),
    Rule.CARD_CARRIES_CAKE: Headline(
        mark("{player} carried a cake with a card"), mark("Did {player} carry a cake with a card?")
    ),
    Rule.FUNNEL_ONE_ROW: Headline(
        mark("{player} used the funnel in several rows"), mark("Did {player} use the funnel in several rows?")
    ),
    Rule.INCINERATOR_NOT_AHEAD: Headline(
        mark("{player} burnt the wrong cake"), mark("Did {player} burn the wrong cake?")
    ),
    Rule.PORTALS_SAME_ROOM: Headline(
        mark("{player} put both portals in one room"), mark("Did {player} put both portals in one room?")
    ),
    Rule.PORTAL_ON_OLD_EDGE: Headline(
        mark("{player} put a portal on the old edge"), mark("Did {player} put a portal on the old edge?")
    ),
    Rule.MOVE_MISSING: Headline(mark("{player} did not move"), mark("Did {player} skip the move?")),
    Rule.SECOND_MOVE: Headline(mark("{player} moved twice"), mark("Did {player} move twice?")),
    Rule.MOVE_NOT_ADJACENT: Headline(mark("{player} moved too far"), mark("Did {player} move too far?")),
    Rule.MOVE_GROUP_SIZE: Headline(
        mark("{player} moved a wrong number of subjects"), mark("Did {player} move a wrong number of subjects?")
    ),
    Rule.TOO_MANY_CAKES: Headline(mark("{player} carried too many cakes"), mark("Did {player} carry too many cakes?")),
    Rule.BONUS_NOT_EARNED: Headline(
        mark("{player} took an unearned bonus"), mark("Did {player} take an unearned bonus?")
    ),
    Rule.BONUS_MISSING: Headline(mark("{player} did not take the bonus"), mark("Did {player} forget the bonus?")),
    Rule.ACTIVATION_MISSING: Headline(mark("{player} activated no room"), mark("Did {player} skip the activation?")),
    Rule.NOT_ON_OLD_EDGE: Headline(
        mark("{player} activated the wrong room"), mark("Did {player} activate the wrong room?")
    ),
    Rule.REWARD_NOT_EARNED: Headline(
        mark("{player} took an unearned reward"), mark("Did {player} take an unearned reward?")
    ),
    Rule.REWARD_MISSING: Headline(mark("{player} did not take a reward"), mark("Did {player} forget a reward?")),
    Rule.TILE_MISPLACED: Headline(
        mark("{player} laid the tile in a wrong place"), mark("Did {player} lay the tile in a wrong place?")
    ),
    Rule.LAB_SPLIT: Headline(mark("{player} split the lab"), mark("Did {player} split the lab?")),
    Rule.CAKE_NOT_BURNT: Headline(mark("{player} left a cake unburnt"), mark("Did {player} leave a cake unburnt?")),
    Rule.PIECE_NOT_RETURNED: Headline(
        mark("{player} left a recycled piece in the lab"), mark("Did {player} leave a recycled piece in the lab?")
    ),
    Rule.TURRET_SURVIVED: Headline(
        mark("{player} left a subject with the turret"), mark("Did {player} leave a subject with the turret?")
    ),
    Rule.PIECE_ADDED: Headline(
        mark("A piece appeared in {player}'s turn"), mark("Did a piece appear in {player}'s turn?")
    ),
    Rule.PIECE_REMOVED: Headline(
        mark("A piece vanished in {player}'s turn"), mark("Did a piece vanish in {player}'s turn?")
    ),
    Rule.PIECE_MOVED: Headline(
        mark("A piece was shifted in {player}'s turn"), mark("Was a piece shifted in {player}'s turn?")
    ),
}
