"""Random games that are the same in every process. They give a game its version, and find faults.

Nothing here may depend on how a game stores its state, or in which order it lists its moves: a
version must outlast any change that leaves the rules alone.
"""

import hashlib
import sys
import threading
import time

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel
from gonnect.errors import BadInput
from gonnect.games import contract
from gonnect.games.contract import ONGOING, Game, Rules, copy_state
from gonnect.randomness import below
from gonnect.system.patching import patched

MOVES = 20_000
STALL_SECONDS = 5  # Of CPU time, for one move.

_MADE, _LENGTH, _DIGEST, _FAULT = range(4)  # A trial's log, which its latest game follows.
_LINE = 4
_NO_MOVE, _NO_END, _NO_START, _GOES_ON, _STRAY_MOVE = range(1, 6)
_FAULTS = {
    _NO_MOVE: "there is no legal move, yet the game is not over",
    _NO_END: "the game has passed its `move_cap`",
    _NO_START: "the game is over already",
    _GOES_ON: "the game is over, yet there are legal moves",
    _STRAY_MOVE: "`legal` lists a move that the game does not have",
}


class BrokenGame(BadInput, AssertionError):
    """A game breaks its contract. In a test of that game, this is a failure."""


def broken(game: Game, steps: list[str], fault: str = _FAULTS[_NO_MOVE]) -> BrokenGame:
    where = f"after {' '.join(steps)}" if steps else "before the first move"
    return BrokenGame(f"{game} is broken: {where}, {fault}")


def version_of(game: Game) -> str:
    """A digest of the board, the moves, and the legal moves and results of the random games."""
    geometry = game.geometry
    edges = sorted(sorted(map(list, edge)) for edge in geometry.edges)
    sides = [(sorted(map(list, side.places)), side.owner) for side in geometry.sides]
    board = game.on_board.tolist(), edges, sides, game.opening_stones.tolist()
    rules = game.move_names, game.endings, game.has_swap, course(game)
    return hashlib.sha256(repr((board, rules)).encode()).hexdigest()[:12]


def course(game: Game, mapping: np.ndarray | None = None, moves: int = MOVES) -> int:
    """A digest of the games, or `BrokenGame`. A `mapping` that is a symmetry does not change it."""
    labels = np.arange(game.move_count) if mapping is None else mapping.astype(np.int64)
    log, errors = np.zeros(_LINE + game.move_cap, np.int64), list[BrokenGame]()
    arguments = game.rules, game.new_state(), labels, log

    def steps() -> list[str]:
        return [game.move_names[move] for move in log[_LINE:][: log[_LENGTH]]]

    def stop(caught: "sys.UnraisableHookArgs") -> None:
        errors.append(broken(game, steps(), f"its rules raise {caught.exc_value!r}"))

    # numba only prints what a kernel raises, and nothing can interrupt one that never returns.
    with patched(sys, "unraisablehook", stop):
        _play(*arguments, 0)  # Compiling is no stall.
        thread = threading.Thread(target=_play, args=(*arguments, moves), daemon=True)
        thread.start()
        made, since = 0, time.process_time()
        while thread.is_alive():
            thread.join(0.05)
            if log[_MADE] > made:
                made, since = log[_MADE], time.process_time()
            elif time.process_time() - since > STALL_SECONDS:
                raise broken(game, steps(), "its rules never return; is there an endless loop?")
    if errors or log[_FAULT]:
        raise errors[0] if errors else broken(game, steps(), _FAULTS[log[_FAULT]])
    return int(log[_DIGEST])


@inline_kernel
def _mixed(rng: np.ndarray, one: int, two: int) -> int:
    rng[0] = one << 31 ^ two
    return below(rng, 2**31 - 1)


@allocating_kernel
def _play(
    rules: Rules, opening: np.ndarray, labels: np.ndarray, log: np.ndarray, budget: int
) -> None:
    state, rng = opening.copy(), np.zeros(1, np.uint64)
    moves, line = np.empty(len(labels), np.int16), log[_LINE:]
    while log[_MADE] < budget:
        count, outcome = contract.legal(rules, state, moves), contract.result(rules, state)
        if (count > 0) != (outcome == ONGOING):
            log[_FAULT] = _GOES_ON if count else _NO_MOVE
        elif log[_LENGTH] == (len(line) if count else 0):
            log[_FAULT] = _NO_END if count else _NO_START
        chosen, highest = 0, -1
        total = (
            contract.mover(rules, state) if count else 8 * outcome + contract.ending(rules, state)
        )
        for move in moves[:count]:
            if not 0 <= move < len(labels):
                log[_FAULT] = _STRAY_MOVE
                break
            lot = _mixed(rng, log[_MADE], labels[move])
            total += lot
            if lot > highest:
                chosen, highest = move, lot
        if log[_FAULT]:
            return
        log[_DIGEST] = _mixed(rng, log[_DIGEST], total)
        if count:
            line[log[_LENGTH]] = chosen
            log[_LENGTH] += 1
            log[_MADE] += 1
            contract.play(rules, state, chosen)
        else:
            copy_state(opening, state)
            log[_LENGTH] = 0
