"""From a request to a plan. docs/plan.md states the formulas, and docs/methods.md the evidence."""

import math
from typing import Any, NamedTuple, TypeGuard

from gonnect.files.yaml_files import nested
from gonnect.games import load_game
from gonnect.games.contract import OPTIONAL_KERNELS, kernels_of
from gonnect.games.registry import size_nearest

from ...models.abilities import abilities_in
from ..machine import Machine
from ..stage import share_spent
from .plan import Plan
from .rates import evaluations_per_sample, samples_per_second
from .request import GROWING, SCHEDULE, Request
from .start import Start


class Tower(NamedTuple):
    blocks: int
    channels: int

    @property
    def weights(self) -> int:
        return 20 * self.blocks * self.channels**2  # Two 3x3 layers a block, and a tenth more.


LADDER = [
    *(Tower(3, 32), Tower(4, 32), Tower(4, 48), Tower(6, 64)),
    *(Tower(8, 96), Tower(10, 128), Tower(15, 192), Tower(20, 256)),
]
LAYOUT = {"pool_every": 2, "stem_width": 1, "head_channels": 32}
SAMPLES_PER_WEIGHT = 8
GROWS_AT = 0.2  # Of what is left of the budget.
VISITS = {0: 17, 3e6: 25, 15e6: 33}  # From so many samples on.
CURRICULUM_POINTS = 25, 49, 81
SCORED_SPREAD = 0.15
ENDLESS_MINUTES = 1440  # What a run with no budget is planned for.
_LAUNCH_SECONDS = 0.03  # The least work to give a GPU's step: twice what launching it takes.


def make_plan(request: Request, machine: Machine, start: Start) -> Plan:
    """A pure function. What the request gives, or schedules, goes on from its value in force."""
    return Plan.of(request, label_of(request, machine), _Rule(request, machine, start).values)


def label_of(request: Request, machine: Machine) -> str:
    """A run that meets another machine than its plan's is planned anew."""
    return f"{machine.name}, {machine.threads} thread(s), {request['cluster.kind']}"


class _Rule:
    """Each formula reads the settings that are given, or chosen before it."""

    def __init__(self, request: Request, machine: Machine, start: Start) -> None:
        self._machine, self._start = machine, start
        self._game = load_game(request["game"], request["size"])
        known = request.given | dict(start.settings)
        self.values = {k: v for k, v in known.items() if {k, SCHEDULE + k} & request.given.keys()}
        self._open = request.all.keys() - self.values.keys()
        self._fixed = set(self.values)
        self._inputs()
        self._tower = self._network()
        self._symmetry()
        self._selfplay(self._learner())
        self._curriculum()

    def _choose(self, key: str, value: Any) -> Any:
        """The value that `key` will have. A plug-in may lack the key."""
        if key in self._open:
            self.values[key] = value
        return self.values.get(key, value)

    def _keep(self, key: str, value: Any) -> Any:
        """For what is chosen only once, and then belongs to the run or to its weights."""
        return self._choose(key, self._start.settings.get(key, value))

    def _change(self, key: str, share: float, value: Any) -> None:
        """Schedule a change for when this share of the rest of the budget is gone."""
        spent = self._start.spent
        if key in self._open and SCHEDULE + key not in self._fixed:
            if (done := share_spent(self.values, spent.seconds, spent.samples)) is None:
                moment: float = spent.samples + int(share * self._samples(self._tower) + 2)
            else:
                moment = min(1.0, round(done + share * (1 - done), 3))
            earlier = [step for step in self.values.get(SCHEDULE + key, []) if step[0] < moment]
            self.values[SCHEDULE + key] = [*earlier, [moment, value]]

    def _numbers(self, key: str) -> list[int]:
        """All that a setting is given or scheduled. Our tower refuses bad sizes when built."""
        found = [self.values.get(key), *(step[1] for step in self.values.get(SCHEDULE + key, []))]
        return [n for n in found if _is_count(n)]

    def _inputs(self) -> None:
        self._keep("features", self._game.training_features)
        # A teacher's values are better than its games' results.
        self._choose("replay.value_lambda", 0.0 if self.values["teacher"] else 0.9)
        self._choose("evaluation.games", 48 if self._machine.on_cpu else 256)
        # A score is played for until the board is full, and most of those moves are equally good.
        has_scores = kernels_of(type(self._game))["score"] is not OPTIONAL_KERNELS["score"]
        self._choose("search.least_spread", SCORED_SPREAD if has_scores else 0.0)

    def _network(self) -> Tower:
        """The largest tower that gets enough samples, grown from the one that suits the start."""
        is_new, keys = self._start.work is None, ("model.blocks", "model.channels")
        is_free = self._open.issuperset(keys)
        for key, value in self._start.settings.items():
            if key.startswith("model.") and not (is_new and is_free and key in keys):
                self.values.setdefault(key, value)
        for name, usual in LAYOUT.items() if is_new else ():
            self._keep(f"model.{name}", self._with_room(f"model.{name}", usual))
        sizes = (self.values.get(key) for key in keys)  # A user's model may mean anything by them.
        now = Tower(*(n if _is_count(n) else m for n, m in zip(sizes, LADDER[1], strict=True)))
        larger = (t for t in LADDER if t.blocks >= now.blocks and t.channels >= now.channels)
        towers = [now] if not is_free else LADDER if is_new else [now, *larger]

        def suited(share: float) -> Tower:
            fed = (t for t in towers if self._age(t, share) >= SAMPLES_PER_WEIGHT * t.weights)
            return max(fed, key=lambda tower: tower.weights, default=towers[0])

        first, self._tower = suited(GROWS_AT) if is_new else now, suited(1)
        for key, before, after in zip(keys, first, self._tower, strict=True):
            self._choose(key, self._with_room(key, before))
            if after != before:
                self._change(key, GROWS_AT * (suited(GROWS_AT) == first), after)
        return self._tower

    def _with_room(self, key: str, size: int) -> int:
        """No more than a schedule will make it, since a network can only grow."""
        least = min([size, *self._numbers(key)])
        return least if least < 16 or least == size else least // 16 * 16

    def _symmetry(self) -> None:
        """Weights are shared for as long as the network's shape allows."""
        key, model = "learner.symmetry", nested(self.values)["model"]
        shares = abilities_in(model).shares_weights
        is_shared = self._choose(key, shares(model) and self._start.settings.get(key, True))
        for grown in GROWING[1:] if is_shared and key in self._open else ():
            for moment, size in self.values.get(SCHEDULE + grown, []):
                if not shares(model | {grown.removeprefix("model."): size}):
                    steps = [*self.values.get(SCHEDULE + key, []), [moment, False]]
                    self.values[SCHEDULE + key] = [min(steps)]

    def _learner(self) -> int:
        age = self._age(self._tower, 1)
        batch = max(64, _power_of_two(math.sqrt(age) / 10))
        if not self._machine.on_cpu:
            batch = max(batch, 256, _power_of_two(self._speed(self._tower, age) * _LAUNCH_SECONDS))
        batch = self._choose("learner.batch", min(batch, 4096))
        steps = max(age / batch, 4000)
        rate = 0.01 * (steps / 4000) ** -0.3 * (self._tower.channels / 32) ** -0.5
        self._choose("optimizer.lr", float(f"{rate:.2g}"))
        self._choose("learner.warmup_samples", 40 * batch)
        self._choose("learner.max_average_samples", 1600 * batch)
        return batch

    def _selfplay(self, batch: int) -> None:
        machine, age, samples = self._machine, self._age(self._tower, 1), self._samples(self._tower)
        before = age - samples
        self._choose("search.visits", _visits_at(before))
        reuse = self._choose("replay.reuse", self._reuse(before))
        for start, visits in VISITS.items():
            if before < start < age - samples / 4:
                self._change("search.visits", (start - before) / samples, visits)
                if reuse != self._reuse(start):
                    reuse = self._reuse(start)
                    self._change("replay.reuse", (start - before) / samples, reuse)

        # A game that is under way for long is mostly played by old weights.
        lanes = machine.actors * (self.values["selfplay.batches_in_flight"] or machine.lanes)
        positions = samples / reuse
        is_brief = (
            machine.on_cpu and positions / (self._game.area / 2) < 200 * lanes * machine.batch
        )
        games = self._choose("selfplay.batch", machine.batch // 2 if is_brief else machine.batch)
        in_play = lanes * (games or machine.batch)

        # A round must be a small part of the window, or its games leave before they are learned.
        wanted = max(500, min(positions / 200, 5 * self._speed(self._tower, age) / reuse))
        batches = _clip(wanted * self._simulations(age) / in_play, 50, 1000)
        batches = self._choose("selfplay.round_batches", int(round(batches, -1)))
        least = _rounded(max(1500, 1.5 * in_play * batches / self._simulations(before), 4 * batch))
        most = [_rounded(_clip(age / 16, 1e6, 5e6)), *self._numbers("replay.min_positions")]
        self._choose("replay.max_positions", max(most))
        self._choose("replay.min_positions", min(least, *self._numbers("replay.max_positions")))

    def _curriculum(self) -> None:
        sizes = {size_nearest(self.values["game"], points) for points in CURRICULUM_POINTS}
        smaller = sorted(size for size in sizes if size < self._game.size)
        skips = self._start.work is not None or self.values["selfplay.openings"]
        boards = self._keep("curriculum", [] if skips else smaller[-2:])
        # A young network learns more about a large board from a small one's quicker games.
        is_large = self._game.area >= 2 * CURRICULUM_POINTS[-1]
        lingers = is_large and boards and "curriculum" in self._open
        self._keep("curriculum_share", 0.85 if lingers else 0.3)
        self._keep("curriculum_ratio", 4.0 if lingers else 1.0)

    def _samples(self, tower: Tower) -> float:
        """What the rest of the budget buys on the run's own board."""
        minutes, samples, spent = self.values["minutes"], self.values["samples"], self._start.spent
        left = math.inf if samples is None else samples - spent.samples
        if minutes is None and samples is None:
            minutes = spent.seconds / 60 + ENDLESS_MINUTES
        if minutes is not None:
            seconds = max(0, 60 * minutes - spent.seconds)
            guess = seconds * self._speed(tower, self._inherited(tower))
            left = min(left, seconds * self._speed(tower, self._inherited(tower) + guess / 2))
        return max(left, 1)

    def _inherited(self, tower: Tower) -> float:
        return (self._start.work or 0) / (tower.weights * self._game.point_count)

    def _age(self, tower: Tower, share: float) -> float:
        """All the work up to a share of the rest of the budget, in this tower's samples."""
        return self._inherited(tower) + share * self._samples(tower)

    def _speed(self, tower: Tower, age: float) -> float:
        """Samples a second. A cluster is taken to keep up with the learner."""
        plays_here = self.values["cluster.kind"] == "local" and not self.values["data"]
        simulations = plays_here * self._simulations(age) / self._reuse(age)
        batch, points = max(64, int(math.sqrt(age) / 10)), self._game.point_count
        return samples_per_second(self._machine, tower.weights, points, simulations, batch)

    def _simulations(self, age: float) -> float:
        """For each position."""
        visits = _visits_at(age) if "search.visits" in self._open else self.values["search.visits"]
        fast = self.values["search.fast_share"]
        return visits + self.values["search.fast_visits"] * fast / (1 - fast)

    def _reuse(self, age: float) -> float:
        """The dearer a position is beside a sample, the more often it is used."""
        cost = self._simulations(age) / evaluations_per_sample(self._machine)
        planned = round(_clip(1.5 * cost, 2.5, 4), 1)
        return planned if "replay.reuse" in self._open else self.values["replay.reuse"]


def _is_count(value: object) -> TypeGuard[int]:
    return isinstance(value, int) and 0 < value < 1e15


def _visits_at(age: float) -> int:
    return max(visits for start, visits in VISITS.items() if start <= max(age, 0))


def _clip(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def _power_of_two(value: float) -> int:
    return 2 ** round(math.log2(max(value, 1)))


def _rounded(value: float) -> int:
    """To two figures."""
    return int(float(f"{value:.2g}"))
