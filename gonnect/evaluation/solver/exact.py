"""Exact values. Endless play is a draw, the move cap is ignored, and None means unknown."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from gonnect.errors import BadInput
from gonnect.evaluation.solver.search import FULL, MAX_DEPTH, RUNNING, begin, new_path, resume
from gonnect.evaluation.solver.table import OPEN, new_table
from gonnect.games import SWAP, Board, Game, contract, load_game, turns
from gonnect.games.contract import BLACK, ONGOING, WHITE
from gonnect.games.repetition import hidden_history

_MOST_TURNS = 10_000
_WORK_PER_SLICE = 2_000_000  # Steps times points squared between looks at the clock.


@dataclass(frozen=True)
class Solution:
    """Values are 1, 0 or -1, for the player to move."""

    value: int | None
    moves: dict[str, int | None]


class OutOfResources(Exception):
    """Its message names the limit."""


def _ignore(count: int) -> None:
    pass


class Solver:
    """Its proofs, and its limits on time and memory, are shared by all that it is asked."""

    def __init__(self, game: Game, seconds: float = 120, megabytes: float = 1024) -> None:
        _check_solvable(game)
        self.game = game
        self.limit: str | None = None
        """What stopped it: `time`, `memory` or `depth`."""
        self._seconds_left = seconds
        self.table, self._path = new_table(game, int(megabytes * 2**20)), new_path(game)
        self._steps = max(100, _WORK_PER_SLICE // game.point_count**2)
        self._compile()

    @property
    def positions(self) -> int:
        """How many the table holds."""
        return int(self.table.use["entries"][0])

    def solve(self, board: Board, on_positions: Callable[[int], None] = _ignore) -> Solution:
        """The value of a position and of each move, under swap if the board has that rule."""
        rules, state = self.game.rules, board.state(capped=False)
        mover = contract.mover(rules, state)
        if (outcome := contract.result(rules, state)) != ONGOING:
            return Solution(int(contract.value_of(outcome, mover)), {})
        if next(islice(turns.legal_turns(self.game, state), _MOST_TURNS, None), None):
            raise BadInput(f"the position has over {_MOST_TURNS:,} moves, too many to solve")
        children = self._children(state)
        values = self.values(list(children.values()), mover, on_positions)
        moves = dict(zip(children, values, strict=True))
        if board.swap and not board.moves:  # The second player takes the better seat.
            moves = {move: value and -abs(value) for move, value in moves.items()}
        if board.can_swap:
            stays = _best(moves)
            moves[SWAP] = stays and -stays
        return Solution(_best(moves), moves)

    def values(
        self,
        states: Sequence[np.ndarray],
        colour: int | None = None,
        on_positions: Callable[[int], None] = _ignore,
    ) -> list[int | None]:
        """Of uncapped states, for `colour` or else each one's mover, without swap.

        All are deepened together, so that a hard one does not use up the time of easy ones.
        """
        rules, values = self.game.rules, list[int | None]([None] * len(states))
        hopeful = {index: [BLACK, WHITE] for index in range(len(states))}
        deadline = time.monotonic() + self._seconds_left
        try:
            for depth in _depths():
                for index in list(hopeful):
                    before = self.positions
                    value = self._deepen(states[index], hopeful[index], depth, deadline)
                    on_positions(self.positions - before)
                    if value is not None:
                        is_mover = colour in (None, contract.mover(rules, states[index]))
                        values[index] = value if is_mover else -value
                        del hopeful[index]
            if hopeful:
                raise OutOfResources("depth")
        except OutOfResources as limit:
            self.limit = str(limit)
        self._seconds_left = deadline - time.monotonic()
        return values

    def _deepen(
        self, state: np.ndarray, hopeful: list[int], depth: int, deadline: float
    ) -> int | None:
        """Probe for each colour that may yet win, and strike out those that never can."""
        for attacker in hopeful.copy():
            if (value := self._probe(state, attacker, depth, deadline)) != OPEN:
                return value
            if self._path.probe["closed"][0]:
                hopeful.remove(attacker)
        return None if hopeful else 0

    def _probe(self, state: np.ndarray, attacker: int, depth: int, deadline: float) -> int:
        search = self.game.rules, self.table, self._path
        value = begin(*search, state, attacker, depth)
        while value == RUNNING:
            if time.monotonic() >= deadline:
                raise OutOfResources("time")
            value = resume(*search, self._steps)
        if value == FULL:
            raise OutOfResources("memory")
        return value

    def _children(self, state: np.ndarray) -> dict[str, np.ndarray]:
        game, children = self.game, {}
        for turn in turns.legal_turns(game, state):
            child = children[turns.turn_name(game.move_names[m] for m in turn)] = state.copy()
            for move in turn:
                contract.play(game.rules, child, move)
        return children

    def _compile(self) -> None:
        """Now, so that it does not count against the time."""
        search = self.game.rules, self.table, self._path
        begin(*search, self.game.new_state(capped=False), BLACK, 0)
        resume(*search, 0)


def _check_solvable(game: Game) -> None:
    """On the smallest board too, where positions repeat soonest."""
    for board in load_game(game.name, game.sizes[0]), game:
        if moves := hidden_history(board):
            raise BadInput(
                f"{game.name} cannot be solved: on {board.size_name}, after {moves}, its rules "
                "depend on the past, as by repetition. `gonnect openings` gives estimates instead"
            )


def _best(moves: dict[str, int | None]) -> int | None:
    known = [value for value in moves.values() if value is not None]
    return max(known) if 1 in known or len(known) == len(moves) else None


def _depths() -> Iterator[int]:
    depth = 0
    while depth <= MAX_DEPTH:
        yield depth
        depth += 2 + depth // 16 * 2
