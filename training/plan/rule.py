"""The plan's formulas. docs/plan.md states them, and docs/methods.md has their evidence."""

import math
from typing import Any, NamedTuple, Self

from gonnect.games import load_game
from gonnect.games.contract import OPTIONAL_KERNELS, kernels_of
from gonnect.games.registry import size_nearest

from ..config import TrainConfig
from ..sizing import Sizing
from .rates import Rates
from .start import Start


class Tower(NamedTuple):
    blocks: int
    channels: int

    @classmethod
    def of(cls, blocks: object, channels: object) -> Self:
        """A user's network may mean anything by these, and ours refuses bad ones when built."""
        sizes = (blocks, 4), (channels, 32)
        return cls(*(n if isinstance(n, int) and 0 < n < 1e6 else usual for n, usual in sizes))

    @property
    def weights(self) -> int:
        return 20 * self.blocks * self.channels**2  # Two 3x3 layers a block, and a tenth more.


LADDER = [
    *(Tower(3, 32), Tower(4, 32), Tower(4, 48), Tower(6, 64)),
    *(Tower(8, 96), Tower(10, 128), Tower(15, 192), Tower(20, 256)),
]
SAMPLES_PER_WEIGHT = 8
GROWS_AT = 0.2  # Of what is left of the budget.
VISITS = {0: 17, 3e6: 25, 15e6: 33}  # From so many samples on.
CURRICULUM_POINTS = 25, 49, 81
SCORED_SPREAD = 0.15
ENDLESS_MINUTES = 1440  # What a run with no budget is planned for.
_LAUNCH_SECONDS = 0.03  # The least work to give a GPU's step: twice what launching it takes.


class Plan:
    """Fills in the open settings. Each formula reads those that are fixed, or chosen before it."""

    def __init__(self, config: TrainConfig, sizing: Sizing, rates: Rates, start: Start) -> None:
        self._config, self._sizing, self._rates, self._start = config, sizing, rates, start
        self._game = load_game(config.game, config.size)
        self.chosen: dict[str, Any] = {}
        tower = self._network()
        samples = self._samples(tower)
        batch = self._learner(tower, samples)
        self._selfplay(tower, samples, batch)
        self._curriculum()

    def _choose(self, key: str, value: Any) -> Any:
        """The value that `key` will have: this one, unless it is fixed."""
        if key not in self._config.plan.keys:
            return self._config.flat().get(key, value)  # A user's own model may lack it.
        self.chosen[key] = value
        return value

    def _change(self, key: str, share: float, value: Any) -> None:
        """Schedule a change for when this share of the rest of the budget is gone."""
        config, spent = self._config, self._start.spent
        if key in self.chosen and key not in config.steps():
            if (done := config.budget_spent(spent.seconds, spent.samples)) is None:
                moment: float = spent.samples + int(share * self._samples(self._last) + 2)
            else:
                moment = min(1.0, round(done + share * (1 - done), 3))
            earlier = [step for step in self.chosen.get(f"schedule.{key}", []) if step[0] < moment]
            self.chosen[f"schedule.{key}"] = [*earlier, [moment, value]]

    def _network(self) -> Tower:
        """The largest tower that gets enough samples, grown from the one that suits the start."""
        model = self._start.architecture or self._config.model
        now = Tower.of(model.get("blocks"), model.get("channels"))
        self._last = now
        if not {"model.blocks", "model.channels"} <= set(self._config.plan.keys):
            return Tower.of(*(self._choose(f"model.{key}", n) for key, n in now._asdict().items()))
        towers = LADDER
        if self._start.architecture:
            towers = [now, *(t for t in LADDER if min(t[0] - now[0], t[1] - now[1]) >= 0)]

        def suited(share: float) -> Tower:
            fed = (t for t in towers if self._age(t, share) >= SAMPLES_PER_WEIGHT * t.weights)
            return max(fed, key=lambda tower: tower.weights, default=towers[0])

        first, self._last = now if self._start.architecture else suited(GROWS_AT), suited(1)
        for key, before, after in zip(Tower._fields, first, self._last, strict=True):
            self._choose(f"model.{key}", before)
            if after != before:
                self._change(f"model.{key}", GROWS_AT * (suited(GROWS_AT) == first), after)
        return self._last

    def _learner(self, tower: Tower, samples: float) -> int:
        age = self._age(tower, 1)
        batch = max(64, _power_of_two(math.sqrt(age) / 10))
        if not self._rates.on_cpu:
            speed = self._speed(tower, age)
            batch = max(batch, 256, _power_of_two(speed * _LAUNCH_SECONDS))
        batch = self._choose("learner.batch", min(batch, 4096))
        steps = max(age / batch, 4000)
        rate = 0.01 * (steps / 4000) ** -0.3 * (tower.channels / 32) ** -0.5
        self._choose("optimizer.lr", float(f"{rate:.2g}"))
        self._choose("learner.warmup_samples", 40 * batch)
        self._choose("learner.max_average_samples", 1600 * batch)
        return batch

    def _selfplay(self, tower: Tower, samples: float, batch: int) -> None:
        sizing, age = self._sizing, self._age(tower, 1)
        before = age - samples
        self._choose("search.visits", _visits_at(before))
        reuse = self._choose("replay.reuse", self._reuse(before))
        for start, visits in VISITS.items():
            if before < start < age - samples / 4:
                self._change("search.visits", (start - before) / samples, visits)
                if reuse != self._reuse(start):
                    reuse = self._reuse(start)
                    self._change("replay.reuse", (start - before) / samples, reuse)
        # A score is played for until the board is full, and most of those moves are equally good.
        has_scores = kernels_of(type(self._game))["score"] is not OPTIONAL_KERNELS["score"]
        self._choose("search.least_spread", SCORED_SPREAD if has_scores else 0.0)

        # A game that is under way for long is mostly played by old weights.
        lanes, positions = sizing.actors * sizing.lanes, samples / reuse
        games = positions / (self._game.area / 2)
        is_brief = self._rates.on_cpu and games < 200 * lanes * sizing.batch
        batch_of_games = sizing.batch // 2 if is_brief else sizing.batch
        in_play = lanes * (self._choose("selfplay.batch", batch_of_games) or sizing.batch)

        # A round must be a small part of the window, or its games leave before they are learned.
        speed = self._speed(tower, age) / reuse
        wanted = max(500, min(positions / 200, 5 * speed))
        batches = _clip(wanted * self._simulations(age) / in_play, 50, 1000)
        batches = self._choose("selfplay.round_batches", int(round(batches, -1)))
        a_round = in_play * batches / self._simulations(before)
        most = self._choose("replay.max_positions", _rounded(_clip(age / 16, 1e6, 5e6)))
        least = _rounded(max(1500, 1.5 * a_round, 4 * batch))
        self._choose("replay.min_positions", min(most, least))

    def _curriculum(self) -> None:
        sizes = {size_nearest(self._game.name, points) for points in CURRICULUM_POINTS}
        smaller = sorted(size for size in sizes if size < self._game.size)
        self._choose("curriculum", [] if self._start.architecture else smaller[-2:])
        # A young network learns more about a large board from a small one's quicker games.
        is_large = self._game.area >= 2 * CURRICULUM_POINTS[-1]
        lingers = is_large and self.chosen.get("curriculum")
        self._choose("curriculum_share", 0.85 if lingers else 0.3)
        self._choose("curriculum_ratio", 4.0 if lingers else 1.0)

    def _samples(self, tower: Tower) -> float:
        """What the rest of the budget buys on the run's own board."""
        config, spent = self._config, self._start.spent
        left = math.inf if config.samples is None else config.samples - spent.samples
        minutes = config.minutes
        if minutes is None and config.samples is None:
            minutes = spent.seconds / 60 + ENDLESS_MINUTES
        if minutes is not None:
            seconds = max(0, 60 * minutes - spent.seconds)
            guess = seconds * self._speed(tower, self._inherited(tower))
            left = min(left, seconds * self._speed(tower, self._inherited(tower) + guess / 2))
        return max(left, 1)

    def _inherited(self, tower: Tower) -> float:
        return self._start.work / (tower.weights * self._game.point_count)

    def _age(self, tower: Tower, share: float) -> float:
        """All the work up to a share of the rest of the budget, in this tower's samples."""
        return self._inherited(tower) + share * self._samples(tower)

    def _speed(self, tower: Tower, age: float) -> float:
        """Samples a second."""
        simulations = self._simulations(age) / self._reuse(age)
        batch = max(64, int(math.sqrt(age) / 10))
        return self._rates.samples(tower.weights, self._game.point_count, simulations, batch)

    def _simulations(self, age: float) -> float:
        """For each position."""
        search = self._config.search
        visits = _visits_at(age) if "search.visits" in self._config.plan.keys else search.visits
        return visits + search.fast_visits * search.fast_share / (1 - search.fast_share)

    def _reuse(self, age: float) -> float:
        """The dearer a position is beside a sample, the more often it is used."""
        if "replay.reuse" not in self._config.plan.keys:
            return self._config.replay.reuse
        cost = self._simulations(age) / self._rates.evaluations_per_sample
        return round(_clip(1.5 * cost, 2.5, 4), 1)


def _visits_at(age: float) -> int:
    return max(visits for start, visits in VISITS.items() if start <= max(age, 0))


def _clip(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def _power_of_two(value: float) -> int:
    return 2 ** round(math.log2(max(value, 1)))


def _rounded(value: float) -> int:
    """To two figures."""
    return int(float(f"{value:.2g}"))
