import shutil

import pytest
import torch
from tiny import contents, newest, plan_of

from gonnect import BadInput
from gonnect.runs import Run
from gonnect.training import events, load_config, train
from gonnect.training.storage.checkpoints import Checkpoint


def forked(source, path, **settings):
    heard = []
    train({"fork": source, "run_dir": path, **settings}, [heard.append])
    return " ".join(event.text for event in heard if isinstance(event, events.Noted))


def test_a_fork_has_the_sources_whole_state_and_leaves_it_alone(run, tmp_path):
    before = contents(run)
    notes = forked(run, tmp_path / "a")
    assert ("it is spent" in notes, "no longer whole" in notes) == (True, False)
    assert contents(run) == before
    source, fork = newest(run).state, newest(tmp_path / "a").state
    moments = [state["learner"]["optimizer"]["state"] for state in (source, fork)]
    torch.testing.assert_close(*moments, rtol=0, atol=0)
    assert fork["shards"] == source["shards"] != []
    assert all((tmp_path / "a" / "replay" / name).is_file() for name in fork["shards"])


def test_a_fork_goes_on_as_a_resume_does_unless_its_seed_differs(run, tmp_path):
    config = load_config(f"fork={run}", "samples=704")
    for seed in 1, 2:
        train(config.naming({"run_dir": str(tmp_path / str(seed)), "seed": seed}))
    train(config.naming({"run_dir": str(run), "fork": None}))
    checksums = [newest(path).bot.checksum for path in (run, tmp_path / "1", tmp_path / "2")]
    assert checksums[0] == checksums[1] != checksums[2]


def test_an_earlier_checkpoint_says_what_it_lacks_and_what_has_changed_since(run, tmp_path):
    earlier = Run(run).checkpoints()[-2]
    train({"resume": run, "optimizer.lr": 0.002})
    saved = Checkpoint.read(earlier)
    (run / "replay" / saved.state["shards"][-1]).unlink()
    before = contents(run)
    notes = forked(earlier.with_name(str(int(earlier.name))), tmp_path / "a", samples=0)
    assert ("no longer whole" in notes, "lr from 0.003 to 0.002" in notes) == (True, True)
    assert (newest(tmp_path / "a").bot.checksum, contents(run)) == (saved.bot.checksum, before)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("fork={run}/checkpoints/7", "keeps only: 0, "),
        ("fork={run}/bot.onnx", "init= starts from a bot"),
        ("fork={run} size=5", "size=4, which cannot change"),
        ("fork={run} init=builtin", "both give the first weights"),
        ("fork={run} run_dir={run}/inner", "inside the run"),
    ],
)
def test_a_fork_that_cannot_be_made_is_refused(finished_run, settings, cause):
    with pytest.raises(BadInput, match=cause):
        plan_of(*(word.format(run=finished_run) for word in settings.split()))


def test_a_fork_whose_copy_was_cut_short_is_made_again(run, tmp_path):
    forked(run, fork := tmp_path / "a", seed=2)
    shutil.rmtree(Run(fork).checkpoints()[-1])
    (fork / "bot.onnx").unlink()
    assert train({"resume": fork}).config.seed == 2
    assert newest(fork).bot.checksum == newest(run).bot.checksum
