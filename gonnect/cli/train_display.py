"""The terminal's view of a run: a live bar, or plain lines where there is no terminal."""

import math
import os
import shlex
import shutil
import subprocess
import sys
import time
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from gonnect.cli.display import PLAIN_LINE_SECONDS
from gonnect.cli.report import as_text
from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.progress.report import Report
from gonnect.files.yaml_files import is_within
from gonnect.games import load_game
from gonnect.models.abilities import OWN_TARGETS, TARGET
from gonnect.training import events
from gonnect.training.settings.overrides import quoted
from gonnect.training.stage import Stage

_SHOWN = {
    "loss/policy": "policy loss {:.2f}",
    "unseen/value_accuracy": "value accuracy {:.0%}",
    "games/length": "length {:.0f}",
    "speed/simulations_per_s": "{:,.0f} sims/s",
}


class TrainDisplay:
    def __init__(self, argv: list[str]) -> None:
        self._argv = argv
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._scalars: dict[str, float] = {}
        self._config: Stage | None = None
        self._first: events.Progressed | None = None
        self._status = self._strength = ""
        self._now = self._rated_at = 0.0
        self._printed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._live.stop()

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Started(path, config, counters, summary, plan):
                self._config = config
                self._console.print(f"{'Resuming' if counters.seconds else 'Training'} {summary}.")
                for line in plan:
                    self._console.print(f"  {line}")
                self._console.print(
                    f"Ctrl-C saves and stops. To go on: {self._resume(path, config)}"
                )
                if self._console.is_terminal:
                    self._live.start()
            case events.Noted(text):
                self._console.print(text, style="yellow")
            case events.Progressed():
                self._status = self._describe(event)
                bar = ProgressBar(
                    1.0 if event.done is not None else None, event.done or 0, width=60
                )
                self._live.update(
                    Group(bar, Text(""), Text(self._status), Text(self._figures())), refresh=True
                )
            case events.Measured(counters, scalars):
                self._scalars |= scalars
                self._now = counters.seconds
                if "strength/elo" in scalars:
                    self._strength, self._rated_at = self._strength_in(scalars), counters.seconds
                self._print_plainly(f"{self._status}; {self._figures()}")
            case events.Evaluating(label, games, total):
                text = f"{label}: {games}{f' of {total}' if total else ''} games"
                self._live.update(Text(text), refresh=True)
                if time.monotonic() - self._printed_at >= PLAIN_LINE_SECONDS:
                    self._print_plainly(text)
            case events.Ended():
                self._live.stop()
                print(self._farewell(event), flush=True)

    def _figures(self) -> str:
        shown = (form.format(self._scalars[k]) for k, form in _SHOWN.items() if k in self._scalars)
        age = self._now - self._rated_at if self._strength else 0
        return ", ".join(shown) + self._strength + (f" ({_clock(age)} ago)" if age >= 1 else "")

    def _strength_in(self, scalars: dict[str, float]) -> str:
        assert self._config
        key, against = "strength/elo_vs_builtin", "builtin"
        if key not in scalars:
            key, against = "strength/elo", self._config.evaluation.baseline
        ends = scalars.get(f"{key}_low", -math.inf), scalars.get(f"{key}_high", math.inf)
        return f"; {Estimate(scalars[key], *ends)} against {against}"

    def _print_plainly(self, text: str) -> None:
        self._printed_at = time.monotonic()
        if not self._console.is_terminal:
            self._console.print(text)

    def _describe(self, now: events.Progressed) -> str:
        self._first = first = self._first or now
        text, gained = _clock(now.counters.seconds), (now.done or 0) - (first.done or 0)
        if now.done is not None and gained > 0:
            pace = (now.counters.seconds - first.counters.seconds) / gained
            text += f", {_clock(max(0, 1 - now.done) * pace)} left"
        assert self._config
        text += f", on {load_game(self._config.game, now.size).size_name}"
        return f"{text}: {now.counters.games:,} games, {now.counters.samples:,} samples"

    def _resume(self, path: Path, config: Stage, *more: str) -> str:
        """It names again what a run does not store."""
        is_ours = all(part.get(TARGET) in OWN_TARGETS for part in (config.model, config.optimizer))
        again = [] if is_ours and not config.logger else _plugin_arguments(self._argv)
        if config.cluster.address:
            again.insert(0, f"cluster.address={quoted(config.cluster.address)}")
        return command("train", f"resume={quoted(str(path))}", *more, *again)

    def _farewell(self, ended: events.Ended) -> str:
        config, counters, path = ended.config, ended.counters, ended.path
        lines = [
            f"{'Finished' if ended.is_finished else 'Stopped and saved'} after "
            f"{_clock(counters.seconds)}: {counters.games:,} games, {counters.samples:,} samples."
        ]
        if match := ended.final_match:
            lines.append(
                f"At {config.evaluation.final_visits} visits the bot scored {match.score:.0%} "
                f"against {config.evaluation.final_baseline}, from even openings: "
                f"{match.tally}, {match.elo}."
            )
        if config.evaluation.time_share:
            lines.append(as_text(Report.read(path)))
        if ended.is_finished and not ended.is_exhausted:
            more = [f"minutes={max(2 * config.minutes, 1):g}"] if config.minutes is not None else []
            more += (
                [f"samples={2 * config.samples or 'null'}"] if config.samples is not None else []
            )
            lines.append(f"To extend the run: {self._resume(path, config, *more)}")
        elif not ended.is_finished:
            lines.append(f"To go on: {self._resume(path, config)}")
        lines.append(f"To play the bot: {command('play', str(path), '--size', str(config.size))}")
        return "\n".join(lines)


def command(*arguments: str) -> str:
    """A command that runs as pasted, even where its environment is not activated."""
    script = shutil.which("gonnect", path=str(Path(sys.executable).parent))
    if script is None:
        words = [sys.executable, "-m", "gonnect"]
    elif (found := shutil.which("gonnect")) and Path(found) == Path(script):
        words = ["gonnect"]
    else:
        is_near = Path(script).is_relative_to(Path.cwd())
        words = [os.path.relpath(script) if is_near else script]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*words, *arguments])


def _plugin_arguments(argv: list[str]) -> list[str]:
    """Those that name outside code, for a resume to name again. Hydra wants its flags last."""
    flags = "--config-dir", "-cd", "--config-name", "-cn", "--config-path", "-cp"
    sections = "logger", "model", "optimizer", "schedule.optimizer"
    named = [
        (word.partition("=")[0].lstrip("+"), word, before) for before, word in pairwise(["", *argv])
    ]
    overrides = [word for key, word, _ in named if is_within(key, sections)]
    return overrides + [word for key, word, before in named if key in flags or before in flags]


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
