"""From a request to a plan. docs/plan.md states the formulas, and docs/methods.md the evidence."""

import math
from collections.abc import Mapping
from typing import Any

from gonnect.files.yaml_files import nested
from gonnect.games import Game, load_game
from gonnect.games.contract import OPTIONAL_KERNELS, kernels_of
from gonnect.games.registry import size_nearest

from ...models.abilities import abilities_in
from ..machine import Machine
from ..stage import share_spent
from .forecast import ENDLESS_MINUTES, forecast
from .plan import Plan
from .rates import (
    Tower,
    is_count,
    leaves_per_game,
    positions_per_game,
    samples_per_second,
    simulations_per_position,
)
from .request import GROWING, SCHEDULE, Request
from .start import Start

LADDER = [
    *(Tower(3, 32), Tower(4, 32), Tower(4, 48), Tower(6, 64)),
    *(Tower(8, 96), Tower(10, 128), Tower(15, 192), Tower(20, 256)),
]
LAYOUT = {"pool_every": 2, "stem_width": 1, "head_channels": 32}
SAMPLES_PER_WEIGHT = 8
GROWS_AT = 0.2  # Of what is left of the budget.
VISITS = {0: 17, 5e5: 33}  # From so many samples on.
CURRICULUM_POINTS = 25, 49, 81
MOST_SPREAD, SPREAD_POINTS = 0.15, 5.5  # The least spread is the second over the board's area.
MOST_REHEARSED, LEAST_CYCLE = 3, 100_000  # Boards; and samples, about a window's worth.
GENERATIONS, LEAST_GAMES = 20, 16  # On each board; and in play.
_STEP_SECONDS = 0.03  # The least work to give a GPU's step: twice what launching it takes.
_LEAST_STEPS = 10_000  # A GPU's larger batches must leave a run so many.
_FULL_RATE_STEPS = 4000  # A shorter run gains nothing from a higher rate.
_LEAST_RATE = 0.3  # Of a new network's learning rate, for a trained one.


def make_plan(request: Request, machine: Machine, start: Start) -> Plan:
    """A pure function. What the request gives, or schedules, goes on from its value in force."""
    most_games: dict[str, int] = {}
    for _ in range(5):  # Fewer games in play are slower, and so finish fewer.
        rule = _Rule(request, machine, start, most_games)
        plan = Plan.of(request, label_of(request, machine), rule.values)
        before = dict(most_games)
        for spell in forecast(plan, machine, start).spells:
            key = "selfplay.games" if spell.size == plan.stage.size else "curriculum_games"
            if spell.generations < GENERATIONS:
                allowed = max(LEAST_GAMES, int(0.8 * spell.games / machine.cards / GENERATIONS))
                most_games[key] = min(allowed, most_games.get(key, allowed))
        if most_games == before:
            break
    return plan


def label_of(request: Request, machine: Machine) -> str:
    """A run that meets another machine than its plan's is planned anew."""
    return f"{machine.name}, {machine.threads} thread(s), {request['cluster.kind']}"


class _Rule:
    """Each formula reads the settings that are given, or chosen before it."""

    def __init__(
        self, request: Request, machine: Machine, start: Start, most_games: Mapping[str, int]
    ) -> None:
        self._machine, self._start = machine, start
        self._game = load_game(request["game"], request["size"])
        self._learned = sorted(set(start.learned) & set(self._game.sizes))
        known = request.given | dict(start.settings)
        self.values = {k: v for k, v in known.items() if {k, SCHEDULE + k} & request.given.keys()}
        self._open = request.all.keys() - self.values.keys()
        self._fixed = set(self.values)
        self._inputs()
        self._tower = self._network()
        self._symmetry()
        self._learner()
        self._search()
        self._curriculum()
        self._rounds(most_games)
        self._rehearsal()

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
        return [n for n in found if is_count(n)]

    def _inputs(self) -> None:
        self._keep("features", self._game.training_features)
        # A teacher's values are better than its games' results.
        self._choose("replay.value_lambda", 0.0 if self.values["teacher"] else 0.9)
        self._choose("evaluation.games", 48 if self._machine.on_cpu else 256)
        # A score is played for until the board is full, and most of those moves are equally good.
        # But the larger the board, the less a move that does matter changes the value.
        spread = round(min(MOST_SPREAD, SPREAD_POINTS / self._game.area), 3)
        self._choose("search.least_spread", spread if _has_scores(self._game) else 0.0)

    def _network(self) -> Tower:
        """The largest tower that gets enough samples, grown from the one that suits the start."""
        is_new, keys = self._start.work is None, ("model.blocks", "model.channels")
        is_free = self._open.issuperset(keys)
        for key, value in self._start.settings.items():
            if key.startswith("model.") and not (is_new and is_free and key in keys):
                self.values.setdefault(key, value)
        for name, usual in LAYOUT.items() if is_new else ():
            self._keep(f"model.{name}", self._with_room(f"model.{name}", usual))
        largest = max(self._learned, default=self._game.size)
        self._keep("model.area_cap", load_game(self.values["game"], largest).area)
        now = Tower.of(nested(self.values)["model"])
        larger = (t for t in LADDER if t.blocks >= now.blocks and t.channels >= now.channels)
        towers = [now] if not is_free else LADDER if is_new else [now, *larger]

        def suited(share: float) -> Tower:
            fed = (tower for tower in towers if self._feeds(tower, now, share))
            return max(fed, key=lambda tower: tower.weights, default=towers[0])

        first, self._tower = suited(GROWS_AT) if is_new else now, suited(1)
        for key, before, after in zip(keys, first, self._tower, strict=True):
            self._choose(key, self._with_room(key, before))
            if after != before:
                self._change(key, GROWS_AT * (suited(GROWS_AT) == first), after)
        return self._tower

    def _feeds(self, tower: Tower, now: Tower, share: float) -> bool:
        """All the work must suffice for its weights, and this budget for those that it adds."""
        added = 0 if self._start.work is None else tower.weights - now.weights
        is_old_enough = self._age(tower, share) >= SAMPLES_PER_WEIGHT * tower.weights
        return is_old_enough and self._samples(tower) >= SAMPLES_PER_WEIGHT * added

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

    def _learner(self) -> None:
        age = self._age(self._tower, 1)
        batch = max(64, _power_of_two(math.sqrt(age) / 10))
        if not self._machine.on_cpu:
            filling = min(self._speed(self._tower, age) * _STEP_SECONDS, age / _LEAST_STEPS)
            batch = max(batch, 128, _power_of_two(filling))
        batch = self._choose("learner.batch", min(batch, 4096))
        # Steps of a large batch agree with one another, and at a high rate blow the weights up.
        rate = 0.01 * min((age / batch / _FULL_RATE_STEPS) ** -0.7, (64 / max(batch, 64)) ** 0.5)
        rate *= (self._tower.channels / 32) ** -0.5
        # A brief run has no time to make up for what a high rate shakes out of trained weights.
        rate *= max(_LEAST_RATE, math.sqrt(self._samples(self._tower) / age))
        self._choose("optimizer.lr", float(f"{rate:.2g}"))
        self._choose("learner.warmup_samples", 40 * batch)
        self._choose("learner.max_average_samples", 1600 * batch)

    def _search(self) -> None:
        age, samples = self._age(self._tower, 1), self._samples(self._tower)
        before, reuse = age - samples, self._at(age - samples)["replay.reuse"]
        for start in VISITS:
            if before < start < age - samples / 4:
                then, share = self._at(start), (start - before) / samples
                self._change("search.visits", share, then["search.visits"])
                if reuse != (reuse := then["replay.reuse"]):
                    self._change("replay.reuse", share, reuse)
        for key in "search.visits", "replay.reuse":
            self._choose(key, self._at(before)[key])

    def _games(self, most: Mapping[str, int], positions: float) -> float:
        """Returns the positions in all the batches in flight, as the run starts."""
        machine, leaves = self._machine, leaves_per_game(self.values)
        lanes = machine.actors * (self.values["selfplay.batches_in_flight"] or machine.lanes)
        is_brief = positions / positions_per_game(self._game) < 200 * lanes * machine.batch
        batch = machine.batch // 2 if machine.on_cpu and is_brief else machine.batch
        rows = lanes * (self._choose("selfplay.batch", batch) or machine.batch)
        # A game that is under way for long is mostly played by old weights.
        filling = rows if machine.on_cpu else int(rows / leaves)
        for key in "selfplay.games", "curriculum_games":
            games = min(filling, most.get(key, filling)) if "selfplay.batch" in self._open else rows
            self._choose(key, games if games < rows else None)
        first = self.values["curriculum_games" if self.values["curriculum"] else "selfplay.games"]
        return min(rows, (first or rows) * leaves)

    def _rounds(self, most_games: Mapping[str, int]) -> None:
        """A round is a small part of the window, or its games would leave it unlearned."""
        age = self._age(self._tower, 1)
        last = self._at(age)
        positions = self._samples(self._tower) / last["replay.reuse"]
        in_flight = self._games(most_games, positions)
        speed = self._speed(self._tower, age) / last["replay.reuse"]
        wanted = max(500, min(positions / 200, 5 * speed))
        most = 1000 if self._machine.on_cpu else 100  # A later board may have far more in flight.
        batches = _clip(wanted * simulations_per_position(last) / in_flight, 50, most)
        batches = self._choose("selfplay.round_batches", int(round(batches, -1)))
        a_round = in_flight * batches / simulations_per_position(self.values)
        least = _rounded(max(1500, 1.5 * a_round, 4 * self.values["learner.batch"]))
        window = [_rounded(_clip(age / 16, 1e6, 5e6)), *self._numbers("replay.min_positions")]
        self._choose("replay.max_positions", max(window))
        self._choose("replay.min_positions", min(least, *self._numbers("replay.max_positions")))

    def _curriculum(self) -> None:
        sizes = {size_nearest(self.values["game"], points) for points in CURRICULUM_POINTS}
        smaller = sorted(size for size in sizes if size < self._game.size)
        # What a network learns on one board carries over to twice the area, and little further.
        half = size_nearest(self.values["game"], max(self._game.area // 2, CURRICULUM_POINTS[-1]))
        learned = max(self._start.learned, default=0)
        due = {size for size in (*smaller[-2:], half) if size > learned}
        # A young network learns more about a large board from a small one's quicker games.
        is_large = self._game.area >= 2 * CURRICULUM_POINTS[-1]
        if is_large and 0 < self._inherited(self._tower) < self.values["curriculum_samples"]:
            due.add(half)
        ahead = sorted(size for size in due if size < self._game.size)
        boards = self._keep("curriculum", [] if self.values["selfplay.openings"] else ahead)
        lingers = is_large and boards and "curriculum" in self._open
        self._keep("curriculum_share", 0.85 if lingers else 0.3)
        self._keep("curriculum_ratio", 4.0 if lingers else 1.0)

    def _rehearsal(self) -> None:
        """A bot keeps up the smaller boards that it has learned."""
        is_free = not (self.values["data"] or self.values["selfplay.openings"])
        smaller = [size for size in self._learned if size < self._game.size and is_free]
        boards = self._keep("rehearsal.sizes", smaller[-MOST_REHEARSED:])
        # A spell of less than a round would be skipped.
        a_round = self.values["replay.min_positions"] * self.values["replay.reuse"]
        least = a_round * max(len(boards), 1) / max(self.values["rehearsal.share"], 0.01)
        self._keep("rehearsal.cycle_samples", _rounded(max(least, LEAST_CYCLE)))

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
        settings = self._at(age) | {"learner.batch": max(64, int(math.sqrt(age) / 10))}
        return samples_per_second(settings, self._machine, tower, self._game.point_count)

    def _at(self, age: float) -> dict[str, Any]:
        """The settings at that age. The dearer a position is, the more often it is used."""
        settings = dict(self.values)
        if "search.visits" in self._open:
            settings["search.visits"] = max(v for at, v in VISITS.items() if at <= max(age, 0))
        if "replay.reuse" in self._open:
            reuse = 0.15 * simulations_per_position(settings)
            settings["replay.reuse"] = round(_clip(reuse, 2.5, 4), 1)
        return settings


def _has_scores(game: Game) -> bool:
    return kernels_of(type(game))["score"] is not OPTIONAL_KERNELS["score"]


def _clip(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def _power_of_two(value: float) -> int:
    return 2 ** round(math.log2(max(value, 1)))


def _rounded(value: float) -> int:
    """To two figures."""
    return int(float(f"{value:.2g}"))
