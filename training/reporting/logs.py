"""The listeners that write to a run's folder."""

import json
import math
from dataclasses import asdict

from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from gonnect.evaluation.pictures.boards import board_figure
from gonnect.evaluation.pictures.saving import as_pixels
from gonnect.files import write_atomically
from gonnect.files.text import decoded
from gonnect.files.yaml_files import flattened
from gonnect.runs import Run

from .. import events

_HPARAM_METRICS = ("strength/elo", "strength/baseline_score", "loss/total")


class MetricsFile:
    def __init__(self, run: Run, resumed_at: events.Counters) -> None:
        """Lines from after the resumed checkpoint are dropped, or curves would double back."""
        path = run.metrics
        if path.exists():
            lines = decoded(path.read_bytes()).splitlines()
            kept = (line + "\n" for line in lines if _seconds(line) <= round(resumed_at.seconds, 3))
            write_atomically(path, "".join(kept).encode())
        self._file = path.open("a", encoding="utf-8", newline="\n")

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.Measured):
            line = asdict(event.counters) | {"seconds": round(event.counters.seconds, 3)}
            line |= {k: round(v, 6) for k, v in event.scalars.items() if math.isfinite(v)}
            print(json.dumps(line), file=self._file, flush=True)

    def close(self) -> None:
        self._file.close()


def _seconds(line: str) -> float:
    try:
        return float(json.loads(line)["seconds"])
    except (ValueError, KeyError, TypeError):
        return math.inf


class TensorBoard:
    """Steps are samples."""

    def __init__(self, run: Run, resumed_at: events.Counters) -> None:
        self._writer = SummaryWriter(
            run.tensorboard, purge_step=resumed_at.samples + 1, flush_secs=10
        )

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Started(config=config):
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
            case events.Illustrated(counters, opening, game):
                priors = {candidate.move: candidate.prior for candidate in opening.candidates}
                figures = {
                    "opening_policy": board_figure(game.initial(), priors),
                    "sample_game": board_figure(game),
                }
                for name, figure in figures.items():
                    self._writer.add_image(
                        name, as_pixels(figure), counters.samples, dataformats="HWC"
                    )

    def close(self) -> None:
        self._writer.close()
