"""A model of the training loop's speed."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self, TypeGuard

from gonnect.games import Game
from gonnect.search.gumbel import batches_needed

from ..machine import Machine

LAUNCH_SECONDS = 2.5e-4  # What a batch of any size costs a card beyond its work, as on an H200.
_SEARCH_SECONDS = 1.5e-7  # Of a thread, for a simulation at one point, on a slow host.
_SAMPLER_SECONDS = 2e-7  # The same for making a sample.
_SAMPLES_PER_THREAD = 32  # Of a batch. With fewer, another thread adds nothing.
_STEP_POINTS = 3500  # On a CPU the optimizer's step costs what so many points of samples do.
_CPU_EFFICIENCY, _GPU_EFFICIENCY = 0.95, 0.7  # Of the whole loop, against its bare parts.


class Tower(NamedTuple):
    blocks: int
    channels: int

    @classmethod
    def of(cls, model: Mapping[str, Any]) -> Self:
        """A user's network may mean anything by these keys, and is taken for a 4x32."""
        sizes = (model.get("blocks"), 4), (model.get("channels"), 32)
        return cls(*(size if is_count(size) else usual for size, usual in sizes))

    @property
    def weights(self) -> int:
        return 20 * self.blocks * self.channels**2  # Two 3x3 layers a block, and a tenth more.


def is_count(value: object) -> TypeGuard[int]:
    return isinstance(value, int) and 0 < value < 1e15


def evaluations_per_sample(machine: Machine) -> float:
    """Those that cost what one trained sample does. int8 makes a CPU's cheap."""
    return 10 if machine.on_cpu else 3


def samples_per_second(
    settings: Mapping[str, Any], machine: Machine, tower: Tower, points: int
) -> float:
    """The slowest part sets it. Other machines are taken to keep up with the learner."""
    assert machine.work
    plays_here = not (settings["cluster.address"] or settings["data"])
    simulations = plays_here * simulations_per_position(settings) / settings["replay.reuse"]
    learning = tower.weights * points / machine.work
    evaluating = simulations * learning / evaluations_per_sample(machine)
    searching, sampling = simulations * points * _SEARCH_SECONDS, points * _SAMPLER_SECONDS
    if machine.on_cpu:
        stepping = tower.weights * _STEP_POINTS / machine.work / settings["learner.batch"]
        everything = (learning + stepping + sampling + evaluating + searching) / machine.actors
        threads = min(machine.actors, max(1, settings["learner.batch"] // _SAMPLES_PER_THREAD))
        return _CPU_EFFICIENCY / max(everything, (learning + stepping) / threads + sampling)
    leaves = settings.get("selfplay.batch") or machine.batch
    if games := settings.get("selfplay.games"):
        machine = machine.playing(games)
        leaves = min(leaves, games * leaves_per_game(settings) / (machine.actors * machine.lanes))
    playing = evaluating + simulations * LAUNCH_SECONDS / leaves
    card = max(learning, (learning + playing) / machine.cards)
    host = max(
        (searching + sampling) / (machine.cards * machine.threads), sampling / machine.samplers
    )
    return _GPU_EFFICIENCY / max(card, host)


def simulations_per_position(settings: Mapping[str, Any]) -> float:
    visits, fast = settings["search.visits"], settings["search.fast_share"]
    return visits + settings["search.fast_visits"] * fast / (1 - fast)


def leaves_per_game(settings: Mapping[str, Any]) -> float:
    """What one game adds to a batch that has room, on average."""
    if settings["search.root"] != "gumbel" or settings["search.fast_share"]:
        return 1.0
    visits = settings["search.visits"]
    return visits / batches_needed(settings["search.candidates"], visits)


def positions_per_game(game: Game) -> float:
    """A guess. A score is played for until the board is full, but is settled by half way."""
    return game.area / 2
