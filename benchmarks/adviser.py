"""The adviser's strength, the honesty of its chances, and the time of a hint and of a review. Use an idle machine."""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.long_games import record_turns
from benchmarks.opponents import Player, greedy_player, play, random_player
from cakeref import advise
from cakeref.adviser.hidden import DECK, Hand
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.presenters.hints import find_hint
from cakeref.presenters.review import review
from cakeref.referee import EndedNow
from cakeref.rules import Action, Colour, Game
from cakeref.session import Session

SECONDS = 0.1  # a turn
REVIEWED_TURNS = 25
PARTS = ("strength", "chances", "times")


def adviser(game: Game, hand: Hand, rng: Random) -> tuple[Action, ...]:
    return advise(game, hand=hand, seconds=SECONDS)[0].actions


def adviser_told_nothing(game: Game, hand: Hand, rng: Random) -> tuple[Action, ...]:
    return adviser(game, (), rng)


def share_won(player: Player, opponent: Player, players: int, number: int) -> float:
    """Each deal is played once from each seat."""
    seed, seat = divmod(number, players)
    winners = play([player if one == seat else opponent for one in range(players)], seed).winners
    return (list(Colour)[seat] in winners) / max(len(winners), 1)


def strength(pool: ProcessPoolExecutor, games: int) -> None:
    print("| player | against | players | games | won |\n|---|---|---|---|---|")
    for player, opponent, players in (
        (greedy_player, random_player, 2),
        (adviser, random_player, 2),
        (adviser, greedy_player, 2),
        (adviser_told_nothing, random_player, 2),
        (adviser_told_nothing, greedy_player, 2),
        (adviser, greedy_player, 4),
    ):
        won = statistics.fmean(pool.map(partial(share_won, player, opponent, players), range(games)))
        print(f"| {player.__name__} | {opponent.__name__} | {players} | {games} | {won:.1%} |", flush=True)


def forecasts(players: int, seed: int) -> list[tuple[float, float]]:
    """Each chance that the player on turn was given in one game of self-play, with their share of the win."""
    given = []

    def forecasting(game: Game, hand: Hand, rng: Random) -> tuple[Action, ...]:
        best = advise(game, hand=hand, seconds=SECONDS)[0]
        given.append((best.chance, game.turn))
        return best.actions

    winners = play([forecasting] * players, seed).winners
    return [(chance, (colour in winners) / max(len(winners), 1)) for chance, colour in given]


def chances(pool: ProcessPoolExecutor, games: int) -> None:
    print("| players | given | turns | won |\n|---|---|---|---|")
    for players, number in ((2, 2 * games), (4, games // 2)):
        pairs = [pair for game in pool.map(partial(forecasts, players), range(number)) for pair in game]
        for tenth in range(11):
            if won := [share for chance, share in pairs if round(10 * chance) == tenth]:
                print(f"| {players} | about {10 * tenth}% | {len(won)} | {statistics.fmean(won):.0%} |", flush=True)


def times() -> None:
    """As the window gets them, from the adviser's own process. The first hint includes its start."""
    with tempfile.TemporaryDirectory() as scratch:
        record_turns(REVIEWED_TURNS, record := Path(scratch) / "game.cakeref", [np.zeros((36, 64, 3), np.uint8)])
        with Session.open(record) as session:
            session.editor.do(EndedNow())
            verdict = session.verdict
    waits: list[float] = []
    rng = Random(0)
    for game in map(verdict.game_before, verdict.turns):
        hand = tuple(rng.sample(DECK, len(waits) % 5))
        began = time.perf_counter()
        find_hint(game.with_player(game.player(game.turn)._replace(cards=len(hand))), hand)
        waits.append(time.perf_counter() - began)
    median = statistics.median(waits)
    print(f"hints with 0 to 4 cards: first {waits[0]:.2f} s, median {median:.2f} s, most {max(waits):.2f} s")
    began = time.perf_counter()
    review(Wording.of(ENGLISH, verdict), lambda _: None, own_process=True)
    print(
        f"review of {len(verdict.turns)} turns of {len(verdict.players)} players: {time.perf_counter() - began:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.adviser", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", type=int, default=200, help="in each match")
    parser.add_argument("--processes", type=int, default=1, help="more than the real cores would weaken the adviser")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.processes) as pool:
        for part in (strength, chances):
            if part.__name__ in arguments.only:
                part(pool, arguments.games)
    if "times" in arguments.only:
        times()


if __name__ == "__main__":
    main()
