"""The typed schema of a run's settings. Their defaults, and the reasons, are in `configs/`."""

import copy
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, is_dataclass, make_dataclass
from functools import reduce
from importlib.util import find_spec
from itertools import accumulate
from typing import Any

from gonnect.errors import BadInput
from gonnect.files.yaml_files import flattened
from gonnect.games import load_game
from gonnect.games.registry import size_within
from gonnect.search.settings import DIRICHLET, GUMBEL, Dirichlet, Gumbel, Pace, Puct, SearchSettings

_USUAL_CURRICULUM = 49, 81  # For `curriculum=null`. In points, to suit boards of any shape.
TOWER = "gonnect.models.resnet.ResNet"
# A run can move, and no file may pick a cluster or a listener.
UNSAVED = "run_dir", "resume", "cluster.address", "logger"


def is_within(key: str, names: Iterable[str]) -> bool:
    """Whether a dotted key is one of some settings, or lies in one of some sections."""
    return any(f"{key}.".startswith(f"{name}.") for name in names)


def can_share_weights(model: Mapping[str, Any]) -> bool:
    """Whether `learner.symmetry` suits a network: each layer must hold whole families."""
    widths = (model.get("channels", 32), 16), (model.get("head_channels", 32), 8)
    return model.get("_target_") == TOWER and all(type(n) is int and not n % m for n, m in widths)


def _items(section: Any) -> dict[str, Any]:
    return section if isinstance(section, dict) else vars(section)


def _within(least: float, most: float = 1e15, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"range": (least, most)})


def _one_of(*choices: str, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"choices": choices})


def _fields_of(*groups: Any) -> Any:
    """A dataclass with the fields, defaults and ranges of some of the search's named tuples."""
    declared = []
    for group in groups:
        for name, hint in group.__annotations__.items():
            least, most = hint.__metadata__
            declared.append((name, hint.__origin__, _within(least, most, getattr(group(), name))))
    return make_dataclass("SearchFields", declared, kw_only=True)


_SearchFields: Any = _fields_of(Pace, Puct, Dirichlet, Gumbel)
_ROOT_RULES = {"puct": DIRICHLET, "gumbel": GUMBEL}


@dataclass(kw_only=True)
class SearchConfig(_SearchFields):
    """Flat, as the keys are spelled. `gonnect.search.settings` declares them."""

    root: str = _one_of(*_ROOT_RULES)

    def pace(self) -> Pace:
        return self._group(Pace)

    def settings(self) -> SearchSettings:
        puct, dirichlet, gumbel = map(self._group, (Puct, Dirichlet, Gumbel))
        return SearchSettings(puct, _ROOT_RULES[self.root], dirichlet, gumbel, skips_forced=True)

    def _group(self, group: Any) -> Any:
        """Each value has its declared type, since a kernel is compiled anew for any other."""
        hints = group.__annotations__.items()
        return group(*(hint.__origin__(getattr(self, name)) for name, hint in hints))


@dataclass(kw_only=True)
class SelfPlayConfig:
    backend: str = _one_of("auto", "int8", "bf16", "f32", "torch")
    batch: int | None = _within(1, 65_536)
    batches_in_flight: int | None = _within(1, 4)
    round_batches: int = _within(1, 1_000_000)
    random_start_share: float | None = _within(0, 1)
    random_start_moves: int = _within(1, 400)
    cuda_graphs: bool = field()
    # These defaults are for the runs whose saved settings lack them.
    cache: bool | None = None
    drill_share: float = _within(0, 1, default=0.0)
    openings: str | None = None


@dataclass(kw_only=True)
class ReplayConfig:
    reuse: float = _within(0.01, 1000)
    min_positions: int = _within(1)
    max_positions: int = _within(1)
    growth: float = _within(0, 1)
    value_lambda: float = _within(0, 1)
    length_penalty: float = _within(0, 1)
    keep: str = _one_of("window", "all", default="window")


@dataclass(kw_only=True)
class RehearsalConfig:
    """Its defaults are for the runs whose saved settings lack it."""

    sizes: list[int] = field(default_factory=list)
    share: float = _within(0, 0.9, default=0.15)
    cycle_samples: int = _within(1, default=400_000)

    def size_at(self, samples: int, main: int) -> int:
        """Each cycle is played on `main`, and ends with a spell on each of the smaller boards."""
        boards = [size for size in self.sizes if size < main]
        left = 1 - samples % self.cycle_samples / self.cycle_samples
        return (
            boards[int(len(boards) * left / self.share)] if boards and left < self.share else main
        )


@dataclass(kw_only=True)
class LearnerConfig:
    batch: int = _within(1, 1_000_000)
    precision: str = _one_of("auto", "bf16", "f16", "f32")
    prefetch: bool | None = field()
    warmup_samples: int = _within(0)
    average_share: float = _within(0, 1)
    max_average_samples: int = _within(0)
    max_gradient_norm: float = _within(1e-6)
    value_weight: float = _within(0, 100)
    ownership_weight: float = _within(0, 100)
    reply_weight: float = _within(0, 100)
    # These defaults are for the runs whose saved settings lack them.
    centring: bool = False
    symmetry: bool = False
    decay_share: float = _within(0, 1, default=0.0)


@dataclass(kw_only=True)
class CheckpointConfig:
    min_seconds: float = _within(0)
    max_seconds: float = _within(0)
    keep: int = _within(4)


@dataclass(kw_only=True)
class EvaluationConfig:
    time_share: float = _within(0, 0.5)
    games: int = _within(2, 100_000)
    visits: int = _within(1, 100_000)
    baseline: str = field()
    final_games: int = _within(0, 100_000)
    final_visits: int = _within(1, 100_000)
    final_baseline: str = field()


@dataclass(kw_only=True)
class ClusterConfig:
    kind: str = _one_of("local", "ray")
    address: str | None = field()
    learner_cpus: int = _within(0, 1024)
    cpus_per_actor: int = _within(1, 1024)
    max_staleness: int = _within(0)


@dataclass(kw_only=True)
class PlanConfig:
    """Where the settings came from. The run writes it."""

    keys: list[str] = field(default_factory=list)
    """The settings that are the plan's to choose."""
    named: list[str] = field(default_factory=list)
    """Those that the user has named."""
    machine: str = ""


@dataclass(kw_only=True)
class TrainConfig:
    preset: str
    game: str
    size: int
    run_dir: str | None
    resume: str | None
    init: str | None
    fork: str | None = None
    data: str | None = None
    teacher: str | None = None
    device: str
    features: str
    curriculum: list[int] | None
    model: dict[str, Any]
    optimizer: dict[str, Any]
    search: SearchConfig
    selfplay: SelfPlayConfig
    replay: ReplayConfig
    rehearsal: RehearsalConfig = field(default_factory=RehearsalConfig)
    learner: LearnerConfig
    checkpoint: CheckpointConfig
    evaluation: EvaluationConfig
    cluster: ClusterConfig
    logger: dict[str, Any] = field(default_factory=dict)
    minutes: float | None = _within(0)
    samples: int | None = _within(0)
    seed: int = _within(0, 2**63 - 1)
    threads: int | None = _within(1, 1024)
    curriculum_samples: int = _within(1)
    curriculum_share: float = _within(0.01, 1)
    curriculum_ratio: float = _within(0.1, 10, default=1.0)
    schedule: dict[str, Any] = field(default_factory=dict)
    plan: PlanConfig = field(default_factory=PlanConfig)

    def flat(self) -> dict[str, Any]:
        return dict(flattened(asdict(self)))

    def has(self, key: str) -> bool:
        return any(is_within(other, [key]) for other in self.flat())

    def get(self, key: str) -> Any:
        """A setting or a section, by its dotted name."""
        return reduce(lambda section, name: _items(section)[name], key.split("."), self)

    def changed(self, values: Mapping[str, Any]) -> "TrainConfig":
        """A copy with other values for some dotted names."""
        config = copy.deepcopy(self)
        for key, value in values.items():
            *path, name = key.split(".")
            section = reduce(
                lambda section, name: _items(section).setdefault(name, {}), path, config
            )
            _items(section)[name] = copy.deepcopy(value)
        return config

    def steps(self) -> dict[str, Any]:
        """The schedule, by dotted name."""
        return dict(flattened(self.schedule))

    def budget_spent(self, seconds: float, samples: int) -> float | None:
        """The share of `minutes` or of `samples`, whichever is further on, if there is a budget."""
        budgets = (seconds / 60, self.minutes), (samples, self.samples)
        return max((used / b if b else 1.0 for used, b in budgets if b is not None), default=None)

    def small_boards(self) -> list[int]:
        if self.data:
            return []
        if self.curriculum is not None:
            return sorted(self.curriculum)
        usual = {size_within(self.game, points) for points in _USUAL_CURRICULUM}
        return sorted(size for size in usual if size < self.size and not self.init)

    def size_at(self, samples: int, budget_spent: float) -> int:
        """The board to play on after so many samples, and such a share of the budget."""
        boards = self.small_boards()
        ends = list(accumulate(self.curriculum_ratio**i for i in range(len(boards))))
        by_budget = sum(end <= ends[-1] * budget_spent / self.curriculum_share for end in ends)
        stage = max(samples // self.curriculum_samples, by_budget)
        return boards[stage] if stage < len(boards) else self.size

    def validate(self, *, skip: Collection[str] = ()) -> None:
        """The settings in `skip` have yet to be planned, so no other is held to them."""
        _check_fields(self, "")
        game = load_game(self.game, self.size)
        game.plane_count(self.features)
        if self.selfplay.drill_share and not game.has_drills:
            raise BadInput(f"selfplay.drill_share is set, but {game} has no drills")
        for key, sizes in (
            ("curriculum", self.curriculum),
            ("rehearsal.sizes", self.rehearsal.sizes),
        ):
            for size in sizes or ():
                if load_game(self.game, size).size > self.size:
                    raise BadInput(f"{key} lists smaller boards, but {size} exceeds {self.size}")
        if (
            self.learner.symmetry
            and "learner.symmetry" not in skip
            and not can_share_weights(self.model)
        ):
            raise BadInput(
                "learner.symmetry needs our own tower, with channels in sixteens and "
                "head_channels in eights; set it to false"
            )
        is_open = self.data or "replay.min_positions" in skip or "replay.max_positions" in skip
        if self.replay.min_positions > self.replay.max_positions and not is_open:
            raise BadInput("replay.min_positions is above replay.max_positions")
        if self.teacher and not self.data:
            raise BadInput("teacher= labels the games of data=, so name those too")
        if self.data and self.cluster.kind == "ray":
            raise BadInput("data= has no self-play for cluster=ray to share out; leave one out")
        if self.cluster.address and self.cluster.kind != "ray":
            raise BadInput("cluster.address needs cluster=ray")
        if self.cluster.kind == "ray" and self.device.lower().partition(":")[2].strip("0"):
            raise BadInput(
                f"under cluster=ray the learner takes the first GPU, not device={self.device}; "
                "put that card first in CUDA_VISIBLE_DEVICES"
            )
        if self.cluster.kind == "ray" and not find_spec("ray"):
            raise BadInput("cluster=ray needs Ray: install this package with its [cluster] extra")


def _check_fields(section: Any, prefix: str) -> None:
    for item in fields(section):
        name, value = prefix + item.name, getattr(section, item.name)
        least, most = item.metadata.get("range", (-math.inf, math.inf))
        if is_dataclass(value):
            _check_fields(value, f"{name}.")
        elif "range" in item.metadata and value is not None and not least <= value <= most:
            raise BadInput(f"{name}={value} is out of range: it runs from {least:g} to {most:g}")
        elif value not in item.metadata.get("choices", [value]):
            raise BadInput(f"{name}={value} is not one of: {', '.join(item.metadata['choices'])}")
