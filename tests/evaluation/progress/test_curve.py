"""Simulated runs of known strength."""

import numpy as np
import pytest
from simulated_curves import simulate

from gonnect.evaluation.progress.curve import BUILTIN, Curve
from gonnect.runs import Run


@pytest.fixture
def curves(tmp_path_factory):
    return lambda elos, runs, **more: [
        simulate(elos, seed, tmp_path_factory.mktemp("run"), **more) for seed in range(runs)
    ]


@pytest.mark.parametrize("gain", [0, 600])
def test_the_interval_holds_the_truth_and_luck_does_not_add_up(curves, gain):
    elo, low, high = np.transpose([curve.elo() for curve in curves(np.linspace(0, gain, 12), 40)])
    assert np.mean((low <= gain) & (gain <= high)) >= 0.9
    assert abs(elo.mean() - gain) < 3 * elo.std() / 40**0.5


def test_a_shipped_bot_is_the_yardstick_once_it_is_within_reach(curves):
    (near,), (far,) = (curves(np.linspace(0, 600, 12), 1, builtin=elo) for elo in (700, 3000))
    assert (near.yardstick, far.yardstick) == (BUILTIN, "baseline")
    assert near.elo(BUILTIN).low < -100 < near.elo(BUILTIN).high
    assert far.elo().low < 600 < far.elo().high


def test_the_verdict_is_seldom_wrong(curves):
    gains = (150 * np.log2(np.arange(1, 5)), np.zeros(4))
    rising, flat = ([c.verdict for c in curves(elos, 10, last_games=432)] for elos in gains)
    assert min(rising.count("improving"), flat.count("levelling")) >= 9


def test_a_run_that_goes_back_or_changes_its_board_leaves_those_checkpoints_out(tmp_path):
    assert simulate(np.zeros(6), 0, tmp_path).rated[-1] == 6000
    curve = simulate(np.zeros(1), 0, tmp_path)
    assert curve.rated == Curve.read(Run(tmp_path)).rated == [1000]
    assert Curve([*curve.lines, curve.lines[0] | {"size": 4}]).elo() is None
