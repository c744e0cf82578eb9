"""A stage: the settings in force, typed and frozen. `configs/` has the defaults and the reasons."""

import difflib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, is_dataclass, make_dataclass
from itertools import accumulate
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from gonnect.errors import BadInput
from gonnect.files.validation import NO_OTHER_KEYS, validated
from gonnect.files.yaml_files import flattened, nested
from gonnect.games import load_game
from gonnect.search.settings import DIRICHLET, GUMBEL, Dirichlet, Gumbel, Pace, Puct, SearchSettings

from ..models.abilities import abilities_in


def _within(least: float, most: float = 10**15) -> Any:
    return Field(ge=least, le=most)


Share = Annotated[float, _within(0, 1)]
Count = Annotated[int, _within(0)]
Positive = Annotated[int, _within(1)]
Weight = Annotated[float, _within(0, 100)]

_SearchFields: Any = make_dataclass(
    "SearchFields",
    [
        (name, Annotated[hint.__origin__, _within(*hint.__metadata__)])
        for group in (Pace, Puct, Dirichlet, Gumbel)
        for name, hint in group.__annotations__.items()
    ],
    frozen=True,
)


@dataclass(frozen=True)
class SearchConfig(_SearchFields):
    """Flat, as the keys are spelled. `gonnect.search.settings` declares them."""

    root: Literal["puct", "gumbel"]

    @property
    def nodes(self) -> int:
        """The most that a tree needs."""
        return max(self.visits, self.fast_visits) + self.candidates

    def pace(self) -> Pace:
        return self._group(Pace)

    def settings(self) -> SearchSettings:
        puct, dirichlet, gumbel = map(self._group, (Puct, Dirichlet, Gumbel))
        rule = GUMBEL if self.root == "gumbel" else DIRICHLET
        return SearchSettings(puct, rule, dirichlet, gumbel, skips_forced=True)

    def _group(self, group: Any) -> Any:
        return group(*(getattr(self, name) for name in group._fields))


@dataclass(frozen=True)
class SelfPlayConfig:
    backend: Literal["auto", "int8", "bf16", "f32", "torch"]
    batch: Annotated[int | None, _within(1, 65_536)]
    games: Annotated[int | None, _within(1, 65_536)]
    batches_in_flight: Annotated[int | None, _within(1, 4)]
    round_batches: Annotated[int, _within(1, 1_000_000)]
    random_start_share: Share
    random_start_moves: Annotated[int, _within(1, 400)]
    openings: str | None
    cuda_graphs: bool
    cache: bool | None


@dataclass(frozen=True)
class ReplayConfig:
    reuse: Annotated[float, _within(0.01, 1000)]
    min_positions: Positive
    max_positions: Positive
    growth: Share
    value_lambda: Share
    length_penalty: Share
    keep: Literal["window", "all"]

    def window_after(self, positions: float) -> int:
        """KataGo's curve: it starts by growing `growth` a position, and slows as the run ages."""
        age = max(positions / self.min_positions, 1)
        grown = self.min_positions * (1 + self.growth * (age**0.75 - 1) / 0.75)
        return min(self.max_positions, int(grown))


@dataclass(frozen=True)
class RehearsalConfig:
    sizes: list[int]
    share: Annotated[float, _within(0, 0.9)]
    cycle_samples: Positive

    def shares(self, main: int) -> dict[int, float]:
        """Of the samples, for each board."""
        boards = self._below(main)
        small = {size: self.share * boards.count(size) / len(boards) for size in boards}
        return small | {main: 1 - sum(small.values())}

    def size_at(self, samples: int, main: int) -> int:
        """Each cycle is played on `main`, and ends with a spell on each of the smaller boards."""
        boards = self._below(main)
        left = 1 - samples % self.cycle_samples / self.cycle_samples
        is_due = boards and left < self.share
        return boards[int(len(boards) * left / self.share)] if is_due else main

    def _below(self, main: int) -> list[int]:
        return [size for size in self.sizes if size < main]


@dataclass(frozen=True)
class LearnerConfig:
    batch: Annotated[int, _within(1, 1_000_000)]
    precision: Literal["auto", "bf16", "f16", "f32"]
    prefetch: bool | None
    cuda_graphs: bool | None
    warmup_samples: Count
    decay_share: Share
    average_share: Share
    max_average_samples: Count
    max_gradient_norm: Annotated[float, _within(1e-6)]
    centring: bool
    symmetry: bool
    value_weight: Weight
    ownership_weight: Weight
    reply_weight: Weight


@dataclass(frozen=True)
class CheckpointConfig:
    min_seconds: Annotated[float, _within(0)]
    max_seconds: Annotated[float, _within(0)]
    keep: Annotated[int, _within(4)]


@dataclass(frozen=True)
class EvaluationConfig:
    time_share: Annotated[float, _within(0, 0.5)]
    games: Annotated[int, _within(2, 100_000)]
    visits: Annotated[int, _within(1, 100_000)]
    baseline: str
    final_games: Annotated[int, _within(0, 100_000)]
    final_visits: Annotated[int, _within(1, 100_000)]
    final_baseline: str


@dataclass(frozen=True)
class ClusterConfig:
    kind: Literal["local", "ray"]
    learner_cpus: Annotated[int, _within(0, 1024)]
    cpus_per_actor: Annotated[int, _within(1, 1024)]
    max_staleness: Count
    address: str | None = None


@dataclass(frozen=True)
class Stage:
    __pydantic_config__ = NO_OTHER_KEYS

    preset: str
    game: str
    size: int
    minutes: Annotated[float | None, _within(0)]
    samples: Count | None
    init: str | None
    fork: str | None
    data: str | None
    teacher: str | None
    seed: Annotated[int, _within(0, 2**63 - 1)]
    device: str
    threads: Annotated[int | None, _within(1, 1024)]
    features: str
    curriculum: list[int]
    curriculum_samples: Positive
    curriculum_games: Annotated[int | None, _within(1, 65_536)]
    curriculum_share: Annotated[float, _within(0.01, 1)]
    curriculum_ratio: Annotated[float, _within(0.1, 10)]
    model: dict[str, Any]
    optimizer: dict[str, Any]
    search: SearchConfig
    selfplay: SelfPlayConfig
    replay: ReplayConfig
    rehearsal: RehearsalConfig
    learner: LearnerConfig
    checkpoint: CheckpointConfig
    evaluation: EvaluationConfig
    cluster: ClusterConfig
    run_dir: str | None = None
    resume: str | None = None
    logger: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """From dotted keys. Settings that are wrong, alone or together, are refused."""
        stage = validated(cls, nested(settings))
        stage._check()
        return stage

    def flat(self) -> dict[str, Any]:
        return dict(flattened(asdict(self)))

    def changed(self, settings: Mapping[str, Any]) -> Self:
        return self.of(self.flat() | dict(settings))

    def budget_spent(self, seconds: float, samples: int) -> float | None:
        return share_spent(vars(self), seconds, samples)

    @property
    def learner_has_graphs(self) -> bool:
        own = self.learner.cuda_graphs
        return self.selfplay.cuda_graphs if own is None else own

    def games_on(self, size: int) -> int | None:
        """How many are in play on that board, if not one for each position of the batches."""
        is_early = size in self.curriculum and size < self.size
        return (is_early and self.curriculum_games) or self.selfplay.games

    def small_boards(self) -> list[int]:
        return [] if self.data else sorted(self.curriculum)

    def size_at(self, samples: int, budget_spent: float) -> int:
        """The board to play on after so many samples, and such a share of the budget."""
        boards = self.small_boards()
        ends = list(accumulate(self.curriculum_ratio**i for i in range(len(boards))))
        by_budget = sum(end <= ends[-1] * budget_spent / self.curriculum_share for end in ends)
        passed = max(samples // self.curriculum_samples, by_budget)
        return boards[passed] if passed < len(boards) else self.size

    def _check(self) -> None:
        load_game(self.game, self.size).plane_count(self.features)
        for key, sizes in (
            ("curriculum", self.curriculum),
            ("rehearsal.sizes", self.rehearsal.sizes),
        ):
            for size in sizes:
                if load_game(self.game, size).size > self.size:
                    raise BadInput(f"{key} lists smaller boards, but {size} exceeds {self.size}")
        if self.learner.symmetry and not abilities_in(self.model).shares_weights(self.model):
            raise BadInput(
                "learner.symmetry needs our own tower, with channels in sixteens and "
                "head_channels in eights; set it to false"
            )
        if self.replay.min_positions > self.replay.max_positions and not self.data:
            raise BadInput("replay.min_positions is above replay.max_positions")
        if self.teacher and not self.data:
            raise BadInput("teacher= labels the games of data=, so name those too")
        if self.data and self.cluster.kind == "ray":
            raise BadInput("data= has no self-play for cluster=ray to share out; leave one out")
        if self.cluster.address and self.cluster.kind != "ray":
            raise BadInput("cluster.address needs cluster=ray")


def share_spent(settings: Mapping[str, Any], seconds: float, samples: int) -> float | None:
    """The share of `minutes` or of `samples`, whichever is further on, if there is a budget."""
    budgets = (seconds / 60, settings["minutes"]), (samples, settings["samples"])
    return max((used / b if b else 1.0 for used, b in budgets if b is not None), default=None)


def _kinds(section: Any) -> dict[str, Any]:
    kinds = {name: item.type for name, item in section.__dataclass_fields__.items()}
    return {name: _kinds(kind) if is_dataclass(kind) else kind for name, kind in kinds.items()}


_KINDS = dict(flattened(_kinds(Stage)))


def typed(key: str, value: Any) -> Any:
    """One setting's value as a stage would hold it. A plug-in's keys are for it to judge."""
    if key.startswith(("model.", "optimizer.", "logger.")):
        return value
    if key not in _KINDS:
        raise BadInput(no_such_setting(key))
    is_text = _KINDS[key] in (str, str | None) and isinstance(value, int | float)
    return validated(_KINDS[key], str(value) if is_text else value, key)


def no_such_setting(key: str) -> str:
    close = difflib.get_close_matches(key, _KINDS, 1)
    return f"there is no setting {key}" + (f"; did you mean {close[0]}?" if close else "")
