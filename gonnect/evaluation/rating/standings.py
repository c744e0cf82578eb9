"""Rating entrants against each other, and what the ratings say of them and of their runs."""

import warnings
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gonnect.errors import BadInput, UnknownBoard
from gonnect.evaluation.matches.match import MatchGame, play_match
from gonnect.evaluation.matches.pairings import kind_of
from gonnect.evaluation.matches.statistics import Estimate
from gonnect.evaluation.rating.entrants import Entrant
from gonnect.evaluation.rating.ledger import Ledger, conditions_of
from gonnect.evaluation.rating.ratings import Ratings, Results
from gonnect.evaluation.rating.tournament import sharpen
from gonnect.games import Game

MAX_PLAYERS = 500


@dataclass(frozen=True)
class Standings:
    entrants: Sequence[Entrant]
    """The baseline first."""
    numbers: dict[str, int]
    """Players by their identity. Entrants that play alike share a number."""
    results: Results
    ratings: Ratings
    game: Game
    openings: str

    def number(self, entrant: Entrant) -> int:
        return self.numbers[entrant.player.identity]

    def elo(self, entrant: Entrant, above: Entrant | None = None) -> Estimate:
        return self.ratings.elo(self.number(entrant), self.number(above or self.entrants[0]))

    def games(self, entrant: Entrant | None = None) -> int:
        """Those of one entrant, or all."""
        number = entrant and self.number(entrant)
        return sum(2 * len(s) for pair, s in self.results.items() if number in (*pair, None))

    def ranked(self, entrants: Sequence[Entrant]) -> list[Entrant]:
        """The best first, the later of equals first, and last those that are gone."""
        latest = entrants[::-1]
        return sorted(latest, key=lambda e: (e.checkpoint in self.gone, -self.elo(e).elo))

    def chance_of_best(self, entrant: Entrant) -> float:
        """Among those that are not gone."""
        return self._chance(entrant, None)

    def chance_of_best_in_run(self, entrant: Entrant) -> float | None:
        return self._chance(entrant, entrant.run) if entrant.run else None

    @cached_property
    def gone(self) -> set[Path]:
        """The checkpoints that a run, still training, has thinned since they were read."""
        return {e.checkpoint for e in self.entrants if e.checkpoint and not e.checkpoint.exists()}

    @cached_property
    def runs(self) -> dict[Path, list[Entrant]]:
        """Each run's checkpoints, oldest first."""
        runs: dict[Path, list[Entrant]] = {}
        for entrant in sorted(self.entrants, key=lambda entrant: entrant.spent("minutes")):
            if entrant.run:
                runs.setdefault(entrant.run, []).append(entrant)
        return runs

    def weights_at(self, run: Path, moment: float, unit: str = "minutes") -> np.ndarray:
        """For `Ratings.of`: a run at some moment, between the checkpoints on either side."""
        times = [entrant.spent(unit) for entrant in self.runs[run]]
        weights = np.zeros(len(self.numbers))
        for entrant, alone in zip(self.runs[run], np.eye(len(times)), strict=True):
            weights[self.number(entrant)] += np.interp(moment, times, alone)
        return weights

    def _chance(self, entrant: Entrant, run: Path | None) -> float:
        return 0.0 if entrant.checkpoint in self.gone else self._chances[run][self.number(entrant)]

    @cached_property
    def _chances(self) -> dict[Path | None, dict[int, float]]:
        """Within each run, and under None among all."""
        found = {}
        for run, entrants in [(None, self.entrants), *self.runs.items()]:
            if present := sorted(
                {self.number(e) for e in entrants if e.checkpoint not in self.gone}
            ):
                chances = self.ratings.chances_of_best(present).tolist()
                found[run] = dict(zip(present, chances, strict=True))
        return found


def rate(
    entrants: Sequence[Entrant],
    game: Game,
    *,
    reach: float,
    games_each: int,
    swap: bool = False,
    openings: str = "",
    seed: int | None = None,
    results_file: Path | None = None,
    keeps_results: bool = True,
    on_game: Callable[[MatchGame], None] = lambda game: None,
    on_ratings: Callable[[Ratings], None] = lambda ratings: None,
    warn: Callable[[str], None] = warnings.warn,
) -> Standings:
    """Rate to ±`reach` Elo above the first entrant, playing only what the ledger lacks.

    A forfeit is a loss in these ratings, but the ledger does not keep it for later ones.
    """
    by_identity = {entrant.player.identity: entrant.player for entrant in entrants}
    identities, players = list(by_identity), list(by_identity.values())
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise BadInput(f"rate takes 2 to {MAX_PLAYERS} different players, the baseline included")
    kind = kind_of(openings, swap)
    newest = {entrant.run: entrant for entrant in entrants}
    for entrant in entrants:
        with warnings.catch_warnings():
            if entrant.run and entrant is not newest[entrant.run]:  # It may be of the curriculum.
                warnings.simplefilter("ignore", UnknownBoard)
            entrant.player.check(game)
    conditions = conditions_of(game, kind)
    ledger = Ledger(results_file, conditions, players, warn) if keeps_results else None
    results = ledger.results() if ledger else {}

    def play(a: int, b: int, games: int) -> list[float]:
        # Under one seed too, each match must have other openings than those that are counted.
        label = f"{seed} {identities[a]} {identities[b]} {len(results.get((a, b), ()))}"
        own = None if seed is None else zlib.crc32(label.encode())
        match = play_match(
            players[a],
            players[b],
            game,
            games,
            swap=swap,
            openings=openings,
            seed=own,
            on_game=on_game,
        )
        if ledger:
            ledger.add(a, b, match.played_out)
        return match.pair_scores

    for ratings in sharpen(len(players), results, play, reach=reach, games_each=games_each):
        on_ratings(ratings)
    numbers = {identity: number for number, identity in enumerate(identities)}
    return Standings(entrants, numbers, results, ratings, game, kind)
