"""Who is rated: a run stands for its checkpoints, and a sweep's folder for its runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.players import Player
from gonnect.players.bot import Bot
from gonnect.players.locate import checkpoints, is_run
from gonnect.players.specs import split_spec

CHECKPOINT_VISITS = 16


@dataclass(frozen=True)
class Entrant:
    player: Player
    run: Path | None = None
    checkpoint: Path | None = None

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def compute(self) -> dict[str, Any]:
        return self.player.file.info.compute if isinstance(self.player, Bot) else {}

    @property
    def minutes(self) -> float | None:
        """Of training, for a bot."""
        return self.compute["seconds"] / 60 if "seconds" in self.compute else None


def entrants_of(spec: str, load: Callable[[str], Player]) -> Iterator[Entrant]:
    name, options = split_spec(spec)
    path = home_expanded(name)
    runs = [path] if is_run(path) else sorted(filter(is_run, path.glob("*")), key=_by_number)
    if not runs:
        yield Entrant(load(spec))
    if not options or "=" in options.partition(",")[0]:
        options = f"{CHECKPOINT_VISITS},{options}".rstrip(",")
    for run in runs:
        if not checkpoints(run):
            raise BadInput(f"{run} has no checkpoint yet")
        for checkpoint in checkpoints(run):
            try:
                yield Entrant(load(f"{checkpoint}@{options}"), run, checkpoint)
            except BadInput:
                if checkpoint.exists():  # Else the run is still training, and has just thinned it.
                    raise


def _by_number(path: Path) -> tuple[int, str]:
    return len(path.name), path.name
