"""What int8 costs in Elo at a given drift, beside what its speed gains, for quantize.py's limits.

A network is made to drift by giving its activations so many times the range that they need.
"""

import argparse
import time
from functools import partial

from gonnect.evaluation.matches.match import play_match
from gonnect.games import Game, load_game
from gonnect.inference import quantize
from gonnect.inference.calibration import Calibration
from gonnect.inference.runtime import OnnxEvaluator, Session
from gonnect.players.bot import Bot
from gonnect.players.specs import load_bot
from gonnect.system.patching import patched


def coarse(bot: Bot, positions: Calibration, times: float) -> tuple[Session, quantize.Drift]:
    needed = quantize._Rewriter._needed_ranges

    def wider(rewriter: quantize._Rewriter) -> dict[str, tuple[float, float]]:
        return {name: (times * low, times * high) for name, (low, high) in needed(rewriter).items()}

    with patched(quantize._Rewriter, "_needed_ranges", wider):
        return quantize.quantize(bot.file.model, *positions)


def seconds(session: Session, positions: Calibration) -> float:
    started = time.process_time()
    for _ in range(20):
        session(positions.planes[:32])
    return time.process_time() - started


def evaluator(session: Session, planes: int, game: Game, batch: int) -> OnnxEvaluator:
    return OnnxEvaluator(session, (batch, planes, *game.shape))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("times", type=float, nargs="*", default=[3, 6])
    parser.add_argument("--bot", default="builtin")
    parser.add_argument("--size", type=int, default=7)
    parser.add_argument("--visits", type=int, default=16)
    parser.add_argument("--games", type=int, default=1000, help="0 gives only the drifts")
    arguments = parser.parse_args()
    exact = load_bot(f"{arguments.bot}@{arguments.visits},exact=1")
    game, planes = load_game(exact.file.info.game, arguments.size), len(exact.file.info.planes)
    floats = Session(exact.file.model)
    positions = Calibration.played_by(floats, game, planes)
    speed = seconds(floats, positions) / seconds(coarse(exact, positions, 1)[0], positions)
    slower = max(1, round(arguments.visits / speed))
    players = {
        f"float32 in int8's time, {slower} visits": load_bot(f"{arguments.bot}@{slower},exact=1")
    }
    for times in arguments.times:
        session, (kl, error) = coarse(exact, positions, times)
        name, network = (
            f"policy KL {kl:.3f}, value error {error:.3f}",
            partial(evaluator, session, planes),
        )
        players[name] = Bot(name, exact.file, exact.budget, evaluators=network)
    for name, player in players.items():
        match = arguments.games and play_match(
            player, exact, game, arguments.games, seed=1, threads=1
        )
        print(f"{name}: {match.tally}, {match.elo}" if match else name, flush=True)


if __name__ == "__main__":
    main()
