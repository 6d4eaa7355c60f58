"""The rules of the game, as immutable values.

>>> game = Game.start([Colour.RED, Colour.BLUE])
>>> game = apply(game, Move(Cell(1, 1), Cell(1, 3), subjects=2))
>>> [action.room for action in legal_actions(game)]
[Cell(row=0, x=8), Cell(row=1, x=9), Cell(row=2, x=8)]
>>> [str(foul.rule) for foul in TakeBonus().fouls(game)]
['bonus-not-earned']
"""

from assistant.rules.action import Action
from assistant.rules.cards import (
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
from assistant.rules.fouls import Foul, IllegalActionError, Rule
from assistant.rules.game import Due, Game, Player
from assistant.rules.house import PRESETS, SUMMARY_ONLY, BonusFor, Character, HouseRules, TieGoesTo
from assistant.rules.lab import Lab, Room
from assistant.rules.parts import Card, Cell, Colour, Phase, Prize, Rewards, Token
from assistant.rules.play import apply, card_actions, ending_actions, legal_actions, moves
from assistant.rules.turn import Activate, Move, Pass, Recycle, TakeBonus, TakeReward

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
    "FirePortals",
    "Foul",
    "Game",
    "HouseRules",
    "IllegalActionError",
    "Lab",
    "Move",
    "PRESETS",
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
