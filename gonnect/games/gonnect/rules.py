"""Gonnect: Go's captures, no passing, won by joining opposite sides."""

from collections.abc import Sequence
from functools import cached_property
from types import MappingProxyType

import numpy as np

from gonnect.compiled import inline_kernel, kernel, wide
from gonnect.games.contract import CAPPED, EMPTY, ONGOING, Game, Wording, other
from gonnect.games.gonnect.go_board import (
    CELL,
    CHAIN,
    COLOUR,
    EDGES,
    ENDING,
    HEAD,
    HEADER,
    KO,
    LIBERTIES,
    MOVER,
    MOVES_LEFT,
    NOWHERE,
    POINT,
    RESULT,
    ROW,
    SIZE,
    STONES,
    VACANCIES,
    VACANT,
    WALL,
    breathes,
    capture_around,
    cell_at,
    list_vacancy,
    neighbours,
    place,
    spans,
    vacate,
)
from gonnect.games.gonnect.planes import EXTRA_PLANES, FEATURE_SETS, PLANES, observe
from gonnect.randomness import below

CONNECTION, NO_MOVE, MOVE_CAP = range(3)


@inline_kernel
def _is_legal(state: np.ndarray, cell: int) -> bool:
    return cell != state[KO] and breathes(state, cell, state[MOVER])


@inline_kernel
def _finish(state: np.ndarray, outcome: int, how: int) -> None:
    state[RESULT], state[ENDING] = outcome, how


@inline_kernel
def _lose_if_stuck(state: np.ndarray) -> None:
    for slot in range(state[VACANCIES]):
        if _is_legal(state, state[state[VACANT] + slot]):
            return
    _finish(state, other(state[MOVER]), NO_MOVE)


@kernel
def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    state[SIZE], state[MOVER], state[MOVES_LEFT] = size, turn, cap
    state[ROW] = (size + 1) * CELL
    state[VACANT] = cell_at(state, size + 1, 0)
    for cell in range(HEADER, state[VACANT], CELL):
        state[cell + COLOUR] = WALL
    for point in range(size * size):
        cell = cell_at(state, point // size, point % size)
        state[cell + POINT] = point
        vacate(state, cell)
    for point in range(size * size):
        if stones[point] != EMPTY:
            head = place(state, cell_at(state, point // size, point % size), int(stones[point]))
            if spans(state[head + EDGES]):
                if state[RESULT] == other(stones[point]):
                    return False
                _finish(state, stones[point], CONNECTION)
    for cell in range(HEADER, state[VACANT], CELL):
        if state[cell + HEAD] == cell:
            if state[cell + LIBERTIES] == 0:
                return False
            if spans(state[cell + EDGES]):
                state[CHAIN] = cell
    if state[RESULT] == ONGOING:
        _lose_if_stuck(state)
    return True


@kernel
def play(state: np.ndarray, move: int) -> None:
    colour = wide(state[MOVER])
    row = np.uint32(move) // np.uint32(state[SIZE])
    cell = cell_at(state, wide(row), move - wide(row) * state[SIZE])
    head = place(state, cell, colour)
    captured, last_captured = capture_around(state, cell)
    # Only a lone stone that took one stone can be taken back to restore the position.
    is_ko = captured == 1 and state[head + STONES] == 1 and state[head + LIBERTIES] == 1
    state[KO] = last_captured if is_ko else NOWHERE
    state[MOVER] = other(colour)

    if spans(state[head + EDGES]):
        state[CHAIN] = head
        _finish(state, colour, CONNECTION)
    else:
        _lose_if_stuck(state)
    if state[MOVES_LEFT] > 0:
        state[MOVES_LEFT] -= 1
        if state[MOVES_LEFT] == 0 and state[RESULT] == ONGOING:
            _finish(state, CAPPED, MOVE_CAP)


@kernel
def legal(state: np.ndarray, moves: np.ndarray) -> int:
    count = 0
    if state[RESULT] == ONGOING:
        for slot in range(state[VACANCIES]):
            cell = state[state[VACANT] + slot]
            moves[count] = state[cell + POINT]
            count += _is_legal(state, cell)
    return count


@kernel
def mover(state: np.ndarray) -> int:
    return state[MOVER]


@kernel
def result(state: np.ndarray) -> int:
    return state[RESULT]


@kernel
def ending(state: np.ndarray) -> int:
    return state[ENDING]


@kernel
def survey(state: np.ndarray, stones: np.ndarray, chain: np.ndarray) -> None:
    for cell in range(HEADER, state[VACANT], CELL):
        if state[cell + COLOUR] != WALL:
            stones[state[cell + POINT]] = state[cell + COLOUR]
            chain[state[cell + POINT]] = NOWHERE != state[CHAIN] == state[cell + HEAD]


@kernel
def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    """Uniformly random, but into the mover's own eye only when nothing else is legal."""
    eye = NOWHERE
    for untried in range(state[VACANCIES], 0, -1):
        slot = below(rng, untried)
        cell = state[state[VACANT] + slot]
        if _is_legal(state, cell):
            is_eye = True
            for beside in neighbours(state, cell):
                colour = state[beside + COLOUR]
                is_eye &= (colour == state[MOVER]) | (colour == WALL)
            if not is_eye:
                return state[cell + POINT]
            eye = cell
        list_vacancy(state, state[state[VACANT] + untried - 1], slot)
        list_vacancy(state, cell, untried - 1)
    return state[eye + POINT]


class Gonnect(Game):
    name = "gonnect"
    sizes = range(3, 20)
    standard_size = 13
    endings = ("connection", "no-move", "cap")
    planes = PLANES
    extra_planes = EXTRA_PLANES
    feature_sets = MappingProxyType(FEATURE_SETS)
    kernels = (start, play, legal, mover, result, ending, observe, survey, rollout_move)
    wording = Wording(
        goal="Join two opposite sides with a chain of your stones.",
        rules={
            "Connect": "Take turns to place a stone, Black first. You win when a chain of your "
            "stones joins top to bottom, or left to right. Diagonals do not connect.",
            "Capture": "A chain with no empty point next to it leaves the board, as in Go.",
            "No suicide": "You may not leave your own chain with no empty point next to it, even "
            "to connect.",
            "Ko": "You may not bring back the position that stood after your previous move.",
            "No passing": "If you have no legal move, you lose.",
        },
        endings={
            "connection": "A chain joins two opposite sides.",
            "no-move": "The other side has no legal move.",
            "cap": "The game reached its limit of moves.",
        },
        setup="every group needs a liberty, and only one side can be connected",
    )

    @property
    def on_board(self) -> np.ndarray:
        return np.ones((self.size, self.size), bool)

    @property
    def state_length(self) -> int:
        return HEADER + (self.size + 2) * (self.size + 1) * CELL + self.size**2

    @property
    def move_cap(self) -> int:
        return 4 * self.size**2

    @cached_property
    def symmetries(self) -> np.ndarray:
        points = np.arange(self.size**2, dtype=np.int16).reshape(self.shape)
        return np.array([np.rot90(g, k).ravel() for g in (points, points.T) for k in range(4)])

    @property
    def column_names(self) -> Sequence[str]:
        return "ABCDEFGHJKLMNOPQRST"[: self.size]

    @property
    def row_names(self) -> Sequence[str]:
        return [str(row) for row in range(self.size, 0, -1)]

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        row, column = divmod(move, self.size)
        cell = HEADER + ((row + 1) * (self.size + 1) + column) * CELL
        if state[cell + COLOUR] != EMPTY:
            return "the point is occupied"
        if cell == state[KO]:
            return "ko forbids taking back at once, which would restore the last position"
        return "suicide is not allowed, and the stone's group would have no liberty"
