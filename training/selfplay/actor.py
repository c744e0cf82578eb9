"""An actor: one thread's games against itself."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gonnect.games import Game
from gonnect.games.batch import Roots
from gonnect.randomness import below
from gonnect.search import Evaluator, Search

from ..config import SearchConfig, TrainConfig
from ..replay.games import Games, joined, unsearched
from . import in_play


@dataclass
class Effort:
    """Work done by actors. Seconds are summed over threads."""

    simulations: int = 0
    search_seconds: float = 0.0
    network_seconds: float = 0.0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


def tree_nodes(config: SearchConfig) -> int:
    return max(config.visits, config.fast_visits) + config.candidates


def random_start_share(config: TrainConfig, game: Game) -> float:
    share = config.selfplay.random_start_share
    return float(np.clip(14 / game.area, 0.3, 0.9) if share is None else share)


class Lane:
    """The games that share one batch."""

    def __init__(
        self,
        game: Game,
        config: TrainConfig,
        evaluator: Evaluator,
        seed: np.random.SeedSequence,
        openings: Sequence[np.ndarray],
    ) -> None:
        count, search, selfplay = len(evaluator.planes), config.search, config.selfplay
        roots = Roots(game, count)
        self.game, self._openings = game, openings
        self.search = Search(
            roots.follow,
            evaluator,
            trees=count,
            nodes=tree_nodes(search),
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
            random_start_share=random_start_share(config, game),
            random_start_moves=selfplay.random_start_moves,
        )
        self._drill_share = 1.0 if openings else selfplay.drill_share * game.has_drills
        self._drill_random = np.random.default_rng(*seed.spawn(1))
        if openings:  # They take the place of drills, and may be longer.
            self.games = self.games._replace(drills=np.zeros_like(self.games.moves))
            first = joined([unsearched(game, self._drill()) for _ in range(count)])
            in_play.read_in(game.rules, self.games, first, 0)
            return
        # Staggered, so that the first games do not all end at the same late moment.
        scratch, rng = np.empty(game.move_count, np.int16), self.search.rng
        for index in range(count):
            moves = below(rng, game.area // 2)
            in_play.restart(game.rules, self.games, index, moves, scratch, rng)

    def deal_drills(self) -> None:
        """Settle how each row's next game begins. A drill is slow to make, so none is spare."""
        if self._drill_share:
            for index in np.flatnonzero(self.games.drill_lengths == in_play.UNDEALT):
                moves = self._drill() if self._drill_random.random() < self._drill_share else ()
                self.games.drills[index, : len(moves)] = moves
                self.games.drill_lengths[index] = len(moves) or in_play.NO_DRILL

    def submit(self) -> None:
        rules, search = self.game.rules, self.search
        if self._openings:  # A game from a late one may end within a few batches.
            self.deal_drills()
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
        for index in range(len(self.games.states)):
            in_play.write_out(self.game.rules, self.games, index, outbox)
        return outbox.take()

    def _drill(self) -> np.ndarray:
        if self._openings:
            return self._openings[int(self._drill_random.integers(len(self._openings)))]
        return np.array(self.game.drill(self._drill_random), np.int16)


class Actor:
    """With two lanes, a device works on one batch while the thread fills the other."""

    def __init__(
        self,
        game: Game,
        config: TrainConfig,
        evaluators: Sequence[Evaluator],
        seed: np.random.SeedSequence,
        openings: Sequence[np.ndarray] = (),
    ) -> None:
        self.lanes = [Lane(game, config, one, seed.spawn(1)[0], openings) for one in evaluators]
        self._effort = Effort()

    def play(self, batches: int) -> None:
        """RunWriter so many batches in each lane. They stay in flight until `play` or `settle`."""
        started, waited = time.perf_counter(), 0.0
        for lane in self.lanes:
            lane.deal_drills()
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
