"""Reading a run's games, `bot.evaluate` and `data=`, on 9x9 and one core, by CPU time."""

import shutil
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import gonnect
from gonnect.inference.runtime import Session
from gonnect.players.bot import Bot
from gonnect.players.specs import load_bot
from gonnect.runs import Run
from gonnect.training import events, load_config, train
from gonnect.training.benchmark import Bench
from gonnect.training.network.lineage import features_of

COMMON = "device=cpu", "threads=1", "size=9", "model=small", "learner.batch=128"
UNEXAMINED = "evaluation.time_share=0", "evaluation.final_games=0"
BOARDS, SECONDS = 256, 20


def rate_of(job: Callable[[], int], seconds: float) -> float:
    job()
    done, started = 0, time.process_time()
    while time.process_time() - started < seconds:
        done += job()
    return done / (time.process_time() - started)


def reading(run: Path) -> None:
    """With values and policies, of the run and of one that has its shards ten times over."""
    longer, shards = shutil.copytree(run, run.with_name("longer")), Run(run).shards()
    for number, shard in enumerate(10 * shards, 1):
        shutil.copy(shard, longer / "replay" / f"{number:08d}.npz")
    for folder in run, longer:
        job = partial(games_read, folder)
        rate = rate_of(job, 2)
        tracemalloc.start()
        games, peak = job(), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"read_games: {rate:,.0f} games/s over {games:,} games, in {peak / 1e6:.1f} MB.")


def games_read(run: Path) -> int:
    return sum(len(game.values) == len(game.policies) for game in gonnect.read_games(run))


def evaluating(run: Path) -> None:
    """The bare network has its planes ready, and the best of several batch sizes."""
    boards = []
    for game in islice(cycle(gonnect.read_games(run)), BOARDS):
        boards.append(board := gonnect.Board(9, swap=False))
        for move in game.board.moves[: len(game.moves) // 2]:
            board.play(move)
    for name, spec in ("builtin", "builtin"), ("4x32", str(run)):
        bot = load_bot(spec)
        print(f"evaluate, {name}: {evaluating_share(bot, boards)}")


def evaluating_share(bot: Bot, boards: list[gonnect.Board]) -> str:
    planes = np.array([board.planes(features_of(bot.file)) for board in boards])
    session = Session(bot.file.model)

    def bare(batch: int) -> float:
        parts = np.split(planes, len(planes) // batch)
        return rate_of(lambda: sum(len(session(part)[1]) for part in parts), 0.5)

    best = max((8, 32, BOARDS), key=bare)
    rates = [(rate_of(lambda: len(bot.evaluate(boards).value), 0.5), bare(best)) for _ in range(3)]
    share = statistics.median(ours / theirs for ours, theirs in rates)
    return f"{statistics.median(ours for ours, _ in rates):,.0f} boards/s, {share:.0%} of bare f32."


def learning(run: Path) -> None:
    """The whole loop, with its measuring and saving. The bare learner runs after each round."""
    folder = run.with_name("student")
    config = load_config(*COMMON, *UNEXAMINED, f"data={run}", f"run_dir={folder}", "minutes=null")
    bare, spent = Bench(config).train_job(), np.zeros((2, 2))  # Samples and seconds, of each.
    last = [0.0, 0.0]

    def take_turn(event: events.Event) -> None:
        if isinstance(event, events.Progressed):
            now, turn = time.process_time(), event.counters.samples - last[0]
            samples = sum(bare() for _ in range(2))
            if last[0]:
                spent[:] += (turn, now - last[1]), (samples, time.process_time() - now)
            last[:] = event.counters.samples, time.process_time()

    train(config.naming({"samples": int(SECONDS * rate_of(bare, 1))}), [take_turn])
    ours, theirs = spent[:, 0] / spent[:, 1]
    print(f"data=: {ours:,.0f} samples/s, {ours / theirs:.0%} of the bare learner.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "run")
        brief = "search.visits=4", "curriculum=[]", "replay.keep=all", "replay.reuse=0.2"
        budget = "minutes=null", "samples=3000"
        train(load_config(*COMMON, *UNEXAMINED, *brief, *budget, f"run_dir={run}"))
        for measure in reading, evaluating, learning:
            measure(run)


if __name__ == "__main__":
    main()
