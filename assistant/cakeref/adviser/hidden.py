"""Guesses at what nobody at the table can see: the backs of the tiles, and the cards in other hands."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from cakeref.rules import Card, Cell, Colour, Game, Prize, Rewards
from cakeref.rules.parts import MOST_CARDS_ON_A_TILE

Hand = tuple[Card, ...]
DECK = tuple(card for card in Card if card is not Card.PORTALS)  # How many of each the box holds is not known.
MOST_DOUBTFUL_CARDS = 2  # A picture allows any hand up to the whole deck, and players rarely hold more.
MOST_CARDS_DEALT = 4  # to one hand. Planning with more would take the time of many playouts.

# No list of the tiles is known either. These odds follow the few that have been seen.
_ICONS_ON_A_FACE = {1: 2, 2: 4, 3: 3, 4: 1}
_ICONS = {Prize.SUBJECT: 4, Prize.CARD: 2, Prize.CAKE: 4, Prize.TURRET: 0.7, Prize.CUBE: 0.7}
MEAN_FACE = (0.8, 0.4, 0.8, 0.13, 0.13)
TYPICAL_FACE = Rewards(subject=1, cake=1)


def random_face(rng: Random) -> Rewards:
    (count,) = rng.choices(list(_ICONS_ON_A_FACE), list(_ICONS_ON_A_FACE.values()))
    subject, card, cake, turret, cube = map(rng.choices(list(_ICONS), list(_ICONS.values()), k=count).count, Prize)
    return Rewards(subject, min(card, MOST_CARDS_ON_A_TILE), cake, min(turret, 1), min(cube, 1))


class Deal(NamedTuple):
    """A game, and the cards in its players' hands as far as they are known or have been guessed."""

    game: Game
    hands: dict[Colour, Hand]

    def filled(self, rng: Random) -> "Deal":
        """With a face on every tile, and every hand dealt."""
        game, hands, players = self.game, {}, []
        for player in game.players:
            cards = player.cards + rng.randint(0, min(player.maybe_cards, MOST_DOUBTFUL_CARDS))
            known = self.hands.get(player.colour, ())[:cards]
            hands[player.colour] = known + tuple(rng.choices(DECK, k=min(cards, MOST_CARDS_DEALT) - len(known)))
            players.append(player._replace(cards=cards, maybe_cards=0))
        faces = {cell: random_face(rng) for cell in blank_faces(game)}
        return Deal(with_faces(game, faces).but(players=tuple(players)), hands)


def blank_faces(game: Game) -> list[Cell]:
    return [cell for cell, room in game.lab.items() if room.rewards is None]


def with_faces(game: Game, faces: Mapping[Cell, Rewards]) -> Game:
    return game.but(lab=game.lab.with_rooms({c: game.lab[c]._replace(rewards=face) for c, face in faces.items()}))


def with_certain_cards(game: Game, colour: Colour, named: int = 0) -> Game:
    """A player holds what the game is sure of, or as many cards as they have named if the game allows that."""
    player = game.player(colour)
    cards = max(player.cards, min(named, player.cards + player.maybe_cards))
    return game.with_player(player._replace(cards=cards, maybe_cards=0))
