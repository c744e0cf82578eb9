"""`gonnect.match` and `gonnect.rate`: the commands of those names, from Python."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

from gonnect.errors import BadInput
from gonnect.evaluation.matches.match import MAX_GAMES, MatchGame, play_match
from gonnect.evaluation.matches.openings import checked_opening, read_openings
from gonnect.evaluation.matches.pairings import EVEN, RANDOM, Openings
from gonnect.evaluation.matches.result import MatchResult, figures_of
from gonnect.evaluation.matches.sides import Chooser, Guest, game_for
from gonnect.evaluation.matches.statistics import MAX_SPRT_ELO, Sprt
from gonnect.evaluation.rating.entrants import Entrant, distinct, entrants_of
from gonnect.games import Board, Game
from gonnect.players import Player, load_player

Side = str | Path | Chooser


@dataclass(frozen=True)
class Rating:
    """A row of `gonnect rate --csv`."""

    player: str
    elo: float
    elo_low: float | None
    elo_high: float | None
    chance_of_best: float
    """That it is truly the strongest of the players."""
    games: int
    seconds: float | None
    """With `samples`, what a bot's training cost."""
    samples: int | None
    chance_of_best_in_run: float | None
    """The same, among the checkpoints of its run."""


def match(
    a: Side,
    b: Side,
    *,
    size: int | None = None,
    game: str | None = None,
    games: int = 100,
    swap: bool = False,
    openings: str | Path | Iterable[Board] | None = None,
    sprt: tuple[float, float] | None = None,
    seed: int | None = None,
) -> MatchResult:
    """Play A against B. Each is a spec such as `rave@100`, or an object with `choose(board)`.

    `openings` is a kind, a path or a list of boards, and `sprt` a pair such as `(0, 50)`.

    Your own object plays one game at a time, on a copy of the board, and is known by its `name` or
    else its class's. Its illegal move is a forfeit, and its exception is passed on. Bots that are
    named by a spec run on the CPU.
    """
    _check_whole("games", games, 1, MAX_GAMES)
    test = None if sprt is None else _sprt(sprt)
    with ExitStack() as stack:
        players = _Players(stack, game, seed)
        first, second = players.load(a), players.load(b)
        rules = _game([first, second], game, size, swap)
        starts = "" if openings is None else _openings(openings, rules)
        played = play_match(
            first, second, rules, int(games), swap=swap, openings=starts, sprt=test, seed=seed
        )
    _warn_of_forfeits(played.games)
    figures = figures_of(played, first.name, second.name, test)
    return MatchResult(**figures, boards=[one.board for one in played.games])


def rate(
    players: Iterable[Side],
    *,
    size: int | None = None,
    game: str | None = None,
    baseline: Side = "rave@100",
    precision: int = 60,
    games: int = 2000,
    swap: bool = False,
    openings: str | None = None,
    seed: int | None = None,
    results: str | Path | None = None,
) -> list[Rating]:
    """Rate players and runs on one scale: the baseline first, and then as they are given.

    Results are kept only if `results` names a file, which knows your own objects by name alone.
    Like the command, it sets `RUN:best`.
    """
    from gonnect.evaluation.rating import files, standings, tournament  # Slow to import.

    if isinstance(players, str | Path) or not isinstance(players, Iterable):
        raise BadInput(f"rate takes a list of players and runs, not {repr(players)[:40]}")
    _check_whole("precision", precision, 5, 1000)
    _check_whole("games", games, tournament.LEAST_GAMES, MAX_GAMES)
    if not isinstance(openings, str | None):
        raise BadInput(f"rate's openings are {EVEN!r} or {RANDOM!r}, not {repr(openings)[:40]}")
    ended: list[MatchGame] = []
    with ExitStack() as stack:
        loaded = _Players(stack, game, seed)
        entrants = [Entrant(loaded.load(baseline))]
        entrants += [entrant for side in players for entrant in loaded.entrants(side)]
        entrants = distinct(entrants)
        rated = standings.rate(
            entrants,
            _game([entrant.player for entrant in reversed(entrants)], game, size, swap),
            reach=precision,
            games_each=games,
            swap=swap,
            openings=openings or "",
            seed=seed,
            results_file=None if results is None else Path(results),
            keeps_results=results is not None,
            on_game=lambda one: ended.append(one) if one.forfeit else None,
        )
    _warn_of_forfeits(ended)
    files.write_into_runs(rated, warnings.warn)
    return [Rating(**files.row(rated, entrant)) for entrant in entrants]


class _Players:
    """Those that it loads from specs are closed with `stack`."""

    def __init__(self, stack: ExitStack, game: str | None, seed: int | None) -> None:
        if seed is not None:
            _check_whole("seed", seed, 0, 2**63)
        self._stack, self._game, self._seed = stack, game, seed
        self._guests: dict[int, Guest] = {}

    def load(self, side: Side) -> Player:
        if isinstance(side, str | Path):
            player = load_player(side, game=self._game, seed=self._seed)
            return self._stack.enter_context(closing(player))
        if isinstance(side, Player) and side.forks_apart:
            return side
        if id(side) not in self._guests:
            guest = Guest(side)
            if any(other.name == guest.name for other in self._guests.values()):
                guest.name += f" #{len(self._guests) + 1}"
            self._guests[id(side)] = guest
        return self._guests[id(side)]

    def entrants(self, side: Side) -> Iterable[Entrant]:
        is_spec = isinstance(side, str | Path)
        return entrants_of(str(side), self.load) if is_spec else [Entrant(self.load(side))]


def _game(players: Sequence[Player], name: str | None, size: int | None, swap: bool) -> Game:
    game = game_for(players, name, size)
    if swap and not game.has_swap:
        raise BadInput(f"swap=True does not apply: {game.title} has no swap rule")
    return game


def _openings(given: str | Path | Iterable[Board], game: Game) -> Openings:
    if isinstance(given, str) and given.lower() in (EVEN, RANDOM):
        return given.lower()
    if isinstance(given, str | Path):
        return read_openings(given, game, warnings.warn, lambda board: board)
    if not isinstance(given, Iterable) or not (boards := [checked_opening(b, game) for b in given]):
        raise BadInput("openings is 'even', 'random', a path, or a list of one Board or more")
    return boards


def _sprt(bounds: tuple[float, float]) -> Sprt:
    match bounds:
        case (Real(), Real()) if -MAX_SPRT_ELO <= bounds[0] < bounds[1] <= MAX_SPRT_ELO:
            return Sprt(*bounds)
    raise BadInput(f"sprt is a low and a high Elo figure within {MAX_SPRT_ELO} of 0, as in (0, 50)")


def _check_whole(name: str, value: object, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise BadInput(f"{name} is a whole number from {least} to {most}, not {repr(value)[:30]}")


def _warn_of_forfeits(games: Iterable[MatchGame]) -> None:
    if causes := [game.forfeit for game in games if game.forfeit]:
        warnings.warn(f"{len(causes)} games were forfeited, the first by {causes[0]}", stacklevel=3)
