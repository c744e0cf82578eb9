"""A run that takes about a second, and ways to look inside one."""

import json
from pathlib import Path

import pytest

from gonnect.runs import Run
from gonnect.training import events, load_config, train
from gonnect.training.launch import prepared
from gonnect.training.machine import Machine
from gonnect.training.settings.resolving import plan_for
from gonnect.training.sizing import size_run
from gonnect.training.storage.checkpoints import Checkpoint
from gonnect.training.storage.writer import RunWriter

RELEASED_RUN = Path(__file__).parent / "stored" / "v1" / "run"
MODEL = ["model.blocks=1", "model.channels=16", "model.pool_every=1", "model.head_channels=8"]
SPEED = [
    "device=cpu",
    "size=4",
    "threads=1",
    "minutes=null",
    "samples=640",
    "curriculum=[]",
    "search.visits=6",
    "selfplay.backend=int8",
    "selfplay.batch=32",
    "selfplay.random_start_share=0.3",
    "selfplay.round_batches=60",
    "replay.min_positions=100",
    "learner.batch=32",
    "optimizer.lr=0.003",
    "learner.warmup_samples=200",
    "checkpoint.max_seconds=0",
    "evaluation.time_share=0",
    "evaluation.final_games=0",
]
TINY = SPEED + MODEL
LEARNING = [
    *("samples=14000", "search.visits=12", "selfplay.round_batches=150"),
    *("optimizer.lr=0.01", "learner.batch=64"),
]
"""With these, five seconds teach a bare policy to win most games against an untrained one."""


def tiny_config(path, *overrides):
    return load_config(*TINY, f"run_dir={path}", *overrides)


def plan_of(*overrides):
    """From now on, if they name a run."""
    plan, saved = plan_for(load_config(*overrides))
    return plan.at(saved.counters.seconds, saved.counters.samples) if saved else plan


def stage_of(*overrides):
    return plan_of(*overrides).stage


def tiny_stage(*overrides):
    return stage_of(*TINY, *overrides)


def sized(stage):
    return size_run(stage, Machine.here(stage.device, stage.threads))


def new_state(request, note=lambda text: None):
    """As a run has it just before its first round."""
    plan, saved = plan_for(request)
    state = prepared(plan, saved, Machine.here(plan.stage.device, plan.stage.threads), note)
    if saved:
        state.restore(saved.checkpoint, RunWriter(saved.run, pytest.fail))
    return state


def restored(path, *overrides):
    return new_state(load_config(f"resume={path}", *overrides))


def notes_of(config):
    heard = []
    train(config, [heard.append])
    return [event.text for event in heard if isinstance(event, events.Noted)]


def edit(run, old, new):
    path = run / "config.yaml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def history(run):
    path = run / "changes.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def newest(run):
    return Checkpoint.read(Run(run).checkpoints()[-1])


def metrics(run):
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
