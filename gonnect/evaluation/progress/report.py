"""What a run's files say of its strength, of whether to go on, and of what limits its speed."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.progress.curve import BASELINE, IMPROVING, LEVELLING, Curve
from gonnect.files import home_expanded, json_objects
from gonnect.files.yaml_files import read_yaml
from gonnect.runs import Run

Metrics = list[dict[str, float]]
_BUSY = 0.85  # Of the time. A learner that works for longer keeps self-play waiting.
_VERDICTS = {
    IMPROVING: "Improving: more training should pay.",
    LEVELLING: "Levelling off: twice the training would gain little. "
    "Try a lower optimizer.lr, more search.visits or a larger model.",
}


@dataclass(frozen=True)
class Report:
    run: Run
    curve: Curve
    metrics: Metrics
    game: str | None
    size: int | None
    faults: list[str]
    """Why a file could not be read."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """It only reads, so the run may be training."""
        run, faults = Run(home_expanded(path)), []
        if not any(part.exists() for part in (run.config, run.metrics, run.checkpoint_folder)):
            raise BadInput(f"there is no run at {path}")

        def known(read: Any, default: Any) -> Any:
            try:
                return read(run)
            except (BadInput, OSError) as error:
                faults.append(str(error))
                return default

        curve, metrics = known(Curve.read, Curve([])), known(_metrics, [])
        board = curve.conditions or known(lambda run: read_yaml(run.config), {})
        game, size = board.get("game"), board.get("size")
        game, size = game if isinstance(game, str) else None, size if type(size) is int else None
        return cls(run, curve, metrics, game, size, faults)

    @property
    def title(self) -> str:
        parts = [f"{self.game} of size {self.size}"] if self.game and self.size else []
        if self.metrics:
            last = self.metrics[-1]
            parts.append(f"after {timedelta(seconds=round(last['seconds']))}")
            parts.append(f"{last.get('games', 0):,.0f} games and {last['samples']:,.0f} samples")
        return f"{self.run.path}: {', '.join(parts) or 'nothing is recorded yet'}"

    @property
    def player(self) -> str | None:
        """The spec of the newest checkpoint that has played."""
        if not (rated := self.curve.rated):
            return None
        return f"{self.run.checkpoint(rated[-1])}@{self.curve.conditions['visits']}"

    @property
    def verdict(self) -> tuple[str, str]:
        """`improving`, `levelling` or `unknown`, and what follows from it."""
        if self.metrics and self.metrics[-1].get("replay/exhausted"):
            return LEVELLING, "Level: it has learned its data, so only more games would help."
        doubt = "the games so far cannot tell" if self.curve.gain else "too little has been rated"
        return self.curve.verdict, _VERDICTS.get(self.curve.verdict, f"Unknown: {doubt}.")

    @property
    def limit(self) -> tuple[str | None, str]:
        """`card`, `cores` or `learner`, and what would help."""
        timed = [line for line in self.metrics if "speed/learner_busy" in line][-5:]
        if not timed:
            return None, "What limits it is not recorded. `gonnect bench` can tell."
        busy, search, network = (
            float(np.mean([line.get(key, 0) for line in timed]))
            for key in ("speed/learner_busy", "time/search", "time/network")
        )
        if not search:
            return (
                "learner",
                "The learner limits it. A larger learner.batch or a smaller model is faster.",
            )
        if busy > _BUSY:
            return "learner", (
                "The learner limits it, and self-play waits. "
                "A lower replay.reuse gives more games, and more search.visits cost nothing."
            )
        if "gpu/memory_gb" not in timed[-1]:
            return "cores", "The cores limit it. More threads, or device=cuda, would speed it up."
        if network > search:
            return "card", (
                "The card limits it, and the search waits for the network. "
                "Fewer model.channels or search.visits give more games."
            )
        return "cores", (
            "The cores limit it, and the card waits for the search. "
            "More threads would speed it up, and more model.channels cost little."
        )

    @property
    def changes(self) -> list[tuple[float, str]]:
        """The samples at which the board or the network became another, and a label for each."""
        found = []
        for key, label in ("games/size", "size {:.0f}"), ("learner/weights", "{:,.0f} weights"):
            lines = pairwise(line for line in self.metrics if key in line)
            found += [(a["samples"], label.format(b[key])) for a, b in lines if a[key] != b[key]]
        return found

    def figures(self) -> dict[str, Any]:
        """For JSON. What is not known is None."""
        curve, none = self.curve, dict.fromkeys(("elo", "elo_low", "elo_high"))
        elo, gain = curve.elo(curve.yardstick), curve.gain
        doubling = gain.figures(1) if gain else none
        return {
            **{"game": self.game, "size": self.size, "player": self.player},
            "against": curve.specs[curve.yardstick] if elo else None,
            **(elo.figures(1) if elo else none),
            **{key.replace("elo", "elo_per_doubling"): value for key, value in doubling.items()},
            **{"verdict": self.verdict[0], "limit": self.limit[0], "faults": self.faults},
        }

    def findings(self) -> dict[str, str]:
        """In words, under their headings."""
        found = {"Strength": self._strength()}
        if gain := self.curve.gain:
            found["Gain"] = f"{gain} from the last doubling of the samples."
        found["Verdict"] = self.verdict[1]
        rates = [
            line["speed/samples_per_s"] for line in self.metrics if "speed/samples_per_s" in line
        ]
        found["Speed"] = (
            f"{np.mean(rates[-5:]):,.0f} samples a second. " if rates else ""
        ) + self.limit[1]
        return found | ({"Damage": "; ".join(self.faults)} if self.faults else {})

    def _strength(self) -> str:
        curve = self.curve
        roles = dict.fromkeys([curve.yardstick, BASELINE, *curve.specs])
        leads = [f"{elo} against {curve.specs[role]}" for role in roles if (elo := curve.elo(role))]
        if not leads:
            return "No evaluation matches are stored. `gonnect rate` can rate its checkpoints."
        return (
            f"{', and '.join(leads)}. That is {self.player}, "
            f"by a fit of {curve.games:,} games from even openings."
        )


def _metrics(run: Run) -> Metrics:
    text = run.metrics.read_text("utf-8-sig", "replace") if run.metrics.exists() else ""
    lines = (
        {key: n for key, n in line.items() if isinstance(n, int | float) and abs(n) < 1e13}
        for line in json_objects(text)
    )
    return [line for line in lines if {"seconds", "samples"} <= line.keys()]
