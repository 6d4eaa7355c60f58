import json
from typing import NamedTuple

import cv2
import numpy as np
import pytest

from cakeref.cli.main import main
from tests.session.table import jumped, recorded


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cakeref(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        with pytest.raises(SystemExit) as exit:
            main([str(word) for word in words])
        return Ran(exit.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def record(tmp_path):
    """One turn with a foul, and the first move of the next."""
    recorded(tmp_path / "game.cakeref", jumped())
    return tmp_path / "game.cakeref"


@pytest.fixture
def bare_table(tmp_path):
    cv2.imwrite(str(tmp_path / "bare.png"), np.full((360, 640, 3), (60, 100, 140), np.uint8))
    return tmp_path / "bare.png"
