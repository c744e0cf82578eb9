"""The work of a playtest on one board: training its bot, and the games that the bot then plays."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.openings import map_openings
from gonnect.evaluation.analysis.positions import analyse_all, chances_of, value_for
from gonnect.evaluation.matches.match import MatchGame, play_match
from gonnect.evaluation.solver.guided import GuidedSolver
from gonnect.games import Board, Game
from gonnect.inference.bot_file import BotFile
from gonnect.players import Budget, Player, load_player
from gonnect.players.bot import Bot
from gonnect.players.locate import locate_bot
from gonnect.players.style import Style
from gonnect.playtest.evidence import STRENGTHS, WEAKER, YARDSTICK, Evidence, Played
from gonnect.playtest.mirror import mirrors_of
from gonnect.training import events, train

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""From a label and a total, to a function that adds to the work done."""

MEASURING_SHARE = 0.5  # Of the minutes of training, which it adds to.
_FIRST_ROUND, _LARGEST_ROUND = 16, 64  # Games for each figure.
_VARIETY = 0.1  # Or self-play from the empty board would be a few games, repeated.
_MAP_VISITS = 100_000  # For all the first moves together.
_FAIR_MOVES = 4
_SOLVABLE_POINTS, _SOLVER_SECONDS, _SOLVER_MEGABYTES = 32, 60, 256


@dataclass(frozen=True)
class Limits:
    minutes: float | None
    samples: int | None
    games: int
    threads: int | None
    seed: int

    @property
    def measuring_seconds(self) -> float:
        return 60 * MEASURING_SHARE * (self.minutes or np.inf)


def playtest(
    game: Game, folder: Path, limits: Limits, progress: Progress
) -> tuple[BotFile, Evidence]:
    """It goes on from what the folder has for this version of the game."""
    run = folder / f"{game.name}-{game.size}-{game.version}"
    _train(game, run, limits, progress)
    trials = _Trials(game, BotFile.read(locate_bot(str(run))), run.with_suffix(".json"), limits)
    with progress(f"{game}: games for each figure", limits.games) as advance:
        advance(len(trials.evidence.strongest))
        for count in trials.rounds():
            advance(count)
    return trials.file, trials.evidence


def _train(game: Game, run: Path, limits: Limits, progress: Progress) -> None:
    settings = {
        **{"game": game.name, "size": game.size, "run_dir": str(run), "seed": limits.seed},
        **{"minutes": limits.minutes, "samples": limits.samples, "threads": limits.threads},
        "evaluation": {"time_share": 0, "final_games": 0},
    }
    with progress(f"{game}: per cent of training", 100) as advance:
        shown = 0

        def listen(event: events.Event) -> None:
            nonlocal shown
            if isinstance(event, events.Progressed):
                done = min(int(100 * (event.done or 0)), 100)
                advance(done - shown)
                shown = done

        if not train(settings, [listen]).is_finished:
            raise KeyboardInterrupt


class _Trials:
    def __init__(self, game: Game, file: BotFile, path: Path, limits: Limits) -> None:
        self.file, self._game, self._path, self._limits = file, game, path, limits
        self._bots = {visits: self._bot(visits) for visits in {*STRENGTHS, WEAKER}}
        self._best, self._empty = self._bots[STRENGTHS[-1]], Board(game=game, swap=False)
        self.evidence = Evidence.read(path, self._best.identity)
        self._random = np.random.default_rng([limits.seed, len(self.evidence.strongest)])

    def rounds(self) -> Iterator[int]:
        """Each adds games to every figure, and is saved. The first is played whatever it takes."""
        evidence, limits = self.evidence, self._limits
        self._best.check(self._game)
        while (done := len(evidence.strongest)) < limits.games:
            count = min(max(done, _FIRST_ROUND), _LARGEST_ROUND, limits.games - done)
            if done and evidence.seconds >= limits.measuring_seconds:
                return
            started = time.monotonic()
            if not done:
                self._study_first_moves()
            self._play_round(count)
            evidence.seconds += time.monotonic() - started
            evidence.write(self._path)
            yield count

    def _bot(self, visits: int) -> Bot:
        style, seed = Style(variety=_VARIETY), self._limits.seed
        return Bot(f"the bot at {visits} visits", self.file, Budget(visits), style, seed=seed)

    def _study_first_moves(self) -> None:
        evidence, effort = self.evidence, min(self._limits.measuring_seconds / 60, 1)
        visits = effort * _MAP_VISITS / len(self._empty.distinct_steps())
        found = map_openings(self._bot(max(int(visits), STRENGTHS[-1])), self._empty)
        evidence.first_moves = found.chances
        evidence.openings = {opening.moves[0]: [] for opening in found.fairest[:_FAIR_MOVES]}
        is_solved = evidence.exact and None not in evidence.exact.values()
        if len(found.chances) <= _SOLVABLE_POINTS and not is_solved:
            seconds = min(self._limits.measuring_seconds / 4, _SOLVER_SECONDS)
            with suppress(BadInput):  # Its rules depend on the past, or it has too many turns.
                solver = GuidedSolver(self._game, self._best, seconds, _SOLVER_MEGABYTES)
                evidence.exact = solver.solve(self._empty).moves

    def _play_round(self, count: int) -> None:
        evidence, half = self.evidence, 2 * ((count + 3) // 4)
        for visits in STRENGTHS:
            bot = self._bots[visits]
            evidence.plain.setdefault(visits, []).extend(self._self_play(bot, count, self._empty))
            if self._game.has_swap:
                games = self._self_play(bot, count, Board(game=self._game))
                evidence.with_swap.setdefault(visits, []).extend(games)
        for move, games in evidence.openings.items():
            (start := self._empty.copy()).step(move)
            games += self._self_play(self._best, half, start)
        for mirror in mirrors_of(self._game):
            games = self._match(mirror, self._bots[STRENGTHS[1]], half, self._empty)
            evidence.mirrors.setdefault(mirror.name, []).extend(games)
        evidence.depth += self._match(self._best, self._bots[WEAKER], 2 * half)
        evidence.yardstick += self._match(self._best, load_player(YARDSTICK), half)
        evidence.courses += map(self._course, evidence.strongest[len(evidence.courses) :][:half])

    def _self_play(self, bot: Bot, count: int, start: Board) -> list[Played]:
        """A opens the games with even numbers, so in the others the opener's score is B's."""
        games = enumerate(self._match(bot, bot, count, start))
        return [game._replace(score=1 - game.score) if n % 2 else game for n, game in games]

    def _match(self, a: Player, b: Player, count: int, start: Board | None = None) -> list[Played]:
        """With no `start`, from two random moves."""
        match = play_match(
            *(a, b, self._game, count),
            swap=start is not None and start.swap,
            openings=[] if start is None else [start],
            seed=int(self._random.integers(2**63)),
            threads=self._limits.threads,
        )
        return [*map(_played, match.games)]

    def _course(self, played: Played) -> list[float]:
        boards = played.positions(self._game)
        analyses = analyse_all(self._bots[STRENGTHS[1]], boards, lambda count: None)
        return [
            round(chances_of(value_for(_openers_colour(board), board, analysis)), 2)
            for board, analysis in zip(boards, analyses, strict=True)
        ]


def _played(game: MatchGame) -> Played:
    return Played(game.score, game.ending, " ".join(game.board.moves))


def _openers_colour(board: Board) -> str:
    return "white" if board.swapped else "black"
