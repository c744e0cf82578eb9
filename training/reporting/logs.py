"""The listeners that write to a run's folder."""

import json
import math
from dataclasses import asdict

from gonnect.evaluation.pictures.boards import board_figure
from gonnect.evaluation.pictures.progress import progress_figure
from gonnect.evaluation.pictures.saving import as_pixels
from gonnect.evaluation.progress.report import Report
from gonnect.files import write_atomically
from gonnect.files.text import decoded
from gonnect.files.yaml_files import flattened
from gonnect.runs import Run
from gonnect.system.tensorboard import keep_tensorflow_out

from .. import events

_HPARAM_METRICS = ("strength/elo", "strength/elo_vs_builtin", "loss/total")
# TensorBoard opens the group that sorts first, so these are written again in one that does.
_MAIN = {
    "strength/elo_vs_builtin": "1 Elo vs builtin",
    "strength/elo": "2 Elo",
    "games/size": "3 board size",
    "loss/policy": "4 policy loss",
    "loss/value": "5 value loss",
    "learner/weights": "6 weights",
    "speed/samples_per_s": "7 samples a second",
    "speed/simulations_per_s": "7 sims a second",
    "gpu/utilization": "8 card use, %",
    "gpu/memory_gb": "8 card memory, GB",
}


class MetricsFile:
    def __init__(self, run: Run, resumed_at: events.Counters) -> None:
        """Lines from after the resumed checkpoint are dropped, or curves would double back."""
        path = self._path = run.metrics
        if path.exists():
            lines = decoded(path.read_bytes()).splitlines()
            kept = (line + "\n" for line in lines if _seconds(line) <= round(resumed_at.seconds, 3))
            write_atomically(path, "".join(kept).encode())
        path.touch()

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.Measured):
            line = asdict(event.counters) | {"seconds": round(event.counters.seconds, 3)}
            line |= {k: round(v, 6) for k, v in event.scalars.items() if math.isfinite(v)}
            # A cloud drive may never sync a file that is held open.
            with self._path.open("a", encoding="utf-8", newline="\n") as file:
                print(json.dumps(line), file=file)


def _seconds(line: str) -> float:
    try:
        return float(json.loads(line)["seconds"])
    except (ValueError, KeyError, TypeError):
        return math.inf


class TensorBoard:
    """Steps are samples."""

    def __init__(self, run: Run, resumed_at: events.Counters) -> None:
        keep_tensorflow_out()
        from torch.utils.tensorboard import SummaryWriter

        self._run = run
        self._writer = SummaryWriter(
            run.tensorboard, purge_step=resumed_at.samples + 1, flush_secs=10
        )

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Started(config=config):
                from torch.utils.tensorboard.summary import hparams

                settings = {
                    key: value if isinstance(value, int | float) else str(value)
                    for key, value in flattened(
                        asdict(config) | {"logger": {}}
                    )  # It may hold a key.
                }
                # `add_hparams` would put them in a run of their own, apart from the curves.
                assert self._writer.file_writer is not None
                for summary in hparams(settings, dict.fromkeys(_HPARAM_METRICS, 0))[:2]:
                    self._writer.file_writer.add_summary(summary)
            case events.Measured(counters, scalars):
                for name, value in scalars.items():
                    self._writer.add_scalar(name, value, counters.samples)
                    if name in _MAIN:
                        self._writer.add_scalar(f"0 main/{_MAIN[name]}", value, counters.samples)
            case events.Illustrated(counters, opening, game):
                priors = {candidate.move: candidate.prior for candidate in opening.candidates}
                figures = {
                    "opening_policy": board_figure(game.initial(), priors),
                    "sample_game": board_figure(game),
                }
                if curves := progress_figure(Report.read(self._run.path)):
                    figures["0 main/9 changes marked"] = curves
                for name, figure in figures.items():
                    self._writer.add_image(
                        name, as_pixels(figure), counters.samples, dataformats="HWC"
                    )

    def close(self) -> None:
        self._writer.close()
