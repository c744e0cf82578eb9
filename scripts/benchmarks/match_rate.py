"""The simulation rate of a match, 400 games on 9x9 at 64 visits, beside that of self-play."""

import time

from gonnect import load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.search import Search
from gonnect.system.patching import patched
from gonnect.training import load_config
from gonnect.training.benchmark import Bench, per_second


def match_rate(bench: Bench) -> float:
    counts, run = [], Search.run

    def counted(search: Search, width: int = 1) -> None:
        before = search.simulations
        run(search, width)
        counts.append(search.simulations - before)

    bot = load_player("builtin@64")
    bot.check(bench.game)
    started = time.perf_counter()
    with patched(Search, "run", counted):
        match = play_match(bot, bot, bench.game, 400)
    print(f"Against itself: {match.tally}, {match.elo}; {match.distinct_games} distinct games.")
    return sum(counts) / (time.perf_counter() - started)


def main() -> None:
    bench = Bench(load_config("device=cpu", "size=9", "init=builtin"))
    jobs = bench.selfplay_jobs()
    before, match, after = per_second(jobs, 5), match_rate(bench), per_second(jobs, 5)
    selfplay = (before + after) / 2
    print(f"Simulations/s: self-play {selfplay:,.0f}, match {match:,.0f} ({match / selfplay:.0%}).")


if __name__ == "__main__":
    main()
