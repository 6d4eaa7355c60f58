import json
import os
import signal

import pytest

from cakeref.session import Keep
from tests.session.table import BLUE, RED, jumped, watch
from tests.web.phones import PATIENCE, Served


@pytest.fixture
def serve():
    running = []

    def serve(session, **options):
        running.append(Served(session, **options))
        return running[-1]

    yield serve
    for served in running:
        served.close()
        assert served.errors == []


@pytest.fixture
def fouled(serve):
    """Ada has jumped over two rooms, and Blue has moved."""
    return serve(watch(jumped(), keep=Keep.TEMPORARY, players=[RED, BLUE], names={RED: "Ada"}))


class Serving:
    def __init__(self, process):
        self.process = process
        self.links = json.loads(process.stdout.readline())
        self.camera, self.players = self.links["camera"], self.links["players"]

    def stop(self):
        """Presses Ctrl-C, and returns the result."""
        self.process.send_signal(signal.SIGINT)
        out, self.err = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0
        return json.loads(out)


@pytest.fixture
def serving(start):
    """Runs `cakeref serve --json` as a process of its own."""
    if os.name == "nt":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    processes = []

    def serving(*words, **variables):
        processes.append(start("serve", *words, "--json", "--host", "127.0.0.1", **variables))
        return Serving(processes[-1])

    yield serving
    for process in processes:
        process.kill()
        process.communicate()
