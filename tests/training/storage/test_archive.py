import json
import subprocess
import sys

import numpy as np
import pytest
from tiny import contents, newest, tiny_config

import gonnect
from gonnect.records import read_record
from gonnect.runs import Run
from gonnect.training import train
from gonnect.training.storage.shards import read_shard


def test_keep_all_keeps_every_game_though_the_window_is_small(tmp_path):
    brief = "replay.max_positions=100", "selfplay.round_batches=30", "replay.reuse=0.2"
    train(tiny_config(tmp_path, "replay.keep=all", "samples=128", *brief))
    assert len(Run(tmp_path).shards()) > 2 * len(newest(tmp_path).state["shards"])
    assert len([*gonnect.read_games(tmp_path)]) == newest(tmp_path).counters.games


def test_each_step_has_its_own_value_and_a_policy_on_its_legal_moves(finished_run):
    shard = read_shard(Run(finished_run).shards()[0], "gonnect")
    games = [g for g, _ in zip(gonnect.read_games(finished_run), shard.lengths, strict=False)]
    np.testing.assert_array_equal(np.concatenate([game.values for game in games]), shard.values)
    for game in games[-5:]:
        board = game.board.initial()
        np.testing.assert_allclose(game.policies.sum(1), game.has_policy, atol=1e-5)
        for step, policy in zip(game.board.steps, game.policies, strict=True):
            assert {board.game.move_names[m] for m in policy.nonzero()[0]} <= {*board.legal_steps()}
            board.step(step)


def test_the_command_writes_the_games_and_passes_over_a_damaged_shard(cli, run, tmp_path):
    first, damaged = Run(run).shards()[0], run / "replay" / "00000099.npz"
    damaged.write_bytes(first.read_bytes()[:99])
    before = contents(run)
    status, out, err = cli("games", run, "--sgf", tmp_path / "out", "--json")
    with pytest.warns(UserWarning, match=damaged.name):
        games = [*gonnect.read_games(run)]
    assert (status, damaged.name in err, contents(run)) == (0, True, before)
    assert (json.loads(out)["games"], json.loads(out)["passed_over"]) == (len(games), 1)
    record, step = read_record(tmp_path / "out" / "game-00001.sgf"), games[0].has_policy.argmax()
    best = record.board.game.move_names[games[0].policies[step].argmax()]
    assert record.board.moves == games[0].board.moves
    assert record.comments[step + 1].startswith(
        f"value {games[0].values[step]:+.2f}; policy {best}"
    )


def test_a_folder_that_is_no_run_is_refused_at_once(tmp_path):
    with pytest.raises(gonnect.BadInput, match="no run"):
        gonnect.read_games(tmp_path)


def test_reading_and_matching_load_no_torch():
    code = "import gonnect as g, sys; g.read_games, g.match, g.pettingzoo; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert ("numba" in loaded, "torch" in loaded) == (True, False)
