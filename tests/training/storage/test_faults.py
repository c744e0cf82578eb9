import errno
import itertools
import os
import pickle
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import contents, metrics, newest

from gonnect.errors import BadInput, Failure, NewerFormat
from gonnect.runs import Run
from gonnect.training import events, train
from gonnect.training.learning.learner import Learner
from gonnect.training.storage import shards
from gonnect.training.storage.checkpoints import Checkpoint
from gonnect.training.storage.writer import RunWriter

SCRIPTS = Path(__file__).resolve().parents[3] / "scripts" / "benchmarks"


def resumed(run, samples=800):
    """The notes that a resume gives."""
    heard = []
    assert train({"resume": run, "samples": samples}, [heard.append]).counters.samples >= samples
    return " ".join(event.text for event in heard if isinstance(event, events.Noted))


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    at = len(data) * 2 // 3
    if zipfile.is_zipfile(path):  # Some bytes between an archive's members mean nothing.
        with zipfile.ZipFile(path) as archive:
            member = max(archive.infolist(), key=lambda member: member.compress_size)
        at = member.header_offset + 30 + len(member.filename) + member.compress_size
    data[at] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [cut_short, flip_a_byte, Path.unlink])
@pytest.mark.parametrize("name", ["bot.onnx", "trainer.pt", "unfinished.npz"])
def test_a_damaged_newest_checkpoint_is_set_aside(run, name, damage):
    damaged = Run(run).checkpoints()[-1]
    damage(damaged / name)
    assert f"{damaged / name}" in resumed(run)
    assert [path.name.endswith(damaged.name) for path in (run / "damaged").iterdir()] == [True]
    samples = [line["samples"] for line in metrics(run)]
    assert samples == sorted(samples)


@pytest.mark.parametrize("damage", [cut_short, flip_a_byte, Path.unlink])
def test_a_damaged_shard_is_set_aside(run, damage):
    shard = run / "replay" / newest(run).state["shards"][-1]
    damage(shard)
    assert f"{shard} is missing or damaged" in resumed(run)


@settings(max_examples=60)
@given(
    st.sampled_from(["trainer.pt", "unfinished.npz"]),
    st.floats(0, 1, exclude_max=True),
    st.integers(1, 255),
)
def test_any_changed_byte_is_refused_or_harmless(finished_run, run, name, where, change):
    folder, sound = Run(run).checkpoints()[-1], newest(finished_run)
    data = bytearray((Run(finished_run).checkpoints()[-1] / name).read_bytes())
    original = bytes(data)
    data[int(where * len(data))] ^= change
    (folder / name).write_bytes(data)
    try:
        read = Checkpoint.read(folder)
    except BadInput:
        return
    finally:
        (folder / name).write_bytes(original)
    torch.testing.assert_close(read.state["learner"]["network"], sound.state["learner"]["network"])
    assert (read.unfinished.moves == sound.unfinished.moves).all()


def test_a_run_with_no_sound_checkpoint_is_left_as_it_is(run):
    for folder in Run(run).checkpoints():
        cut_short(folder / "trainer.pt")
    before = contents(run)
    with pytest.raises(BadInput, match="no checkpoint of this run is sound"):
        resumed(run)
    assert contents(run) == before


def test_a_shard_of_illegal_moves_never_reaches_a_kernel(run):
    path = next((run / "replay").iterdir())
    games = shards.read_shard(path, "gonnect")
    games.moves[3] = 30_000
    shards.write_shard(path, games)
    with pytest.raises(BadInput, match="does not hold games of gonnect"):
        shards.read_shard(path, "gonnect")


@pytest.mark.parametrize("failing", range(7))
def test_a_full_disk_at_any_write_stops_the_run_and_leaves_it_resumable(run, monkeypatch, failing):
    writes = itertools.count()

    def fsync(descriptor):
        if next(writes) >= failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(Failure, match=r"No space left on device.*resumes"):
            resumed(run, 2000)
    assert not list(run.rglob("*.partial"))
    assert "damaged" not in resumed(run)


def test_weights_that_diverge_are_not_saved(run, monkeypatch):
    before, step = (run / "bot.onnx").read_bytes(), Learner.step

    def poisoned(self, batch, budget_spent):
        step(self, batch._replace(value=batch.value * torch.nan))

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "step", poisoned)
        with pytest.raises(Failure, match="diverged"):
            resumed(run)
    assert all(t.isfinite().all() for t in newest(run).state["learner"]["network"].values())
    assert (run / "bot.onnx").read_bytes() == before


def test_a_second_trainer_is_refused(run):
    with RunWriter(Run(run), print).locked(), pytest.raises(BadInput, match="another trainer"):
        resumed(run)


def test_a_checkpoint_cannot_run_code(run, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    folder = Run(run).checkpoints()[-1]
    torch.save({"format_version": 1, "trap": Trap()}, folder / "trainer.pt", pickle_module=pickle)
    with pytest.raises(BadInput, match="damaged"):
        Checkpoint.read(folder)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("name", ["config.yaml", "trainer.pt", "shard"])
def test_a_file_from_a_newer_release_is_refused_by_name_and_kept(run, monkeypatch, name):
    if name == "config.yaml":
        path = run / name
        path.write_text(path.read_text().replace("format_version: 3", "format_version: 99"))
    elif name == "trainer.pt":
        path = Run(run).checkpoints()[-1] / name
        torch.save({"format_version": 99}, path)
    else:
        path = run / "replay" / newest(run).state["shards"][-1]
        games = shards.read_shard(path, "gonnect")
        with monkeypatch.context() as patch:
            patch.setattr(shards, "FORMAT_VERSION", 99)
            shards.write_shard(path, games)
    before = contents(run)
    with pytest.raises(NewerFormat, match=f"{path.name} has format version 99"):
        resumed(run)
    assert contents(run) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a process SIGTERM")
def test_sigterm_saves_and_says_how_to_go_on(run):
    command = [sys.executable, "-m", "gonnect", "train", f"resume={run}", "samples=null"]
    lines = len(metrics(run))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as trainer:
        while trainer.poll() is None and (run / "metrics.jsonl").read_text().count("\n") <= lines:
            time.sleep(0.1)
        trainer.send_signal(signal.SIGTERM)
        assert f"train resume={run}" in trainer.communicate()[0]
    assert trainer.returncode == 0
    assert newest(run).state["learner"]["samples"] == metrics(run)[-1]["samples"] > 640


@pytest.mark.skipif(os.name == "nt", reason="Windows has no flock")
def test_a_file_system_that_refuses_locks_costs_a_warning(run, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with RunWriter(Run(run), (warnings := []).append).locked():
        assert "no second trainer" in warnings[0]


@pytest.mark.slow
def test_a_run_resumes_after_each_kind_of_fault():
    printed = subprocess.check_output(
        [sys.executable, SCRIPTS / "faults.py", "--faults", "4"], text=True
    )
    assert "4 of 4 faults" in printed
