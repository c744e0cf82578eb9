"""How close a player comes to perfect play, with the solver as the judge."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gonnect.errors import BadInput, Failure, IllegalMove
from gonnect.evaluation.matches.statistics import share_interval
from gonnect.evaluation.solver.exact import Solver
from gonnect.games import SWAP, Board
from gonnect.games.contract import COLOUR_NAMES
from gonnect.players import Player
from gonnect.players.player import Forfeit
from gonnect.randomness import Seed

MAX_RANDOM_MOVES = 8
_BATCH = 128
_COLOURS = {name: colour for colour, name in COLOUR_NAMES.items()}


@dataclass(frozen=True)
class Score:
    positions: int
    slips: list[tuple[list[str], str]]
    """The moves that reach a won position, and the player's move that lets the win go."""
    wrong_swaps: list[str] | None
    """The first moves after which it decides swap wrongly; None if swap was not tested."""

    @property
    def kept(self) -> int:
        return self.positions - len(self.slips)

    @property
    def share(self) -> float:
        return self.kept / self.positions

    @property
    def interval(self) -> tuple[float, float]:
        return share_interval(self.kept, self.positions)


class _Unknown(Exception):
    pass


def score_player(
    player: Player,
    solver: Solver,
    start: Board,
    positions: int,
    seed: Seed = None,
    on_positions: Callable[[int], None] = lambda count: None,
) -> Score | None:
    """Test won positions, drawn independently, and from an empty board every swap decision.

    None if the solver meets a limit: leaving the hard positions out would flatter the player.
    """
    random, start = np.random.default_rng(seed), start.copy()
    start.swap = False
    slips: list[tuple[list[str], str]] = []
    try:
        for done in range(0, positions, _BATCH):
            boards = _won_positions(solver, start, min(_BATCH, positions - done), random)
            slips += _slips(player, solver, boards)
            on_positions(len(boards))
        is_empty = not any(map(start.stones, _COLOURS))
        return Score(positions, slips, _wrong_swaps(player, solver) if is_empty else None)
    except _Unknown:
        return None
    except (Forfeit, IllegalMove) as reason:
        raise Failure(f"{player.name} cannot be scored: {reason}") from None


def _values(solver: Solver, boards: list[Board], colour: int | None = None) -> list[int]:
    values = solver.values([board.state(capped=False) for board in boards], colour)
    if None in values:
        raise _Unknown
    return [value or 0 for value in values]


def _won_positions(
    solver: Solver, start: Board, count: int, random: np.random.Generator
) -> list[Board]:
    won: list[Board] = []
    for _ in range(100):
        drawn = (_wander(start, random) for _ in range(_BATCH))
        boards = [board for board in drawn if not board.is_over]
        won += (b for b, value in zip(boards, _values(solver, boards), strict=True) if value == 1)
        if len(won) >= count:
            return won[:count]
    raise BadInput("random moves from this position reach too few won positions to score a player")


def _wander(start: Board, random: np.random.Generator) -> Board:
    board = start.copy()
    for _ in range(random.integers(1, MAX_RANDOM_MOVES + 1)):
        if moves := board.legal_moves():
            board.play(moves[random.integers(len(moves))])
    return board


def _slips(player: Player, solver: Solver, boards: list[Board]) -> list[tuple[list[str], str]]:
    slips = []
    for board, move in zip(boards, player.choose_many(boards), strict=True):
        after = board.copy()
        after.play(move)
        if _values(solver, [after], _COLOURS[board.turn]) != [1]:
            slips.append((board.moves, move))
    return slips


def _wrong_swaps(player: Player, solver: Solver) -> list[str]:
    """Where the game is drawn, either decision is right."""
    empty = Board(solver.game.size, solver.game.name, swap=True)
    openings = empty.legal_moves()
    boards = [empty.copy() for _ in openings]
    for board, opening in zip(boards, openings, strict=True):
        board.play(opening)
    decisions = zip(openings, _values(solver, boards), player.choose_many(boards), strict=True)
    return [opening for opening, value, move in decisions if value == (1 if move == SWAP else -1)]
