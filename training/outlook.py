"""What a run will be and what it should buy, before it starts: the figures of `gonnect plan`."""

import json
import math
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np

from gonnect.games import load_game
from gonnect.inference.bot_file import BotFile
from gonnect.players.locate import has_shipped_bot, locate_bot

from .machine import Machine
from .network.lineage import cost_of
from .plan.forecast import Forecast, forecast
from .plan.plan import Plan
from .plan.rates import Tower
from .plan.start import Start
from .replay.window import bytes_per_position
from .settings.resolving import start_of
from .sizing import BASE_BYTES, memory_of, size_run
from .stage import Stage
from .storage.saved import Saved

_BYTES_PER_WEIGHT = 13  # In a checkpoint: the bot's, the raw one and the optimizer's, in float32.
_SHARD_SHARE = 0.35  # Of the memory that its positions take.
_WORTH_INHERITING = 0.25  # Of a run's own work. That much more is worth about 30 Elo.


@dataclass(frozen=True)
class Outlook:
    plan: Plan
    machine: Machine
    start: Start
    ahead: Forecast

    @classmethod
    def of(cls, plan: Plan, saved: Saved | None, machine: Machine) -> "Outlook":
        stage, start = plan.stage, start_of(saved) if saved else Start()
        if start.work is None and stage.init:
            start = Start(work=cost_of(BotFile.read(locate_bot(stage.init, stage.game)))["work"])
        machine = machine.measured(stage.learner.precision, must_repeat=False)
        plan = plan.at(start.spent.seconds, start.spent.samples)
        return cls(plan, machine, start, forecast(plan, machine, start))

    @property
    def last(self) -> Stage:
        return self.plan.stages()[-1]

    def figures(self) -> dict[str, Any]:
        """Of the whole run, with its last network."""
        ahead, last, spent = self.ahead, self.last, self.start.spent
        return {
            "samples": spent.samples + ahead.samples,
            "games": spent.games + ahead.games,
            "blocks": last.model.get("blocks"),
            "channels": last.model.get("channels"),
            "games_in_play": 0
            if last.data
            else self.machine.cards * size_run(last, self.machine).in_play,
            "generations": round(ahead.generations, 1),
            "memory_bytes": self._memory(),
            "disk_bytes": self._disk(),
            "elo": self._elo(),
        }

    def lines(self) -> list[str]:
        figures, last = self.figures(), self.last
        games = "" if last.data else f" from {_about(figures['games'])} games"
        when = "in a day" if last.budget_spent(0, 0) is None else "in all"
        if last.minutes is None and last.samples is not None:
            when = f"in about {_about(self.ahead.seconds / 60)} more minute(s)"
        lines = [
            f"Forecast: {_about(figures['samples'])} samples{games} {when}; "
            f"{figures['memory_bytes'] / 1e9:.1f} GB of memory, "
            f"{_about(figures['disk_bytes'] / 1e9)} GB of disk."
        ]
        if (elo := figures["elo"]) is not None:
            is_beyond = self._age() > self._curve()[-1][0]
            lines.append(
                f"It should end near {elo:+d} Elo against builtin, at equal visits"
                + (", by extrapolation." if is_beyond else ".")
            )
        return lines + self._advice()

    def _positions(self) -> float:
        played = sum(spell.positions for spell in self.ahead.spells)
        return played + self.start.spent.samples / self.last.replay.reuse

    def _window(self) -> int:
        return self.last.replay.window_after(self._positions())

    def _memory(self) -> int:
        host, learner = memory_of(self.last, self.machine, self._window())
        return BASE_BYTES + sum(host.values()) + self.machine.on_cpu * sum(learner.values())

    def _disk(self) -> int:
        last, seconds = self.last, self.start.spent.seconds + self.ahead.seconds
        kept = self._positions() if last.replay.keep == "all" else self._window()
        replay = _SHARD_SHARE * kept * bytes_per_position(load_game(last.game, last.size))
        checkpoints = min(last.checkpoint.keep, 2 + seconds / max(last.checkpoint.min_seconds, 1))
        return round(replay + checkpoints * _BYTES_PER_WEIGHT * Tower.of(last.model).weights)

    def _curve(self) -> list[list[float]]:
        """Samples and Elo of finished runs by the plan, on this board."""
        curves = json.loads((files("gonnect.models") / "pretrained/curves.json").read_bytes())
        return [] if self.last.data else curves.get(self.last.game, {}).get(str(self.last.size), [])

    def _age(self) -> float:
        return self.start.spent.samples + self.ahead.samples

    def _elo(self) -> int | None:
        """Linear in the doublings, and beyond the curve by its nearest stretch."""
        if not (curve := self._curve()) or self.last.init or not self._age():
            return None
        doublings, elos = np.log2([samples for samples, _ in curve]), [elo for _, elo in curve]
        at = math.log2(self._age())
        upper = int(np.clip(np.searchsorted(doublings, at), 1, len(curve) - 1))
        slope = (elos[upper] - elos[upper - 1]) / (doublings[upper] - doublings[upper - 1])
        return int(round(elos[upper] + slope * (at - doublings[upper]), -1))

    def _advice(self) -> list[str]:
        """For a fresh start, or one from the shipped bot."""
        last = self.last
        is_choice = not (last.data or self.start.spent.samples) and last.init in (None, "builtin")
        if not (is_choice and self.ahead.work and has_shipped_bot(last.game)):
            return []
        ratio = cost_of(BotFile.read(locate_bot("builtin", last.game)))["work"] / self.ahead.work
        verdict = "init=builtin suits this budget better than a fresh start"
        if ratio < _WORTH_INHERITING:
            verdict = "A fresh start suits this budget as well as init=builtin"
        return [f"{verdict}: that bot has had {_about(ratio)} times this run's training."]


def _about(number: float) -> str:
    """To two figures."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"
