"""Our rates, as `gonnect bench` defines them."""

from gonnect import Board, load_player
from gonnect.games import load_game
from gonnect.system.hardware import usable_cores
from gonnect.training import load_config
from gonnect.training.benchmark import Bench, Job, env_job, per_second, search_job

SIZES = {"gonnect": 9, "hex": 11}
ROLLOUTS = 1000


def steps(game: str, seconds: float) -> float:
    return per_second(
        [env_job(load_game(game, SIZES[game])) for _ in range(usable_cores())], seconds
    )


def search(game: str, seconds: float) -> float:
    return per_second(
        [search_job(load_game(game, SIZES[game])) for _ in range(usable_cores())], seconds
    )


def rollouts(game: str, seconds: float) -> float:
    def job() -> Job:
        player, board = load_player(f"uct@{ROLLOUTS}"), Board(SIZES[game], game, swap=False)
        return lambda: ROLLOUTS * bool(player.choose(board))

    return per_second([job() for _ in range(usable_cores())], seconds)


def selfplay(game: str, seconds: float) -> float:
    return per_second(_bench(game, "stones").selfplay_jobs(), seconds)


def selfplay_with_features(game: str, seconds: float) -> float:
    return per_second(_bench(game, "all").selfplay_jobs(), seconds)


def network(game: str, seconds: float) -> float:
    return per_second(_bench(game, "all").network_jobs(), seconds)


def _bench(game: str, features: str) -> Bench:
    board = f"game={game}", f"size={SIZES[game]}"
    return Bench(load_config(*board, "device=cpu", "model=medium", f"features={features}"))
