"""The speed of each part of training, over all of the threads that a run would use."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch

from gonnect.games import Game, VectorEnv, load_game
from gonnect.games.batch import Roots
from gonnect.inference.calibration import Calibration
from gonnect.inference.quantize import Drift
from gonnect.search import Evaluator, FixedEvaluator, Search
from gonnect.system.threads import end_if_abandoned, in_threads

from .learning.feed import feed
from .learning.learner import Learner
from .machine import Machine
from .network.backends import backend_drift, selfplay_backends
from .network.devices import use_threads
from .network.plugins import build_network
from .plan.request import Request
from .replay.window import Replay
from .selfplay import in_play
from .selfplay.actor import Actor
from .selfplay.warm_up import brief
from .settings.resolving import plan_for
from .sizing import check_memory, size_run
from .stage import Stage

ENV_GAMES, SEARCH_GAMES, SEARCH_VISITS = 1024, 64, 64

Job = Callable[[], int]
"""Does a few milliseconds of work, and returns how much."""


def per_second(jobs: Sequence[Job], seconds: float) -> float:
    """Repeat each job on a thread of its own, once they have all been warmed up."""

    def repeat(job: Job) -> float:
        done, started = 0, time.perf_counter()
        while not done or time.perf_counter() - started < seconds:
            end_if_abandoned()
            done += job()
        return done / (time.perf_counter() - started)

    with ThreadPoolExecutor(len(jobs), initializer=use_threads, initargs=(1,)) as pool:
        list(pool.map(lambda job: job(), jobs))
        return sum(in_threads([partial(repeat, job) for job in jobs], pool=pool))


def medians(parts: Mapping[str, Sequence[Job]], seconds: float, turns: int) -> dict[str, float]:
    """The rate of each part. They take turns, so that a passing load does not fall on one."""
    rates = [[per_second(jobs, seconds) for jobs in parts.values()] for _ in range(turns)]
    return dict(zip(parts, np.median(rates, 0).tolist(), strict=True))


def env_job(game: Game) -> Job:
    """A random legal move, the step, and the next legal mask."""
    env = VectorEnv(ENV_GAMES, game.size, game.name, seed=0)

    def job() -> int:
        env.step(env.random_moves())
        env.legal_mask()
        return len(env)

    for _ in range(game.area):  # Or a short measurement would see only openings.
        job()
    return job


def search_job(game: Game) -> Job:
    """Searches from mid-game positions, observing the stones only, with no network."""
    roots = Roots(game, SEARCH_GAMES)
    shape = (SEARCH_GAMES, game.plane_count("stones"), *game.shape)
    search = Search(
        roots.follow,
        FixedEvaluator(shape, game.move_count),
        trees=SEARCH_GAMES,
        nodes=SEARCH_VISITS,
        move_count=game.move_count,
        seed=0,
    )
    games, scratch = in_play.new_games(game, roots.states), np.empty(game.move_count, np.int16)
    for index in range(SEARCH_GAMES):
        in_play.restart(game.rules, games, index, game.area // 2, scratch, search.rng)

    def job() -> int:
        search.simulations = 0
        for index in range(SEARCH_GAMES):
            search.start(index, SEARCH_VISITS)
        search.run()
        return search.simulations

    return job


def network_job(evaluators: Sequence[Evaluator], calibration: Calibration) -> Job:
    for evaluator in evaluators:
        evaluator.planes[:] = np.resize(calibration.planes, evaluator.planes.shape)

    def job() -> int:
        for evaluator in evaluators:
            evaluator.submit(len(evaluator.planes))
        for evaluator in evaluators:
            evaluator.wait()
        return sum(len(evaluator.planes) for evaluator in evaluators)

    return job


def selfplay_job(actor: Actor) -> Job:
    def job() -> int:
        actor.play(32)
        return actor.take()[1].simulations

    return job


def advice(rates: Mapping[str, float], config: Stage, device: torch.device) -> tuple[str, str]:
    """The part that takes longest for each position played, and what would relieve it."""
    search = config.search
    simulations = search.visits + search.fast_visits * search.fast_share / (1 - search.fast_share)
    seconds = {
        "search": simulations / rates["feed_sims_per_s"],
        "network": simulations / rates["net_evals_per_s"],
        "learner": config.replay.reuse / rates["train_samples_per_s"],
    }
    remedies = {
        "search": "more cores would help, and a larger model would cost little",
        "network": f"a faster {'CPU or a ' * (device.type == 'cpu')}GPU would help",
        "learner": "a lower replay.reuse or more search.visits would restore the balance",
    }
    limit = max(seconds, key=seconds.__getitem__)
    return limit, remedies[limit]


class Bench:
    """The parts of a run at its last stage, with an untrained network, and without its folder."""

    def __init__(self, request: Request) -> None:
        config = plan_for(request)[0].stages()[-1]
        machine = Machine.here(config.device, config.threads)
        self.config, self.game = config, load_game(config.game, config.size)
        self.device, self.sizing = machine.device, size_run(config, machine)
        plane_count = self.game.plane_count(config.features)
        check_memory(config, machine)
        self._shape = (self.sizing.batch, plane_count, *self.game.shape)
        self._calibration = Calibration.random(self.game, config.features)
        network = build_network(config.model, self.game, plane_count)
        self._learner = Learner(network, config, self.device)
        use_threads(1)
        self._backends = selfplay_backends(config.selfplay, self.device, self._learner.exporter)
        self.backend = self._backends.load(self._learner.average, self._calibration)

    def jobs(self) -> dict[str, list[Job]]:
        """By the names that `gonnect bench` gives their rates."""
        return {
            "env_steps_per_s": [env_job(self.game) for _ in range(self.sizing.actors)],
            "search_sims_per_s": [search_job(self.game) for _ in range(self.sizing.actors)],
            "feed_sims_per_s": self.selfplay_jobs(self.stand_in),
            "net_evals_per_s": self.network_jobs(),
            "selfplay_sims_per_s": self.selfplay_jobs(),
            "train_samples_per_s": [self.train_job()],
        }

    def network_jobs(self) -> list[Job]:
        lanes = range(self.sizing.lanes)
        return [
            network_job([self.backend.evaluator(self._shape) for _ in lanes], self._calibration)
            for _ in range(self.sizing.actors)
        ]

    def selfplay_jobs(self, evaluator: Callable[..., Evaluator] | None = None) -> list[Job]:
        """`evaluator` makes a stand-in for the network from a batch's shape."""
        make = evaluator or self.backend.evaluator
        return [selfplay_job(self._actor(make, n, self.config)) for n in range(self.sizing.actors)]

    def stand_in(self, shape: tuple[int, ...]) -> Evaluator:
        return FixedEvaluator(shape, self.game.move_count)

    def replay(self, positions: int = 2000) -> Replay:
        """Of games that the search plays alone."""
        replay = Replay(self.config.game, self.config.features, self.config.replay)
        actor = self._actor(self.stand_in, 0, brief(self.config))
        while replay.added < positions:
            actor.play(64)
            replay.add(actor.take()[0])
        return replay

    def train_job(self) -> Job:
        """Drawing a batch, and a step on it."""
        replay, random = self.replay(), np.random.default_rng(0)
        learner, batch = self._learner, self.config.learner.batch
        steps = 4 + 16 * self.sizing.samplers  # The first draws keep the device waiting.

        def job() -> int:
            use_threads(self.sizing.threads if self.device.type == "cpu" else 1)
            for drawn in feed(lambda: replay.sample(batch, random), steps, self.sizing.samplers):
                learner.step(learner.upload(drawn))
            learner.check_finite()  # It waits for the device.
            return steps * batch

        return job

    def drift(self) -> Drift:
        """Publish the learner's weights, and compare the back end with float32 on the CPU."""
        self.backend = self._backends.load(self._learner.network, self._calibration)
        return backend_drift(self.backend, self._learner.network, self._calibration)

    def _actor(self, evaluator: Callable[..., Evaluator], seed: int, config: Stage) -> Actor:
        evaluators = [evaluator(self._shape) for _ in range(self.sizing.lanes)]
        return Actor(
            self.game, config, evaluators, np.random.SeedSequence(seed), (), self.sizing.games
        )
