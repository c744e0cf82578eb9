"""An actor: one thread's games against itself."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gonnect.games import Game
from gonnect.games.batch import Roots
from gonnect.search import Evaluator, Search

from ..replay.games import Games, joined
from ..stage import Stage
from . import in_play


@dataclass
class Effort:
    """Work done by actors. Seconds are summed over threads."""

    simulations: int = 0
    search_seconds: float = 0.0
    network_seconds: float = 0.0
    publishing_seconds: float = 0.0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


class Lane:
    """The games that share one batch."""

    def __init__(
        self,
        game: Game,
        config: Stage,
        evaluator: Evaluator,
        seed: np.random.SeedSequence,
        openings: Sequence[np.ndarray],
        count: int,
    ) -> None:
        search, selfplay = config.search, config.selfplay
        roots = Roots(game, count)
        self.game = game
        self.search = Search(
            roots.follow,
            evaluator,
            trees=count,
            nodes=search.nodes,
            move_count=game.move_count,
            settings=search.settings(),
            seed=seed,
        )
        self.games = in_play.new_games(game, roots.states)
        self.finished: list[Games] = []
        self._outbox = in_play.new_outbox(game, 8 * game.move_cap)
        self._habits = in_play.Habits(
            pace=search.pace(),
            cooling_moves=game.size,
            random_start_share=selfplay.random_start_share,
            random_start_moves=selfplay.random_start_moves,
            book=in_play.new_book(openings),
            goes_on=True,
        )
        scratch, rng = np.empty(game.move_count, np.int16), self.search.rng
        for index in range(count):
            in_play.start_next(game.rules, self._habits, self.games, index, scratch, rng)

    def wind_down(self) -> None:
        """Play the games to their ends, and begin no more."""
        self._habits = self._habits._replace(goes_on=False)

    def submit(self) -> None:
        rules, search = self.game.rules, self.search
        while not in_play.advance(
            rules,
            search.forest,
            search.settings,
            self._habits,
            self.games,
            self._outbox,
            search.rng,
        ):
            self.finished.append(self._outbox.take())
        search.submit()

    def take_finished(self) -> list[Games]:
        finished, self.finished = [*self.finished, self._outbox.take()], []
        return finished

    def unfinished(self) -> Games:
        outbox = in_play.new_outbox(self.game, len(self.games.states) + self.games.lengths.sum())
        for index in np.flatnonzero(~self.games.is_retired).tolist():
            in_play.write_out(self.game.rules, self.games, index, outbox)
        return outbox.take()


class Actor:
    """With two lanes, a device works on one batch while the thread fills the other."""

    def __init__(
        self,
        game: Game,
        config: Stage,
        evaluators: Sequence[Evaluator],
        seed: np.random.SeedSequence,
        openings: Sequence[np.ndarray] = (),
        games: int | None = None,
    ) -> None:
        """With so many `games` in each lane, or else one for each row of a batch."""
        self.lanes = [
            Lane(game, config, one, seed.spawn(1)[0], openings, games or len(one.planes))
            for one in evaluators
        ]
        self._effort = Effort()

    def play(self, batches: int) -> None:
        """Run so many batches in each lane. They stay in flight until `play` or `settle`."""
        started, waited = time.perf_counter(), 0.0
        for _ in range(batches):
            for lane in self.lanes:
                waited += lane.search.receive()
                lane.submit()
        self._account(started, waited)

    def settle(self) -> None:
        self._account(time.perf_counter(), sum(lane.search.receive() for lane in self.lanes))

    def take(self) -> tuple[Games, Effort]:
        """The games finished and the work done since the last call."""
        effort, self._effort = self._effort, Effort()
        for lane in self.lanes:
            effort.simulations += lane.search.simulations
            lane.search.simulations = 0
        return joined([games for lane in self.lanes for games in lane.take_finished()]), effort

    def _account(self, started: float, waited: float) -> None:
        self._effort.search_seconds += time.perf_counter() - started - waited
        self._effort.network_seconds += waited
