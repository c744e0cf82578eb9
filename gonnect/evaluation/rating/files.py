"""What `rate` writes: a table, and in each run its ratings and a TensorBoard curve."""

import codecs
import csv
import io
import json
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from gonnect.evaluation.rating.entrants import Entrant
from gonnect.evaluation.rating.standings import Standings
from gonnect.files import write_atomically
from gonnect.outputs import Kind, head, write_output
from gonnect.runs import Run
from gonnect.system.tensorboard import keep_tensorflow_out

FORMAT_VERSION = 1


def _is_table(path: Path) -> bool:
    """One of ours under any name, or text other than JSON under a table's."""
    start = head(path).removeprefix(codecs.BOM_UTF8).lstrip()
    is_text = not re.search(rb"^\{|[\x00-\x08]", start)
    return start.startswith(b"player,elo,") or (path.suffix.lower() == ".csv" and is_text)


TABLE = Kind("a table", (".csv",), _is_table)


def row(standings: Standings, entrant: Entrant) -> dict[str, Any]:
    return {
        "player": entrant.name,
        **standings.elo(entrant).figures(digits=1),
        "chance_of_best": standings.chance_of_best(entrant),
        "games": standings.games(entrant),
        "seconds": entrant.compute.get("seconds"),
        "samples": entrant.compute.get("samples"),
        "chance_of_best_in_run": standings.chance_of_best_in_run(entrant),
    }


def write_csv(standings: Standings, path: Path) -> None:
    write_output(path, TABLE, as_csv([row(standings, entrant) for entrant in standings.entrants]))


def as_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows({key: _as_text(value) for key, value in own.items()} for own in rows)
    return text.getvalue().encode()


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def own_size(standings: Standings, run: Path) -> int:
    """The board that a run has reached. Ratings on any other say little of its best checkpoint."""
    return standings.runs[run][-1].player.usual_size or standings.game.size


def write_into_runs(standings: Standings, warn: Callable[[str], None]) -> None:
    for run in standings.runs:
        if (size := own_size(standings, run)) != standings.game.size:
            warn(f"{run}:best stays as it is: only ratings on its own size, {size}, set it.")
            continue
        try:
            write_into_run(standings, run)
        except OSError as error:
            warn(f"The ratings were not saved in {run}: {error.strerror}.")


def write_into_run(standings: Standings, run: Path) -> None:
    folders = [(entrant, entrant.checkpoint or run) for entrant in standings.runs[run]]
    best = standings.ranked(standings.runs[run])[0].checkpoint or run
    ratings = {
        "format_version": FORMAT_VERSION,
        "best": None if best in standings.gone else best.name,
        "baseline": standings.entrants[0].name,
        "openings": standings.openings,
        "checkpoints": {path.name: row(standings, entrant) for entrant, path in folders},
    }
    write_atomically(Run(run).ratings, json.dumps(ratings, indent=1).encode())
    curve = Run(run).tensorboard / "rate"
    shutil.rmtree(curve, ignore_errors=True)
    keep_tensorflow_out()
    writer = EventFileWriter(str(curve))
    for entrant, path in folders:
        tags = [tag for tag in standings.elo(entrant).figures().items() if tag[1] is not None]
        values = [Summary.Value(tag=f"rating/{tag}", simple_value=elo) for tag, elo in tags]
        writer.add_event(
            Event(wall_time=time.time(), step=int(path.name), summary=Summary(value=values))
        )
    writer.close()
