"""Positions as numbers for the evaluation, from each player's point of view. They hold only what all players see."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cakeref.adviser.hidden import MEAN_FACE
from cakeref.rules import Colour, Due, Game, Phase, Player, Prize, Room, Token
from cakeref.rules.parts import PORTALS

Floats = NDArray[np.float32]
_SUBJECTS, _OCCUPIED, _CAKES, _PORTAL, _PAYS = 0, 1, 4, 9, slice(11, 16)  # columns of `_room`
_SUMMED_NEXT_DOOR = 7  # so many of its first columns
_CARDS, _BURNT, _CAKES_OWED = 0, 1, 2  # columns of `_players`


class Features(NamedTuple):
    rooms: Floats  # by position, player, room and feature
    players: Floats  # by position, player and feature


def encode(games: Sequence[Game]) -> Features:
    """The games must have the same players and as many rooms."""
    first = games[0]
    count, seats, size = len(games), len(first.players), len(first.lab)
    rooms = b"".join(map(_room, chain.from_iterable(game.lab.values() for game in games), repeat(first.colours)))
    pieces = np.frombuffer(rooms, np.float32).reshape(count, size, seats, -1).swapaxes(1, 2)
    turns = b"".join([_players(g.players, g.turn, g.done, g.bonus_due, g.owed) for g in games])
    players = np.frombuffer(turns, np.float32).reshape(count, seats, -1)
    cells = np.fromiter(chain.from_iterable(chain.from_iterable(game.lab for game in games)), np.int64)
    place, adjacent = _geometry(cells.reshape(count, size, 2) * (1, first.forward), pieces[:, 0, :, _PORTAL] > 0)

    totals = pieces[..., (_SUBJECTS, _OCCUPIED, _CAKES)].sum(axis=2)
    subjects, occupied, cakes = totals[..., 0], totals[..., 1], totals[..., 2] + players[..., _CAKES_OWED]
    few = subjects < 1, subjects < 2, subjects < 3, occupied < 2, occupied < 3
    counts = subjects / 4, occupied / 3, players[..., _CARDS], players[..., _BURNT] + cakes / 4, cakes / 3
    own = np.stack([*few, *counts], axis=-1, dtype=np.float32)
    others = 1 - np.eye(seats, dtype=np.float32)
    rivals = (own[:, None] * others[..., None]).max(axis=2)
    lead = 3 * (own[..., -1:] - rivals[..., -1:])
    leading_rival = (own[:, None, :, -1] == rivals[..., -1:]) * others

    place = np.broadcast_to(place[:, None], (count, seats, size, place.shape[-1]))
    on_old_edge = place[..., :1]
    at_stake = [on_old_edge, on_old_edge * pieces[..., _PAYS], (leading_rival @ pieces[..., _CAKES])[..., None]]
    seen_from_next_door = np.concatenate([pieces[..., :_SUMMED_NEXT_DOOR], *at_stake], axis=-1)
    return Features(
        np.concatenate([pieces, place, *at_stake[1:], adjacent[:, None] @ seen_from_next_door / 2], axis=-1),
        np.concatenate([players, own, rivals, lead / 2, lead > (-1.5, -0.5, 0.5, 1.5)], axis=-1),
    )


def _geometry(cells: NDArray[np.integer], portals: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Where each room lies between the edges, and which rooms are adjacent. `x` grows toward the old edge."""
    rows, xs = cells[..., 0].astype(np.int8), cells[..., 1]
    xs = (xs - xs.max(axis=1, keepdims=True)).astype(np.int16)
    down, ahead = np.abs(rows[:, None] - rows[..., None]), xs[:, None] - xs[..., None]
    adjacent = (down < 2) & (np.abs(ahead) + down == 2)
    adjacent |= portals[:, None] & portals[..., None] & ((down > 0) | (ahead != 0))
    in_row = down == 0
    older, newest = (in_row & (ahead > 0)).sum(axis=2), ~(in_row & (ahead < 0)).any(axis=2)
    place = older == 0, older == 1, older == 2, older / 4, newest, rows == 1, np.maximum(xs / 8, -2)
    return np.stack(place, axis=-1, dtype=np.float32), adjacent.astype(np.float32)


# These two give bytes, because joining bytes is far quicker than stacking small arrays.


@lru_cache(maxsize=8192)
def _room(room: Room, colours: tuple[Colour, ...]) -> bytes:
    rows = []
    for colour in colours:
        subjects, cakes = room.subjects.count(colour), room.cakes.count(colour)
        strongest_rival = max(room.subjects.count(other) for other in colours if other != colour)
        rows.append(
            [
                *(subjects, subjects > 0, strongest_rival, len(room.subjects) - subjects),
                *(cakes, len(room.cakes) - cakes, Token.TURRET in room.tokens),
                *(subjects > strongest_rival, subjects < strongest_rival),
                *(not room.tokens.isdisjoint(PORTALS), Token.CUBE in room.tokens),
                *(room.rewards or MEAN_FACE),
            ]
        )
    return np.array(rows, np.float32).tobytes()


@lru_cache(maxsize=1024)
def _players(
    players: tuple[Player, ...], turn: Colour, done: frozenset[Phase], bonus_due: bool, owed: tuple[Due, ...]
) -> bytes:
    on_turn = [player.colour for player in players].index(turn)
    rows = []
    for seat, (colour, cards, burnt, *_) in enumerate(players):
        wait = (seat - on_turn) % len(players)
        prizes = [due.prize for due in owed if due.colour == colour]
        stage = Phase.MOVE in done, bonus_due, Phase.ACTIVATE in done
        rows.append(
            [
                *(min(cards, 6) / 2, burnt / 4),
                *map(prizes.count, (Prize.CAKE, Prize.SUBJECT, Prize.TURRET, Prize.CUBE)),
                *(wait == 0, wait == 1, wait == 2, len(players) > 2, len(players) > 3),
                *(flag and not wait for flag in stage),
                *(flag and wait > 0 for flag in stage),
            ]
        )
    return np.array(rows, np.float32).tobytes()
