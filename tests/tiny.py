"""A run that takes about a second, and ways to look inside one."""

import json
from pathlib import Path

import pytest

from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import locate_bot
from gonnect.runs import Run
from gonnect.training import load_config
from gonnect.training.network.devices import choose_device
from gonnect.training.sizing import size_run
from gonnect.training.state import TrainingState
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


def tiny_config(path, *overrides):
    return load_config(*TINY, f"run_dir={path}", *overrides)


def sized(config):
    return size_run(config, choose_device(config.device))


def new_state(config):
    state = TrainingState(config, sized(config))
    if config.init:
        state.inherit(BotFile.read(locate_bot(config.init)))
    return state


def restored(path, *overrides):
    state, run = new_state(load_config(f"resume={path}", *overrides)), RunWriter(path, pytest.fail)
    state.restore(run.newest_checkpoint(), run)
    return state


def newest(run):
    return Checkpoint.read(Run(run).checkpoints()[-1])


def metrics(run):
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
