"""A GPU's plan, judged without the GPU: its throughput on a stand-in, or its learning for real.

The stand-in takes as long as the card would, by a model fitted to an H200. The search, the replay,
the sampler and, with several cards, Ray are real. To stand for a host with more cores, the clock
runs slower. The run is played until its first step, and then for a while at its plan's last stage.

With --real the card's plan is trained on this CPU, for the samples that the card would make.
"""

import argparse
import json
import math
import signal
import sys
import tempfile
import time
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from stand_in_card import installed, weights_of, work_seconds

from gonnect.cli.train_display import TrainDisplay
from gonnect.errors import BadInput
from gonnect.games import load_game
from gonnect.runs import Run
from gonnect.search import FixedEvaluator
from gonnect.system.hardware import usable_cores
from gonnect.training import events, load_config, trainer
from gonnect.training.launch import train_by
from gonnect.training.machine import Machine
from gonnect.training.network.shape import network_of
from gonnect.training.outlook import Outlook
from gonnect.training.plan.cards import CARDS, machine_with
from gonnect.training.plan.plan import Plan
from gonnect.training.plan.rates import simulations_per_position
from gonnect.training.replay.games import Games, each_game, joined, no_games
from gonnect.training.selfplay.actor import Actor, Effort
from gonnect.training.selfplay.local import SelfPlay
from gonnect.training.selfplay.warm_up import brief
from gonnect.training.settings.resolving import plan_for
from gonnect.training.sizing import size_run
from gonnect.training.sources import from_selfplay
from gonnect.training.stage import Stage
from gonnect.training.state import TrainingState
from gonnect.training.storage.writer import RunWriter

CORE_SPEEDS = {"t4": 0.4}  # Of a usual host's cores, against this machine's, where it is not 1.
HOST_SECONDS_A_POINT = 1e-7  # Of a simulation, on this machine, roughly.
START_SECONDS = 70  # Real ones: the most that the first step is waited for.
LEAST_ROUNDS = 3  # For a rate.
NO_EVALUATION = {"evaluation.time_share": 0, "evaluation.final_games": 0}


def games_under_way(config: Stage, machine: Machine) -> Games:
    """At all stages, as a run's are once it has been on its board for a while."""
    game, sizes = load_game(config.game, config.size), size_run(config, machine)
    shape = machine.cards * sizes.in_play, game.plane_count("stones"), *game.shape
    actor = Actor(
        game, brief(config), [FixedEvaluator(shape, game.move_count)], np.random.SeedSequence(0)
    )
    actor.play(4 * game.area)
    return actor.lanes[0].unfinished()


def slowness_for(machine: Machine, point_seconds: float) -> float:
    """Enough for our cores to do what the host's would: no more than the cards can ask of them."""
    speed = CORE_SPEEDS.get(machine.name, 1)
    cores = min(machine.threads * speed, max(2 * HOST_SECONDS_A_POINT / point_seconds, speed))
    return max(machine.cards * cores / usable_cores(), speed)


def pace_by_searches(actors: SelfPlay, config: Stage) -> None:
    """Games that were under way end in a bunch. Those that no search has paid for are dropped."""
    finish_round, cost = actors.finish_round, simulations_per_position(config.flat())
    credit = 0.0

    def paced() -> tuple[Games, Effort]:
        nonlocal credit
        games, effort = finish_round()
        credit += effort.simulations / cost
        paid = [no_games(actors.game)]
        for game in each_game(games):
            if credit > 0:
                credit -= game.positions
                paid.append(game)
        return joined(paid), effort

    actors.finish_round = paced  # type: ignore[method-assign]


class Round(NamedTuple):
    seconds: float
    samples: int
    owes_a_step: bool
    dropped: int
    untrained: int


def rounds_of(plan: Plan, machine: Machine, real_seconds: float, *, is_start: bool) -> list[Round]:
    """How the run stood after each round: from the start to the first step, or from mid-run."""
    state, config, rounds = TrainingState(plan, machine, print), plan.stage, []
    source = state.source
    assert isinstance(source, from_selfplay.SelfPlaySource)
    if not is_start:
        source.unfinished[config.size] = games_under_way(config, machine)
    end = math.inf

    def listen(event: events.Event) -> None:
        nonlocal end
        if isinstance(event, events.Started):
            print(*event.plan, sep="\n", file=sys.stderr)
            end = time.monotonic() + real_seconds
            if not is_start:
                pace_by_searches(source.actors, config)
        elif isinstance(event, events.Progressed):
            now, replay = event.counters, source.replay
            has_filled = replay.owes(config.learner.batch)
            left = replay.dropped, replay.dropped_untrained
            rounds.append(Round(now.seconds, now.samples, has_filled, *left))
            if time.monotonic() >= end or (is_start and has_filled):
                signal.raise_signal(signal.SIGINT)

    with tempfile.TemporaryDirectory() as folder:
        run = RunWriter(Run(Path(folder)), print)
        with closing(trainer.Trainer(state, run, listen)) as loop:
            loop.run()
    return rounds


def simulate(machine: Machine, overrides: list[str], real_seconds: float) -> dict[str, Any]:
    request = load_config("preset=gpu", "device=cpu", *overrides)
    evaluating = request["evaluation.time_share"]
    plan, _ = plan_for(request.naming(NO_EVALUATION), machine)
    last = plan.stages()[-1].changed({"curriculum": [], "minutes": None, "samples": None})
    weights = weights_of(network_of(last))
    slowness = slowness_for(machine, work_seconds(machine, weights, 1, learns=False))
    with installed(machine, last.game, slowness):
        start = rounds_of(plan, machine, START_SECONDS, is_start=True)[-1]
        late = replace(plan, stage=last, steps=())
        rounds = rounds_of(late, machine, real_seconds, is_start=False)
    timed = [one for one in rounds if one.samples]
    if len(timed) <= LEAST_ROUNDS:
        sys.exit("Too few rounds of training ended in the time to give a rate. Raise --seconds.")
    seconds, dropped = timed[-1].seconds - timed[0].seconds, timed[-1].dropped - timed[0].dropped
    rate = (timed[-1].samples - timed[0].samples) / seconds
    print(
        f"Simulated, with the clock at {1 / slowness:.2f} of its speed. The hour's samples "
        f"are extrapolated from {seconds:.0f} s ({len(timed) - 1} rounds) at the plan's last "
        f"stage, less {evaluating:.1%} for evaluation; earlier stages are faster. The untrained "
        f"share is of the {dropped:,} positions that left the window in that time.",
        file=sys.stderr,
    )
    return {
        "first_step_seconds": start.seconds if start.owes_a_step else None,
        "untrained_share": (timed[-1].untrained - timed[0].untrained) / dropped
        if dropped
        else None,
        "generations": Outlook.of(plan, None, machine).figures()["generations"],
        "reuse": last.replay.reuse,
        "samples_per_hour": (1 - evaluating) * 3600 * rate,
        "blocks": last.model.get("blocks"),
        "channels": last.model.get("channels"),
        "visits": last.search.visits,
    }


def train_for_real(machine: Machine, overrides: list[str]) -> dict[str, float | None]:
    plan, saved = plan_for(load_config("preset=gpu", "device=cpu", *overrides), machine)
    samples = Outlook.of(plan, saved, machine).figures()["samples"]
    plan = replace(plan, stage=plan.stage.changed({"minutes": None, "samples": samples}))
    with TrainDisplay([]) as display, redirect_stdout(sys.stderr):
        return vars(train_by(plan, saved, [display], machine).counters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("card", choices=CARDS)
    parser.add_argument("overrides", nargs="*", help="settings as for train, such as minutes=60")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--cards", type=int, choices=range(1, 9), default=1, help="with their cores")
    kind.add_argument("--real", action="store_true", help="train the card's plan on this CPU")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--seconds", type=float, default=150, help="real ones, at the last stage")
    arguments = parser.parse_intermixed_args()
    machine, cards = machine_with(arguments.card), arguments.cards
    machine = replace(machine, cores=cards * machine.cores, cards=cards)
    overrides = arguments.overrides + ["cluster=ray"] * (cards > 1)
    try:
        if arguments.real:
            figures = train_for_real(machine, overrides)
        else:
            figures = simulate(machine, overrides, arguments.seconds)
    except BadInput as error:
        parser.exit(2, f"{error}\n")
    lines = (f"{key}{' (simulated)' * (not arguments.real)}: {n}" for key, n in figures.items())
    print(json.dumps(figures) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
