"""Who is rated: a run stands for its checkpoints, and a sweep's folder for its runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.files import home_expanded
from gonnect.players import Player
from gonnect.players.specs import split_spec
from gonnect.runs import Run
from gonnect.runs.history import inherited_cost

CHECKPOINT_VISITS = 16


@dataclass(frozen=True)
class Entrant:
    player: Player
    run: Path | None = None
    checkpoint: Path | None = None
    inherited: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What the bot of its run's `init` had cost."""
    namesakes: int = 0
    """How many other players before it have its name."""

    @property
    def name(self) -> str:
        return self.player.name + (f" #{self.namesakes + 1}" if self.namesakes else "")

    @property
    def compute(self) -> dict[str, Any]:
        """What a bot's training cost. For a run's checkpoint, in that run alone."""
        return {key: n - self.inherited.get(key, 0) for key, n in _compute(self.player).items()}

    @property
    def minutes(self) -> float | None:
        return self.compute["seconds"] / 60 if "seconds" in self.compute else None

    def spent(self, unit: str) -> float:
        """In `minutes`, `samples` or `games`."""
        return (self.minutes if unit == "minutes" else self.compute.get(unit)) or 0


def _compute(player: Player) -> dict[str, Any]:
    told = player.file.info.compute if player.file else {}
    return {key: count for key, count in told.items() if isinstance(count, int | float)}


def distinct(entrants: Iterable[Entrant]) -> list[Entrant]:
    """One that is named twice comes once, and different players of one name are numbered."""
    named: dict[str, list[str]] = defaultdict(list)
    found: dict[str, Entrant] = {}
    for entrant in entrants:
        identities, identity = named[entrant.name], entrant.player.identity
        identities += [identity] * (identity not in identities)
        entrant = replace(entrant, namesakes=identities.index(identity))
        found[entrant.name] = entrant
    return [*found.values()]


def entrants_of(spec: str, load: Callable[[str], Player]) -> Iterator[Entrant]:
    name, options = split_spec(spec)
    path = home_expanded(name)
    runs = (
        [path]
        if Run(path).exists
        else sorted((p for p in path.glob("*") if Run(p).exists), key=_by_number)
    )
    if not runs:
        yield Entrant(load(spec))
    if not options or "=" in options.partition(",")[0]:
        options = f"{CHECKPOINT_VISITS},{options}".rstrip(",")
    for run in runs:
        players = dict(_checkpoint_players(run, lambda folder: load(f"{folder}@{options}")))
        if not players:
            raise BadInput(f"{run} has no checkpoint yet")
        oldest = next(iter(players))
        inherited = inherited_cost(oldest, _compute(players[oldest]))
        yield from (Entrant(player, run, folder, inherited) for folder, player in players.items())


def _checkpoint_players(run: Path, load: Callable[[Path], Player]) -> Iterator[tuple[Path, Player]]:
    for checkpoint in Run(run).checkpoints():
        try:
            yield checkpoint, load(checkpoint)
        except BadInput:
            if checkpoint.exists():  # Else the run is still training, and has just thinned it.
                raise


def _by_number(path: Path) -> tuple[int, str]:
    return len(path.name), path.name
