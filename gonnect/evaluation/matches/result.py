"""A match's figures, as `gonnect match --json` and `gonnect.match` give them."""

from dataclasses import asdict, dataclass, field
from typing import Any

from gonnect.evaluation.matches.match import Match
from gonnect.evaluation.matches.statistics import Sprt
from gonnect.games import Board


@dataclass(frozen=True)
class MatchResult:
    """The figures are from A's side, but `forfeits` counts those of both players.

    `gonnect match --json` has the same keys, without `boards`.
    """

    a: str
    b: str
    game: str
    size: int
    openings: str
    """`even`, `random`, `given`, or under swap `own`."""
    games: int
    wins: int
    losses: int
    draws: int
    score: float
    elo: float
    elo_low: float | None
    """With `elo_high`, the 95% interval. An open end is None."""
    elo_high: float | None
    distinct_games: int
    swaps: int
    forfeits: int
    by_colour: dict[str, dict[str, int]] = field(repr=False)
    by_ending: dict[str, dict[str, int]] = field(repr=False)
    boards: list[Board] = field(repr=False, compare=False)
    """The games, in the order of their start. A has the opener's seat in the first of each pair."""
    sprt: dict[str, Any] | None = None


def figures_of(match: Match, a: str, b: str, sprt: Sprt | None) -> dict[str, Any]:
    game = match.games[0].board.game
    figures = {
        **{"a": a, "b": b, "game": game.name, "size": game.size},
        "openings": match.openings,
        "games": len(match.games),
        **asdict(match.tally),
        "score": match.score,
        **match.elo.figures(),
        "distinct_games": match.distinct_games,
        "swaps": match.swaps,
        "forfeits": match.forfeits.wins + match.forfeits.losses,
        "by_colour": {k: asdict(tally) for k, tally in match.tallies_by("a_colour").items()},
        "by_ending": {k: asdict(tally) for k, tally in match.tallies_by("ending").items()},
    }
    if sprt:
        ratio = sprt.log_likelihood_ratio(match.pair_scores)
        figures["sprt"] = {**asdict(sprt), "llr": ratio, "verdict": match.verdict}
    return figures
