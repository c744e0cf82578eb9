"""What a plan should come to, by the model of the loop's speed."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gonnect.games import load_game

from ..machine import Machine
from ..sizing import size_run
from ..stage import Stage
from .plan import Plan
from .rates import Tower, positions_per_game, samples_per_second
from .start import Start

ENDLESS_MINUTES = 1440  # What a run with no budget is planned for.
_SLICES = 200


@dataclass
class Spell:
    """On one board."""

    size: int
    samples: float = 0.0
    positions: float = 0.0
    games: float = 0.0
    generations: float = 0.0
    """Its finished games, divided by the games in play."""


class Forecast(NamedTuple):
    """Of the rest of the budget."""

    spells: list[Spell]
    seconds: float
    work: float

    @property
    def samples(self) -> int:
        return round(sum(spell.samples for spell in self.spells))

    @property
    def games(self) -> int:
        return round(sum(spell.games for spell in self.spells))

    @property
    def generations(self) -> float:
        return min((spell.generations for spell in self.spells), default=0.0)


def forecast(plan: Plan, machine: Machine, start: Start) -> Forecast:
    """Follows the schedule and the curriculum, a slice of the budget at a time."""
    seconds, samples, work = start.spent.seconds, float(start.spent.samples), 0.0
    budget, size = plan.stage, start.size
    if budget.budget_spent(0, 0) is None:
        budget = replace(budget, minutes=seconds / 60 + ENDLESS_MINUTES)
    spent = budget.budget_spent(seconds, int(samples)) or 0
    spells: list[Spell] = []
    speeds: dict[tuple[int, int], float] = {}
    for done in range(_SLICES if spent < 1 else 0):
        stage = (plan := plan.at(seconds, int(samples))).stage
        size = max(
            size, stage.size_at(int(samples), stage.budget_spent(seconds, int(samples)) or 0)
        )
        if not spells or spells[-1].size != size:
            spells.append(Spell(size))
        if (key := (size, len(plan.steps))) not in speeds:
            speeds[key] = _speed(stage, machine, size)
        game, share = load_game(stage.game, size), spent + (1 - spent) * (done + 1) / _SLICES
        limits = (
            budget.minutes and (share * 60 * budget.minutes - seconds) * speeds[key],
            budget.samples and share * budget.samples - samples,
        )
        more = min(limit for limit in limits if limit is not None)
        seconds, samples = seconds + more / speeds[key], samples + more
        work += more * Tower.of(stage.model).weights * game.point_count
        positions = 0 if stage.data else more / stage.replay.reuse
        spells[-1].samples += more
        spells[-1].positions += positions
        spells[-1].games += (games := positions / positions_per_game(game))
        spells[-1].generations += games / (machine.cards * size_run(stage, machine, size).in_play)
    return Forecast(spells, seconds - start.spent.seconds, work)


def _speed(stage: Stage, machine: Machine, size: int) -> float:
    seconds, flat, tower = 0.0, stage.flat(), Tower.of(stage.model)
    for board, share in stage.rehearsal.shares(size).items():
        settings = flat | {"selfplay.games": stage.games_on(board)}
        points = load_game(stage.game, board).point_count
        seconds += share / samples_per_second(settings, machine, tower, points)
    return (1 - stage.evaluation.time_share) / seconds
