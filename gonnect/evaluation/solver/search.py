"""One probe of the solver: a depth-first search for a forced win by one colour, the attacker.

Only proofs outlive a probe: a win has a move to a proven loss, and a loss has no other kind. They
hold however the position was reached. A repetition or the horizon merely leaves a position open,
so neither can put a value that depends on the path into the table.

A probe that meets no horizon and proves nothing new is *closed*. Among the open positions that it
visited, the attacker has no move that leads out to a win, and the defender always has one that
does not. The attacker can then never win.

A *guided* probe pauses at each new position for advice. That orders the moves, and may set a
horizon there, so bad advice costs time and cannot cause a wrong value.
"""

from typing import NamedTuple

import numpy as np

from gonnect.compiled import inline_kernel, kernel
from gonnect.evaluation.solver.table import ABSENT, OPEN, Table, add, describe, find, is_full
from gonnect.games import Game, contract
from gonnect.games.contract import ONGOING, Rules, copy_state, value_of

MAX_DEPTH = 1000
RUNNING, FULL, ASKS = 2, 3, 4  # What a probe reports in place of a value.

_FRAME = np.dtype(
    [(name, np.int64) for name in ("entry", "symmetry", "mover", "count", "tried", "value")]
)
# `clock` moves on with each probe, so that clock + depth left says when and how deeply.
_PROBE = np.dtype(
    [(name, np.int64) for name in ("attacker", "depth", "clock", "ply", "closed", "guided")]
)


class Path(NamedTuple):
    """The stack of a probe, which can thus pause while Python looks at the clock."""

    states: np.ndarray
    """int16 (plies, state)"""
    moves: np.ndarray
    """int16 (plies, moves)"""
    frames: np.ndarray
    """_FRAME (plies,)"""
    probe: np.ndarray
    """_PROBE (1,)"""
    history: np.ndarray
    """int64 (colours, moves): how well each move has served, to order them by"""
    advice: np.ndarray
    """int64 (plies, moves): what orders them in a guided probe"""


def new_path(game: Game) -> Path:
    plies = MAX_DEPTH + 2
    return Path(
        states=np.zeros((plies, game.state_length), np.int16),
        moves=np.zeros((plies, game.move_count), np.int16),
        frames=np.zeros(plies, _FRAME),
        probe=np.zeros(1, _PROBE),
        history=np.zeros((3, game.move_count), np.int64),
        advice=np.zeros((plies, game.move_count), np.int64),
    )


@kernel
def begin(
    rules: Rules, table: Table, path: Path, state: np.ndarray, attacker: int, depth: int
) -> int:
    """Start a probe. Like `resume`, it returns the mover's value, RUNNING, FULL or ASKS."""
    probe = path.probe[0]
    probe.clock += probe.depth + 1
    probe.attacker, probe.depth, probe.ply, probe.closed = attacker, depth, 0, True
    copy_state(state, path.states[0])
    return _enter(rules, table, path, probe.ply)


@kernel
def resume(rules: Rules, table: Table, path: Path, steps: int) -> int:
    probe = path.probe[0]
    for _ in range(steps):
        ply = probe.ply
        frame = path.frames[ply]
        if frame.tried < frame.count:
            copy_state(path.states[ply], path.states[ply + 1])
            contract.play(rules, path.states[ply + 1], _next_move(table, path, ply))
            ply += 1
            value = _enter(rules, table, path, ply)
        else:
            value = _leave(table, path, ply)
        if value == FULL or ply == 0:
            return value
        probe.ply = ply if value in (RUNNING, ASKS) else ply - 1
        if value == ASKS:
            return value
        if value != RUNNING:
            is_same_mover = path.frames[ply].mover == path.frames[ply - 1].mover
            _back_up(table, path, ply - 1, value if is_same_mover else -value)
    return RUNNING


@kernel
def _enter(rules: Rules, table: Table, path: Path, ply: int) -> int:
    """The value of the position at `ply`, or RUNNING once its frame is ready for a search."""
    probe, frame, state = path.probe[0], path.frames[ply], path.states[ply]
    frame.mover = contract.mover(rules, state)
    outcome = contract.result(rules, state)
    if outcome != ONGOING:
        return int(value_of(outcome, frame.mover))
    frame.symmetry = describe(rules, table, state)
    key, role = table.images[frame.symmetry], 0 if frame.mover == probe.attacker else 1
    frame.entry, stamp = find(table, key), probe.clock + (0 if probe.guided else probe.depth - ply)
    if frame.entry != ABSENT:
        entry = table.entries[frame.entry]
        if entry.value != OPEN or entry.searched[role] >= stamp:
            return entry.value
    frame.count = contract.legal(rules, state, path.moves[ply])
    if frame.entry == ABSENT and _wins_at_once(rules, path, ply):
        return 1  # Most positions are like this, and too cheap to be worth an entry.
    if ply == probe.depth:
        probe.closed = False
        return OPEN
    if frame.entry == ABSENT:
        if is_full(table):
            return FULL
        frame.entry = add(table, key)
    table.entries[frame.entry].searched[role] = stamp
    frame.tried, frame.value = 0, -1
    if probe.guided and _reaches_a_proof(rules, table, path, ply):
        frame.value = 1
        return _leave(table, path, ply)
    return ASKS if probe.guided else RUNNING


@kernel
def advise(path: Path, logits: np.ndarray, value: float, least: float) -> None:
    """Answer ASKS. The position is left open if the attacker's value there is below `least`."""
    probe = path.probe[0]
    frame = path.frames[probe.ply]
    for move in range(len(logits)):
        path.advice[probe.ply, move] = int(1000 * logits[move])
    if (value if frame.mover == probe.attacker else -value) < least:
        frame.count, frame.value, probe.closed = 0, OPEN, False


@kernel
def _reaches_a_proof(rules: Rules, table: Table, path: Path, ply: int) -> bool:
    """Whether a move leads to a position that is known to be won. It spares asking."""
    frame, after = path.frames[ply], path.states[ply + 1]
    for move in path.moves[ply, : frame.count]:
        copy_state(path.states[ply], after)
        contract.play(rules, after, move)
        if contract.result(rules, after) == ONGOING:
            entry = find(table, table.images[describe(rules, table, after)])
            won = 1 if contract.mover(rules, after) == frame.mover else -1
            if entry != ABSENT and table.entries[entry].value == won:
                return True
    return False


@inline_kernel
def _wins_at_once(rules: Rules, path: Path, ply: int) -> bool:
    frame, after = path.frames[ply], path.states[ply + 1]
    for move in path.moves[ply, : frame.count]:
        copy_state(path.states[ply], after)
        contract.play(rules, after, move)
        if contract.result(rules, after) == frame.mover:
            path.history[frame.mover, move] += 1
            return True
    return False


@inline_kernel
def _next_move(table: Table, path: Path, ply: int) -> int:
    """Of the untried moves, the one that served here before, else the one that served most."""
    frame, moves = path.frames[ply], path.moves[ply]
    history = path.advice[ply] if path.probe[0].guided else path.history[frame.mover]
    chosen = frame.tried
    for index in range(frame.tried, frame.count):
        if table.symmetries[frame.symmetry, moves[index]] == table.entries[frame.entry].best:
            chosen = index
            break
        if history[moves[index]] > history[moves[chosen]]:
            chosen = index
    moves[frame.tried], moves[chosen] = moves[chosen], moves[frame.tried]
    frame.tried += 1
    return moves[frame.tried - 1]


@inline_kernel
def _back_up(table: Table, path: Path, ply: int, value: int) -> None:
    """Take the value of the move last tried. For the defender, one that stays open is enough."""
    probe, frame = path.probe[0], path.frames[ply]
    frame.value = max(frame.value, value)
    if value == 1 or (value == OPEN and frame.mover != probe.attacker):
        move = path.moves[ply, frame.tried - 1]
        table.entries[frame.entry].best = table.symmetries[frame.symmetry, move]
        path.history[frame.mover, move] += (probe.depth - ply) ** 2
        frame.tried = frame.count


@inline_kernel
def _leave(table: Table, path: Path, ply: int) -> int:
    frame = path.frames[ply]
    entry = table.entries[frame.entry]
    if frame.value != OPEN:
        entry.value = frame.value
        path.probe[0].closed = False
    return entry.value
