"""What eight players' pages cost the referee, and how soon they hear of a change. Use an idle machine:

    python -m benchmarks.phones [--video FILE] [--rounds 3]

The referee reads a video as fast as it can, so it has no idle time to hide the pages' cost in, and the game changes
about ten times as often as at a table. The pages are plain clients in another process, in two languages and four
colours. They fetch each ruling's pictures, as a browser would.
"""

import argparse
import asyncio
import json
import multiprocessing
import re
import statistics
import sys
import threading
import time
from dataclasses import replace
from html import unescape
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import aiohttp

from cakeref.i18n import ENGLISH, LANGUAGES
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Colour
from cakeref.session import Keep, Session, Snapshot
from cakeref.session.live_loop import LiveLoop, LoopCallbacks, SourceStatus
from cakeref.sources import PhoneFeed, open_source
from cakeref.web.addresses import LOOPBACK
from cakeref.web.server import PhoneServer
from cakeref.web.shared_game import SharedGame

VIDEO = Path(__file__).parent.parent / "samples" / "evening.mp4"
PAGES = tuple(product(LANGUAGES, Colour))
MOST_COST, LONGEST_WAIT = 0.1, 1.0
Arrivals = list[tuple[str, float]]  # when a page had a ruling with its pictures


async def follow(link: str, language: str, colour: Colour) -> Arrivals:
    arrivals: dict[str, float] = {}
    fetched: set[str] = set()
    async with (
        aiohttp.ClientSession(link, headers={"Accept-Language": language}, read_bufsize=2**20) as client,
        client.get("events", params={"choice": json.dumps({"colour": colour})}) as events,
    ):
        async for line in events.content:
            state = json.loads(line[5:]) if line.startswith(b"data: {") else {}
            for picture in {*re.findall(r'src="(.*?)"', state.get("pictures", ""))} - fetched:
                fetched.add(picture)
                await (await client.get(unescape(picture))).read()
            for ruling in state.get("unanswered", ()):
                arrivals.setdefault(ruling, time.time())
    return [*arrivals.items()]


def open_pages(link: str) -> Arrivals:
    async def all_pages() -> list[Arrivals]:
        return await asyncio.gather(*(follow(link, *page) for page in PAGES))

    return [arrival for page in asyncio.run(all_pages()) for arrival in page]


def referee(video: Path, with_pages: bool) -> tuple[float, list[float]]:
    """The seconds that the video took, and those that each ruling took to reach each page."""
    source, finished, ruled = open_source(video), threading.Event(), dict[str, float]()
    session = Session.new(source, keep=Keep.TEMPORARY)
    game: SharedGame

    def take_snapshot(snapshot: Snapshot) -> None:
        nonlocal game
        for ruling in snapshot.verdict.open_rulings:
            ruled.setdefault(ruling.id, time.time())
        server.show(game := replace(game, view_state=replace(game.view_state, snapshot=snapshot)))

    def take_status(status: SourceStatus) -> None:
        nonlocal game
        server.show(game := replace(game, source_status=status))
        if status.finished:
            finished.set()

    loop = LiveLoop(session, source, LoopCallbacks(take_snapshot, take_status, print, lambda: None))
    game = SharedGame(loop, ViewState(ENGLISH, session.snapshot(), watching=True), SourceStatus())
    with multiprocessing.get_context("spawn").Pool(1) as pool, PhoneServer(LOOPBACK, PhoneFeed(), print) as server:
        pool.apply(time.time)  # so that its start-up is over
        server.show(game)
        pages = pool.apply_async(open_pages, (server.links.players,)) if with_pages else None
        while pages and server.visitors.players < len(PAGES):
            time.sleep(0.1)
        started = time.perf_counter()
        loop.start()
        finished.wait()
        seconds = time.perf_counter() - started
        time.sleep(2 * LONGEST_WAIT)
        server.new_codes()
        arrivals = pages.get() if pages else []
    loop.stop()
    return seconds, [arrived - ruled[ruling] for ruling, arrived in arrivals]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--video", type=Path, default=VIDEO)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, patch("cakeref.web.certificate.data_folder", lambda: Path(folder)):
        referee(arguments.video, True)  # loads the networks and the templates
        rounds = [[referee(arguments.video, pages) for pages in (False, True)] for _ in range(arguments.rounds)]
    alone, watched = (statistics.median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True))
    waits, cost = [wait for _, (_, waited) in rounds for wait in waited], 1 - alone / watched
    print(f"the video takes {alone:.2f} s with no page, and {watched:.2f} s with {len(PAGES)}")
    print(f"frames a second lost: {cost:.1%} (at most {MOST_COST:.0%})")
    print(f"longest wait for a ruling with its pictures: {max(waits, default=0):.2f} s (at most {LONGEST_WAIT} s)")
    return int(cost > MOST_COST or max(waits, default=0) > LONGEST_WAIT)


if __name__ == "__main__":
    sys.exit(main())
