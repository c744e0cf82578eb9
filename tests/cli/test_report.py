import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simulated_curves import simulate
from tiny import RELEASED_RUN, contents

KEYS = {"size", "player", "against", "elo", "elo_low", "elo_high", "elo_per_doubling", "verdict"}


@pytest.fixture
def rated(tmp_path):
    (run := tmp_path / "<b>&").mkdir()
    simulate(300 * np.log2(np.arange(1, 7)), 0, run, builtin=900)
    lines = [
        {"seconds": n, "samples": 1000 * n, "games/size": 3 + n // 4, "loss/policy": 1 / n}
        for n in range(1, 7)
    ]
    (run / "metrics.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return run


def test_a_report_places_the_newest_checkpoint_and_changes_nothing(cli, rated, tmp_path):
    before = contents(rated)
    status, out, _ = cli("report", rated, "--json", "--html", tmp_path / "page.html")
    found, page = json.loads(out), (tmp_path / "page.html").read_text()
    assert (status, found["against"], found["verdict"]) == (0, "builtin", "improving")
    assert found["elo_low"] < 300 * np.log2(6) - 900 < found["elo_high"]
    assert found["elo_per_doubling_low"] < 300 < found["elo_per_doubling_high"]
    assert (found["player"].endswith("0000006000@4"), contents(rated)) == (True, before)
    assert all(part in page for part in ("<svg", "size 4", "&lt;b&gt;&amp;")) and "<b>" not in page
    assert cli("report", rated, "--html", tmp_path / "page.html")[0] == 0


@pytest.mark.parametrize("is_old", [True, False])
def test_a_run_without_evaluation_matches_gets_what_is_known(cli, finished_run, tmp_path, is_old):
    run = RELEASED_RUN if is_old else finished_run
    found = json.loads(cli("report", run, "--json", "--html", tmp_path / "page.html")[1])
    known = {key: found[key] for key in KEYS if found[key] is not None}
    assert known == {"size": 4, "verdict": "unknown"}
    assert (found["limit"] is None, "gonnect rate" in cli("report", run)[1]) == (is_old, True)


@pytest.mark.parametrize(
    ("busy", "network", "card", "limit", "setting"),
    [
        (0.5, 0.4, False, "cores", "threads"),
        (0.95, 0.4, True, "learner", "replay.reuse"),
        (0.3, 0.6, True, "card", "model.channels"),
        (0.3, 0.1, True, "cores", "threads"),
    ],
)
def test_the_limit_comes_with_a_setting(cli, tmp_path, busy, network, card, limit, setting):
    line = {"seconds": 1, "samples": 1, "speed/learner_busy": busy, "time/network": network}
    line |= {"time/search": 0.3} | ({"gpu/memory_gb": 1} if card else {})
    (tmp_path / "metrics.jsonl").write_text(json.dumps(line))
    assert json.loads(cli("report", tmp_path, "--json")[1])["limit"] == limit
    assert setting in cli("report", tmp_path)[1]


def test_a_run_that_has_learned_its_data_is_not_told_to_go_on(cli, rated):
    (rated / "metrics.jsonl").write_text('{"seconds": 1, "samples": 1, "replay/exhausted": 1}')
    assert json.loads(cli("report", rated, "--json")[1])["verdict"] == "levelling"


@settings(max_examples=60)
@given(data=st.data())
def test_a_damaged_run_gets_a_report(cli, rated, data):
    run = shutil.copytree(rated, rated.with_name("damaged"), dirs_exist_ok=True)
    junk = st.sampled_from([None, [], {}, "x", -1, 0, 1e999, True, [2], 10**400])
    for name in "evaluation.jsonl", "metrics.jsonl":
        lines = [json.loads(line) for line in (run / name).read_text().split("\n") if line]
        for _ in range(3):
            line = data.draw(st.sampled_from(lines[-3:]) | st.sampled_from(lines))
            line[data.draw(st.sampled_from(sorted(line)))] = data.draw(junk)
        text = "\r\n".join(map(json.dumps, lines[data.draw(st.integers(0, 5)) :])).encode()
        (run / name).write_bytes(text[: -data.draw(st.integers(1, 40))] + b"\xff\0")
    (run / "config.yaml").write_text("size: [")
    assert cli("report", run)[0] == 0
    assert json.loads(cli("report", run, "--json")[1], parse_constant=pytest.fail).keys() > KEYS


def test_what_is_no_run_or_no_report_is_refused(cli, rated, tmp_path):
    (page := tmp_path / "mine.html").write_text("<p>Mine")
    assert cli("report", tmp_path)[::2] == (2, f"gonnect: there is no run at {tmp_path}\n")
    assert (cli("report", rated, "--html", page)[0], page.read_text()) == (2, "<p>Mine")
