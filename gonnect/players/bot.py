"""The player that a network guides."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Self

import numpy as np

from gonnect.errors import UnknownBoard
from gonnect.games import Board, Game
from gonnect.games.turns import turn_name
from gonnect.inference.bot_file import BotFile
from gonnect.inference.cpu import CpuEvaluators, EvaluatorFactory
from gonnect.players.answers import Answer, ExactNetwork
from gonnect.players.player import (
    Analysis,
    Analyst,
    Budget,
    Candidate,
    opens_under_swap,
    or_swap,
    require_ongoing,
    snapshot,
)
from gonnect.players.style import Style
from gonnect.players.tactics import short_win
from gonnect.players.thinker import MAX_THREADS, Thinker
from gonnect.randomness import Seed
from gonnect.search.outcome import Result
from gonnect.search.settings import SearchSettings
from gonnect.system.hardware import usable_cores
from gonnect.system.threads import takes_turns


class Bot(Analyst):
    file: BotFile
    forks_apart = keeps_tree = True

    def __init__(
        self,
        name: str,
        file: BotFile,
        budget: Budget,
        style: Style | None = None,
        *,
        evaluators: EvaluatorFactory | None = None,
        seed: Seed = None,
    ) -> None:
        """`evaluators` run its network on a device, in place of the CPU."""
        super().__init__(name, budget, seed)
        self.file, self.style = file, style or Style()
        self.usual_size = file.info.sizes[-1] if file.info.sizes else None
        self.batched, self.on_device = budget.seconds is None, evaluators is not None
        self._evaluators = evaluators or CpuEvaluators(file, exact=self.style.exact)
        self._thinkers: dict[bool, Thinker] = {}
        self._met: set[Game] = set()  # Its forks share it.
        self._exact = ExactNetwork(file, self._meet)

    @property
    def identity(self) -> str:
        return f"{self.file.checksum[:16]}@{self.budget},{self.style.identity}"

    def check(self, game: Game) -> None:
        self._meet(game)
        # A rehearsal loads the network and every kernel, which no timed move should wait for.
        board, twin = Board(game.size, game.name, swap=False), self.fork()
        board.play(twin.choose(board, Budget(2)))
        twin.analyse(board, Budget(2))

    def fork(self, seed: Seed = None) -> Self:
        other = super().fork(seed)
        other._thinkers = {}
        return other

    def search_settings(self, game: Game) -> SearchSettings:
        return self.style.search_settings(game, len(self.file.info.planes))

    def evaluate(self, boards: Iterable[Board]) -> Answer:
        """The network's own policy, value and ownership for each board, with no search."""
        return self._exact.evaluate(boards)

    @takes_turns
    def analyse(self, board: Board, budget: Budget | None = None) -> Analysis:
        board = snapshot(board)
        return self._analysis(board, self._think(board, budget or self.budget), 0)

    @takes_turns
    def analyse_many(self, boards: Iterable[Board], budget: Budget | None = None) -> list[Analysis]:
        budget = budget or self.budget
        if budget.visits is None or budget.seconds is not None or budget.stop is not None:
            return super().analyse_many(boards, budget)
        searched = self._think_many([*map(snapshot, boards)], budget.visits)
        return [self._analysis(*done) for done in searched]

    @takes_turns
    def choose_explained(self, board: Board, budget: Budget | None = None) -> tuple[str, Analysis]:
        """No other thread's search may come between the analysis and the step."""
        return super().choose_explained(board, budget)

    @takes_turns
    def choose_many(self, boards: Iterable[Board]) -> list[str]:
        if not self.batched or self.budget.visits is None:
            return super().choose_many(boards)
        boards = [*map(snapshot, boards)]
        steps: dict[Board, list[str]] = {b: [] for b in boards if not opens_under_swap(b)}
        going = list(steps)
        while going:
            for done in self._think_many(going, self.budget.visits):
                steps[done[0]].append(or_swap(done[0], *self._pick(*done)))
            going = [board for board in going if board.game.longest_turn > 1]
            for board in going:
                board.step(steps[board][-1])
            going = [board for board in going if board.is_mid_turn]
        return [turn_name(steps[b]) if b in steps else self.choose(b) for b in boards]

    @takes_turns
    def glance(self, boards: Sequence[Board]) -> list[float]:
        searched = self._think_many(boards, 1)
        return [thinker.search.conclude(index)[0].value for _, thinker, index in searched]

    @takes_turns
    def _decide(self, board: Board, budget: Budget) -> tuple[str, float]:
        return self._pick(board, self._think(board, budget), 0)

    def _step_after(self, board: Board, analysis: Analysis) -> tuple[str, float]:
        return self._pick(board, self._thinker(board.game, None), 0)

    def _meet(self, game: Game) -> None:
        """Every use of the network passes here."""
        if game not in self._met:
            meet(self.file, game, self.name)
            self._met.add(game)

    def _thinker(self, game: Game, visits: int | None) -> Thinker:
        thinker = self._thinkers.get(visits is None)
        if thinker is None or (thinker.game, thinker.visits) != (game, visits):
            self._meet(game)
            thinker = Thinker(game, self._evaluators, self.search_settings(game), visits)
            self._thinkers[visits is None] = thinker
        return thinker

    def _think(self, board: Board, budget: Budget) -> Thinker:
        require_ongoing(board)
        deadline, thinker = budget.deadline(), self._thinker(board.game, None)
        thinker.think(board, budget, deadline, self._random, self._threads(budget))
        return thinker

    def _threads(self, budget: Budget) -> int:
        """Threads race, so a count of visits gets one: a seed then repeats the search."""
        if self.style.threads or budget.visits or self.on_device:
            return self.style.threads or 1
        return min(self.cores or usable_cores(), MAX_THREADS)

    def _think_many(
        self, boards: Sequence[Board], visits: int
    ) -> Iterator[tuple[Board, Thinker, int]]:
        """Each board with its tree, which is good until the next board is taken."""
        for game, alike in groupby(boards, lambda board: board.game):
            thinker = self._thinker(game, visits)
            while part := [*islice(alike, thinker.trees)]:
                thinker.think_many(part, self._random)
                yield from ((board, thinker, index) for index, board in enumerate(part))

    def _pick(self, board: Board, thinker: Thinker, index: int) -> tuple[str, float]:
        result, weights = thinker.search.conclude(index)
        if (win := _short_win(board, result)) is not None:
            return win, 1.0
        move, is_opening = result.move, len(board.steps) <= 2 * board.game.size
        if self.style.temperature > 0:
            move = self._draw((weights / weights.max()) ** (1 / self.style.temperature), move)
        elif self.style.variety > 0 and result.visits > 1 and is_opening:
            thinker.search.keep_near_best(index, self.style.variety, weights)
            move = self._draw(weights, move)
        return _names(thinker, index)[move], result.value

    def _draw(self, weights: np.ndarray, default: int) -> int:
        totals = weights.cumsum(dtype=float)
        if not totals[-1] > 0:
            return default
        return int(totals.searchsorted(self._random.random() * totals[-1], "right"))

    def _analysis(self, board: Board, thinker: Thinker, index: int) -> Analysis:
        result, names = thinker.search.conclude(index)[0], _names(thinker, index)
        best, value = names[result.move], result.value
        candidates = {
            names[line.moves[0]]: Candidate(
                move=names[line.moves[0]],
                visits=line.visits,
                value=None if math.isnan(line.value) else line.value,
                prior=line.prior,
                line=tuple(names[step] for step in line.moves),
                proven=line.proven,
            )
            for line in thinker.search.lines(index)
        }
        if (win := _short_win(board, result)) is not None:
            best, value, found = win, 1.0, candidates[win]
            candidates[win] = Candidate(win, max(found.visits, 1), 1.0, found.prior, (win,), True)
        ranked = sorted(candidates.values(), key=lambda c: (c.move != best, -c.visits, -c.prior))
        turn = self._turn_along(board, ranked[0].line)
        return Analysis(turn, value, result.visits, tuple(ranked), bool(win or result.proof))


def meet(file: BotFile, game: Game, name: str) -> None:
    """Refuse a game that a bot cannot play, and warn of a board that it has not learned."""
    file.check(game, name)
    if caveat := file.info.caveat(game.size):
        warnings.warn(f"{name}: {caveat}", UnknownBoard, stacklevel=2)


def _names(thinker: Thinker, index: int) -> dict[int, str]:
    """The board's name for each move of a tree."""
    mapping = thinker.game.symmetries[thinker.symmetries[index]]
    return dict(zip(mapping.tolist(), thinker.game.move_names, strict=True))


def _short_win(board: Board, result: Result) -> str | None:
    game, found = board.game, (result.visits, result.proof, result.proof_length)
    move = short_win(game.rules, board.state(), game.move_count, *found)
    return game.move_names[move] if move >= 0 else None
