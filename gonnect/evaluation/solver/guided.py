"""A solver that follows a network's best moves to the end, in place of deepening move by move."""

import time
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.solver.exact import OutOfResources, Solver
from gonnect.evaluation.solver.search import ASKS, FULL, MAX_DEPTH, RUNNING, advise, begin, resume
from gonnect.evaluation.solver.table import OPEN, describe
from gonnect.games import Game, contract
from gonnect.games.batch import observe_all
from gonnect.inference.cpu import CpuEvaluators
from gonnect.players import Player

# The attacker first keeps to positions that the network values so highly, and then takes more.
_FIRST_LEAST, _LEAST_STEP = 0.3, 0.15
_FIRST_PAUSES, _MOST_PAUSES = 500, 200_000  # In one probe, which then gives way to the others.


class GuidedSolver(Solver):
    def __init__(
        self, game: Game, guide: Player, seconds: float = 120, megabytes: float = 1024
    ) -> None:
        if guide.file is None:
            raise BadInput(f"{guide.name} has no network, so it cannot guide the solver")
        guide.file.check(game, guide.name)
        super().__init__(game, seconds, megabytes)
        self._path.probe["guided"] = True
        self._network = CpuEvaluators(guide.file, exact=True)(game, 1)
        self._planes = self._network.planes.reshape(1, -1, game.point_count)
        self._failures: Counter[tuple[bytes, int]] = Counter()

    def values(
        self,
        states: Sequence[np.ndarray],
        colour: int | None = None,
        on_positions: Callable[[int], None] = lambda count: None,
    ) -> list[int | None]:
        """Mirror images are searched once, since a network may advise another way in each."""
        keys = [*map(self._key, states)]
        distinct = dict(zip(keys, states, strict=True))
        found = super().values([*distinct.values()], colour, on_positions)
        by_key = dict(zip(distinct, found, strict=True))
        return [by_key[key] for key in keys]

    def _key(self, state: np.ndarray) -> tuple[int, int, bytes]:
        rules = self.game.rules
        image = self.table.images[describe(rules, self.table, state)]
        return contract.mover(rules, state), contract.result(rules, state), image.tobytes()

    def _probe(self, state: np.ndarray, attacker: int, depth: int, deadline: float) -> int:
        """`depth` only says how long it may take."""
        search, name = (self.game.rules, self.table, self._path), (state.tobytes(), attacker)
        least = _FIRST_LEAST - _LEAST_STEP * self._failures[name]
        value = begin(*search, state, attacker, MAX_DEPTH)
        for _ in range(min(_FIRST_PAUSES * (1 + depth**2), _MOST_PAUSES)):
            if value not in (RUNNING, FULL, ASKS):
                self._failures[name] += 1
                return value
            if value == FULL or time.monotonic() >= deadline:
                raise OutOfResources("memory" if value == FULL else "time")
            if value == ASKS:
                self._advise(least)
            value = resume(*search, self._steps)
        self._path.probe["closed"] = False
        return OPEN

    def _advise(self, least: float) -> None:
        ply = self._path.probe["ply"][0]
        observe_all(self.game.rules, self._path.states[ply : ply + 1], self._planes)
        self._network.submit(1)
        logits, values = self._network.wait()
        advise(self._path, logits[0], float(values[0]), least)
