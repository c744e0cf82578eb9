"""Our rates, as `gonnect bench` defines them."""

from gonnect import Board, load_player
from gonnect.games import load_game
from gonnect.hardware import usable_cores
from gonnect.training import load_config
from gonnect.training.rates import Bench, Job, env_job, per_second, search_job

GAME, ROLLOUTS = load_game(size=9), 1000


def steps(seconds: float) -> float:
    return per_second([env_job(GAME) for _ in range(usable_cores())], seconds)


def search(seconds: float) -> float:
    return per_second([search_job(GAME) for _ in range(usable_cores())], seconds)


def rollouts(seconds: float) -> float:
    def job() -> Job:
        player, board = load_player(f"uct@{ROLLOUTS}"), Board(9, swap=False)
        return lambda: ROLLOUTS * bool(player.choose(board))

    return per_second([job() for _ in range(usable_cores())], seconds)


def selfplay(seconds: float) -> float:
    return per_second(_bench("stones").selfplay_jobs(), seconds)


def selfplay_with_features(seconds: float) -> float:
    return per_second(_bench("all").selfplay_jobs(), seconds)


def network(seconds: float) -> float:
    return per_second(_bench("all").network_jobs(), seconds)


def _bench(features: str) -> Bench:
    return Bench(load_config("device=cpu", "size=9", "model=medium", f"features={features}"))
