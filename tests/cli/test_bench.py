import json

import pytest
import torch
from tiny import TINY, contents, stage_of

from gonnect.training.benchmark import advice

RATES = "env_steps", "search_sims", "net_evals", "selfplay_sims", "train_samples"


def test_json_has_every_rate_and_nothing_is_written(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = cli("bench", *TINY, "--json", "threads=2", "--seconds", 0.01)
    figures = json.loads(out)
    assert (status, figures["threads"], contents(tmp_path)) == (0, 2, {})
    assert all(figures[f"{rate}_per_s"] > 0 for rate in RATES)


@pytest.mark.parametrize(
    ("slow", "limit"),
    [
        ("feed_sims_per_s", "search"),
        ("net_evals_per_s", "network"),
        ("train_samples_per_s", "learner"),
    ],
)
def test_the_slowest_part_is_named(slow, limit):
    rates = dict.fromkeys(["feed_sims_per_s", "net_evals_per_s", "train_samples_per_s"], 1e6)
    assert advice(rates | {slow: 100}, stage_of(), torch.device("cpu"))[0] == limit


def test_a_misspelt_key_is_bad_input(cli):
    status, _, err = cli("bench", "sise=9")
    assert (status, "did you mean size" in err) == (2, True)
