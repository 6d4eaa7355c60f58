"""The rules of the game, as immutable values.

>>> game = Game.start([Colour.RED, Colour.BLUE])
>>> game = apply(game, Move(Cell(1, 1), Cell(1, 3), subjects=2))
>>> [action.room for action in legal_actions(game)]
[Cell(row=0, x=8), Cell(row=1, x=9), Cell(row=2, x=8)]
>>> [str(foul.rule) for foul in TakeBonus().fouls(game)]
['bonus-not-earned']
"""

from cakeref.rules.action import Action
from cakeref.rules.cards import (
    CardAction,
    FirePortals,
    PlayCake,
    PlayCube,
    PlayFunnel,
    PlayGel,
    PlayIncinerator,
    PlayPlate,
    PlayRedirection,
    PlayTurret,
)
from cakeref.rules.fouls import Foul, IllegalActionError, Rule
from cakeref.rules.game import Due, Ending, Game, Player
from cakeref.rules.generators import moves
from cakeref.rules.house import SUMMARY_ONLY, BonusFor, Character, HouseRules, TieGoesTo
from cakeref.rules.lab import Lab, Room
from cakeref.rules.parts import Card, Cell, Colour, Phase, Prize, Rewards, Token
from cakeref.rules.play import apply, card_actions, ending_actions, legal_actions
from cakeref.rules.turn import Activate, Move, Pass, Recycle, TakeBonus, TakeReward

__all__ = [
    "Action",
    "Activate",
    "BonusFor",
    "Card",
    "CardAction",
    "Cell",
    "Character",
    "Colour",
    "Due",
    "Ending",
    "FirePortals",
    "Foul",
    "Game",
    "HouseRules",
    "IllegalActionError",
    "Lab",
    "Move",
    "Pass",
    "Phase",
    "PlayCake",
    "PlayCube",
    "PlayFunnel",
    "PlayGel",
    "PlayIncinerator",
    "PlayPlate",
    "PlayRedirection",
    "PlayTurret",
    "Player",
    "Prize",
    "Recycle",
    "Rewards",
    "Room",
    "Rule",
    "SUMMARY_ONLY",
    "TakeBonus",
    "TakeReward",
    "TieGoesTo",
    "Token",
    "apply",
    "card_actions",
    "ending_actions",
    "legal_actions",
    "moves",
]
