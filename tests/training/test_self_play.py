import numpy as np
import pytest

from cakeref.adviser.evaluation import Network, shipped_network
from cakeref.adviser.features import Features
from cakeref.rules import Colour, Game
from cakeref_training.self_play import Fit, fit, gradients, play


def test_the_gradients_are_those_of_the_loss():
    batch, _ = play(shipped_network(), 0)
    batch = batch._replace(targets=np.eye(batch.targets.shape[1])[batch.targets.argmax(1)])
    rng, features = np.random.default_rng(0), Features(batch.rooms.astype(float), batch.players.astype(float))
    weights = [one + rng.normal(0, 0.05, one.shape) for one in Fit.new(rng).weights]
    for number, slope in enumerate(gradients(Network(weights), batch)):
        step = rng.normal(0, 1e-7, slope.shape)
        nudged = ([one + sign * step if at == number else one for at, one in enumerate(weights)] for sign in (1, -1))
        up, down = (-(batch.targets * np.log(Network(one).layers(features)[-1])).sum(1).mean() for one in nudged)
        assert (up - down) / 2 == pytest.approx((slope * step).sum(), rel=0.01)


def test_a_stopped_fit_goes_on_and_writes_weights_that_load(tmp_path):
    paths = tmp_path / "work" / "adviser.pickle", tmp_path / "adviser.npz"
    assert len(list(fit(*paths, rounds=1, games=1))) == 1
    assert [line[:12] for line in fit(*paths, rounds=2, games=1)] == ["round 2 of 2"]
    with paths[1].open("rb") as file:
        (chances,) = Network.load(file).chances([Game.start(list(Colour))])
    assert len(chances) == 4 and sum(chances) == pytest.approx(1)
