"""What every player offers, and what those that evaluate positions offer besides."""

import copy
import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Self

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import SWAP, Board, Game
from gonnect.games.turns import turn_name
from gonnect.inference.bot_file import BotFile
from gonnect.randomness import Seed
from gonnect.system.threads import Turns

FAIR_SHARE = 0.25
"""An opening is fair within this share of the way from the most even first move to the average.

A margin in value would not do, since a bot's values lie close together on a large board.
"""


class Forfeit(Exception):
    """A player cannot go on with a game, and so loses it."""


class Resignation(Forfeit):
    """A player gives a game up. Unlike any other `Forfeit`, that is a true result."""


@dataclass(frozen=True)
class Budget:
    """A search ends at the first limit that it reaches, or when another thread sets `stop`.

    Visits are whole and at least 1, and seconds are finite and at least 0.
    """

    visits: int | None = None
    seconds: float | None = None
    stop: threading.Event | None = None

    def __post_init__(self) -> None:
        visits, seconds = self.visits, self.seconds
        if visits is not None:
            if not (_is_from(1, visits) and visits % 1 == 0):
                raise BadInput(f"a search needs at least one visit, and whole ones, not {visits!r}")
            object.__setattr__(self, "visits", int(visits))
        is_endless = seconds == math.inf and visits is None and self.stop is None
        if seconds is not None and (is_endless or not _is_from(0, seconds)):
            raise BadInput(f"a search needs a finite time of 0 seconds or more, not {seconds!r}")
        if self.stop is not None and not hasattr(self.stop, "is_set"):
            raise BadInput(f"a search's stop is a threading.Event, not {self.stop!r}")

    def __str__(self) -> str:
        return f"{self.seconds:g}s" if self.visits is None and self.seconds else str(self.visits)

    def deadline(self) -> float:
        return math.inf if self.seconds is None else time.monotonic() + self.seconds

    def stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()


def _is_from(least: int, number: Any) -> bool:
    return isinstance(number, Real) and float(number) >= least  # NaN is not.


_BRIEFLY = Budget(8)


@dataclass(frozen=True)
class Candidate:
    """One move of an analysis."""

    move: str
    """Where a turn has several steps, this and each move of `line` is one step."""
    visits: int
    value: float | None
    """For the player who makes the move; None if it was never visited."""
    prior: float
    """What the search used: a bot's policy to the power `sharpness`, scaled to sum to 1.

    `rave` and `uct` give every move the same.
    """
    line: tuple[str, ...]
    """The best play from here, this move first."""
    proven: bool = False


@dataclass(frozen=True)
class Analysis:
    """What a search has found."""

    move: str
    """The best move on the board, as a whole turn. It is never swap."""
    value: float
    """In [-1, 1], for the player to move."""
    visits: int
    candidates: tuple[Candidate, ...] = field(repr=False)
    """Every legal move on the board, best first."""
    proven: bool = False


class Player(ABC):
    """Threads that share a player take turns; `fork` makes another, to think at the same time.

    The attributes below say what it can do, so that no caller has to ask for its type.
    """

    file: BotFile | None = None
    """The network that it plays with, if any."""
    usual_size: int | None = None
    """The board to play on if none is named. None leaves that to the game."""
    forks_apart = False
    """Whether its forks share no state, so that a match may play them on several threads."""
    batched = True
    """Whether a match should give it many games at once, or one after another."""
    on_device = False
    """Whether it thinks on a GPU, which wants a few full batches and not many small ones."""
    keeps_tree = False
    """Whether one search goes on from the last, as pondering needs."""
    is_pinned = True
    """Whether `identity` fixes how it plays, so that its results may be stored."""
    cores: int | None = None
    """How many it may use for one move, if not all."""

    def __init__(self, name: str, seed: Seed = None) -> None:
        self.name = name
        self._random = np.random.default_rng(seed)
        self._turns = Turns()

    @property
    def identity(self) -> str:
        """Equal for players that play alike, wherever their files are."""
        return self.name

    @abstractmethod
    def choose(self, board: Board, budget: Budget | None = None) -> str:
        """A legal move, which may be swap. It is not played. `budget` replaces the player's own."""

    def choose_many(self, boards: Iterable[Board]) -> list[str]:
        """A move for each board. It is fastest if boards of one game and size stand together."""
        return [self.choose(board) for board in boards]

    def check(self, game: Game) -> None:  # noqa: B027
        """Raise `BadInput` if it cannot play this game; else get ready to."""

    def caveat(self, game: Game) -> str | None:
        """Why its judgement should not be trusted on this board, if there is a reason."""
        return self.file.info.caveat(game.size) if self.file else None

    def fork(self, seed: Seed = None) -> Self:
        """The same player, to think on another thread at the same time."""
        other = copy.copy(self)
        other._random, other._turns = np.random.default_rng(seed), Turns()
        return other

    def close(self) -> None:  # noqa: B027
        """Release whatever it holds outside this process, such as an outside engine."""

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


class RandomPlayer(Player):
    forks_apart = True

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        def draw(board: Board) -> str:
            steps = board.legal_steps()
            return steps[self._random.integers(len(steps))]

        board = snapshot(board)
        return whole_turn(board, draw(board), draw)


class Analyst(Player):
    """A player that evaluates positions, and so can decide swap and open fairly."""

    def __init__(self, name: str, budget: Budget, seed: Seed = None) -> None:
        super().__init__(name, seed)
        self.budget = budget

    @abstractmethod
    def analyse(self, board: Board, budget: Budget | None = None) -> Analysis:
        """Search one position. `budget` replaces the player's own."""

    def analyse_many(self, boards: Iterable[Board], budget: Budget | None = None) -> list[Analysis]:
        """Search several positions, each with the whole budget."""
        return [self.analyse(board, budget) for board in boards]

    def analyse_live(
        self, board: Board, interval: float, stop: threading.Event
    ) -> Iterator[Analysis]:
        """A deeper analysis every `interval` seconds, until `stop` or until there is no deeper."""
        visits = 0
        while (analysis := self.analyse(board, Budget(None, interval, stop))).visits > visits:
            visits = analysis.visits
            yield analysis
            if stop.is_set():
                return

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        board, budget = snapshot(board), budget or self.budget
        if opens_under_swap(board):
            return self._fair_opening(board, budget).move
        budget = _for_a_step(board, budget)
        return self._turn_from(board, *self._decide(board, budget), budget)

    def choose_explained(self, board: Board, budget: Budget | None = None) -> tuple[str, Analysis]:
        """As `choose`, with the search that chose the move, or its first step."""
        board, budget = snapshot(board), budget or self.budget
        if opens_under_swap(board):
            return (opening := self._fair_opening(board, budget)).move, opening
        analysis = self.analyse(board, budget := _for_a_step(board, budget))
        return self._turn_from(board, *self._step_after(board, analysis), budget), analysis

    def glance(self, boards: Sequence[Board]) -> list[float]:
        """A rough value of each board for its mover, for a small part of what a move costs."""
        return [analysis.value for analysis in self.analyse_many(boards, Budget(1))]

    def first_move_values(self, board: Board, budget: Budget | None = None) -> dict[str, float]:
        """Each first move's value for the opener. Mirror images share a search of `budget`."""
        return self._values_of(board, board.initial().distinct_moves(), budget)

    def _values_of(
        self, board: Board, mirrors: list[tuple[str, ...]], budget: Budget | None
    ) -> dict[str, float]:
        boards = [board.initial() for _ in mirrors]
        for after, moves in zip(boards, mirrors, strict=True):
            after.play(moves[0])
        analyses = self.analyse_many(boards, budget)
        opener = board.initial().seat_of(board.initial().turn)
        return {
            move: analysis.value if after.seat_of(after.turn) == opener else -analysis.value
            for moves, after, analysis in zip(mirrors, boards, analyses, strict=True)
            for move in moves
        }

    def _decide(self, board: Board, budget: Budget) -> tuple[str, float]:
        """The step to make on the board, and the position's value."""
        return self._step_after(board, self.analyse(board, budget))

    def _step_after(self, board: Board, analysis: Analysis) -> tuple[str, float]:
        """`_decide`, for a board that has just been analysed."""
        return board.game.steps_in(analysis.move)[0], analysis.value

    def _turn_from(self, board: Board, step: str, value: float, budget: Budget) -> str:
        first = or_swap(board, step, value)
        return whole_turn(board, first, lambda after: self._decide(after, budget)[0])

    def _turn_along(self, board: Board, line: Iterable[str]) -> str:
        """The turn with which a line of steps begins. Short searches finish what it leaves open."""
        steps = iter(line)

        def following(after: Board) -> str:
            return next(steps, None) or self.fork(0)._decide(after, _BRIEFLY)[0]

        return whole_turn(board, next(steps), following)

    def _fair_opening(self, board: Board, budget: Budget) -> Analysis:
        """Each first move has a search of its own. The only candidate is the one that is chosen."""
        mirrors = board.distinct_moves()
        if len(mirrors) > board.game.area:  # Turns of several steps are too many to try.
            mirrors = [
                mirrors[i] for i in self._random.permutation(len(mirrors))[: board.game.area]
            ]
        searches = len(mirrors)
        visits = budget.visits and max(1, 4 * budget.visits // max(searches, 4))
        each = Budget(visits, stop=budget.stop)
        if budget.seconds is None:
            values = self._values_of(board, mirrors, each)
        else:
            values = dict(self._timed_opening_values(board, mirrors, each, budget.deadline()))
        fairest = min(map(abs, values.values()))
        gaps = {move: abs(value) - fairest for move, value in values.items()}
        margin = FAIR_SHARE * sum(gaps.values()) / len(gaps)
        fair = [move for move, gap in gaps.items() if gap <= margin]
        move = fair[self._random.integers(len(fair))]
        line = tuple(board.game.steps_in(move))
        chosen = Candidate(line[0], visits or 1, values[move], 1 / len(values), line)
        return Analysis(move, values[move], chosen.visits, (chosen,))

    def _timed_opening_values(
        self, board: Board, mirrors: list[tuple[str, ...]], each: Budget, deadline: float
    ) -> Iterator[tuple[str, float]]:
        """As many first moves as there is time for, each with the value of what follows it."""
        self._random.shuffle(mirrors)
        for done, moves in enumerate(mirrors):
            started, after = time.monotonic(), board.copy()
            after.play(moves[0])
            share = max(deadline - started, 0) / (len(mirrors) - done + 1)
            _, value = self._decide(after, replace(each, seconds=share))
            yield from ((move, value) for move in moves)
            now = time.monotonic()
            overrun = max(now - started - share, 0)  # What the next search would cost at least.
            if each.stopped() or now + overrun >= deadline:
                return


def _for_a_step(board: Board, budget: Budget) -> Budget:
    steps = board.game.longest_turn
    return replace(budget, seconds=budget.seconds / steps) if budget.seconds else budget


def opens_under_swap(board: Board) -> bool:
    return board.swap and board.last_point is None


def whole_turn(board: Board, first: str, following: Callable[[Board], str]) -> str:
    """The turn that begins with this step, and goes on with those that `following` chooses."""
    if board.game.longest_turn == 1:
        return first
    after, steps = board.copy(), [first]
    after.step(first)
    while after.is_mid_turn:
        steps.append(following(after))
        after.step(steps[-1])
    return turn_name(steps)


def or_swap(board: Board, move: str, value: float) -> str:
    return SWAP if board.can_swap and value < 0 else move


def require_ongoing(board: Board) -> None:
    if board.is_over:
        raise BadInput("the game is over, so there is no move to choose")


def snapshot(board: Board) -> Board:
    """A position to think about, which the caller's other threads can no longer change."""
    if not isinstance(board, Board):
        raise BadInput(f"a player is asked about a Board, not a {type(board).__name__}")
    require_ongoing(board := board.copy())
    return board
