"""What `rate` writes: a table, a plot, and in each run its ratings and a TensorBoard curve."""

import csv
import io
import json
import shutil
import time
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from gonnect.evaluation.rating.entrants import Entrant
from gonnect.evaluation.rating.recipes import Groups
from gonnect.evaluation.rating.standings import Standings
from gonnect.files import write_atomically
from gonnect.players.locate import RATINGS

FORMAT_VERSION = 1
_CURVE_FOLDER = Path("tensorboard", "rate")


def row(standings: Standings, entrant: Entrant) -> dict[str, Any]:
    elo = standings.elo(entrant)
    return {
        "player": entrant.name,
        "elo": round(elo.elo, 1),
        "elo_low": round(elo.low, 1),
        "elo_high": round(elo.high, 1),
        "chance_of_best": standings.chance_of_best(entrant),
        "games": standings.games(entrant),
        "seconds": entrant.compute.get("seconds"),
        "samples": entrant.compute.get("samples"),
    }


def write_csv(standings: Standings, path: Path) -> None:
    rows = [row(standings, entrant) for entrant in standings.entrants]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows({key: _as_text(value) for key, value in own.items()} for own in rows)
    write_atomically(path, text.getvalue().encode())


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def write_into_run(standings: Standings, run: Path) -> None:
    """A run that is still training may have thinned some checkpoints since they were read."""
    folders = [(entrant, entrant.checkpoint or run) for entrant in standings.runs[run]]
    kept = [(standings.elo(entrant).elo, path.name) for entrant, path in folders if path.exists()]
    ratings = {
        "format_version": FORMAT_VERSION,
        "best": max(kept)[1] if kept else None,
        "baseline": standings.entrants[0].name,
        "checkpoints": {path.name: row(standings, entrant) for entrant, path in folders},
    }
    write_atomically(run / RATINGS, json.dumps(ratings, indent=1).encode())
    shutil.rmtree(run / _CURVE_FOLDER, ignore_errors=True)
    writer = EventFileWriter(str(run / _CURVE_FOLDER))
    for entrant, path in folders:
        tags = zip(("elo", "elo_low", "elo_high"), standings.elo(entrant), strict=True)
        values = [Summary.Value(tag=f"rating/{tag}", simple_value=elo) for tag, elo in tags]
        writer.add_event(
            Event(wall_time=time.time(), step=int(path.name), summary=Summary(value=values))
        )
    writer.close()


def rating_figure(standings: Standings, groups: Groups) -> Figure:
    """Elo against minutes of training, a colour to a group; other players as level lines."""
    figure = Figure(figsize=(8, 4.8), dpi=100, layout="constrained")
    axes = figure.add_subplot(xlabel="minutes of training")
    axes.set_ylabel(f"Elo above {standings.entrants[0].name}, with 95% band", parse_math=False)
    axes.grid(alpha=0.25)
    lines = {}
    for number, (label, runs) in enumerate(groups.items()):
        for run in runs:
            minutes = [entrant.minutes or 0 for entrant in standings.runs[run]]
            elo, low, high = np.transpose([standings.elo(e) for e in standings.runs[run]])
            (lines[label],) = axes.plot(minutes, elo, ".-", color=f"C{number}")
            axes.fill_between(minutes, low, high, color=f"C{number}", alpha=0.15, linewidth=0)
    for number, entrant in enumerate((e for e in standings.entrants[1:] if not e.run), len(groups)):
        level = standings.elo(entrant)
        lines[entrant.name] = axes.axhline(level.elo, color=f"C{number}", linestyle="--")
        axes.axhspan(level.low, level.high, color=f"C{number}", alpha=0.1, linewidth=0)
    for text in axes.legend(list(lines.values()), list(lines), loc="lower right").get_texts():
        text.set_parse_math(False)
    return figure
