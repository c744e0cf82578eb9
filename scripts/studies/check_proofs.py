"""Check the first moves' values in a file of `gonnect solve --proofs`, without its search.

The file only says where to look. A value stands if it can be worked back from finished games:
a win through one move, and a loss through all. So none can rest on a cycle.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from gonnect.compiled import allocating_kernel, kernel
from gonnect.evaluation.solver.exact import Solver
from gonnect.evaluation.solver.proofs import load_proofs
from gonnect.evaluation.solver.table import ABSENT, OPEN, Table, describe, find
from gonnect.games import contract, load_game
from gonnect.games.batch import winning_move
from gonnect.games.contract import ONGOING, Rules, value_of

SURE, UNFOUNDED = -1, -2  # In place of the entry that a move leads to.


@kernel
def entry_of(rules: Rules, table: Table, state: np.ndarray) -> int:
    return find(table, table.images[describe(rules, table, state)])


@allocating_kernel
def ground_of(rules: Rules, table: Table, after: np.ndarray, mover: int, claim: int) -> int:
    """What shows that the position after a move is worth `claim` to the one who made it."""
    outcome, next_mover = contract.result(rules, after), contract.mover(rules, after)
    if outcome != ONGOING:
        worth = value_of(outcome, mover)
        return SURE if worth == claim else UNFOUNDED
    wanted, entry = claim if next_mover == mover else -claim, entry_of(rules, table, after)
    if entry != ABSENT and table.entries[entry].value == wanted:
        return entry
    move_count = table.symmetries.shape[1]
    return SURE if wanted > 0 and winning_move(rules, after, move_count) >= 0 else UNFOUNDED


@allocating_kernel
def grounds(rules: Rules, table: Table, roots: np.ndarray, move_count: int) -> np.ndarray:
    """(entries, moves): what each move rests on, for the claims that the roots lead to."""
    values, moves = table.entries["value"], np.empty(move_count, np.int16)
    found = np.full((table.use[0].entries, move_count), UNFOUNDED, np.int32)
    is_met, waiting = np.zeros(len(found), np.bool_), list(roots)
    while waiting:
        state = waiting.pop().copy()
        entry, mover = entry_of(rules, table, state), contract.mover(rules, state)
        if entry == ABSENT or values[entry] == OPEN:
            continue
        count = contract.legal(rules, state, moves)
        found[entry, count:] = SURE if values[entry] < 0 else UNFOUNDED
        for index in range(count):
            after = state.copy()
            contract.play(rules, after, moves[index])
            child = found[entry, index] = ground_of(rules, table, after, mover, values[entry])
            if child >= 0 and not is_met[child]:
                is_met[child] = True
                waiting.append(after)
    return found


@allocating_kernel
def standing(values: np.ndarray, found: np.ndarray) -> np.ndarray:
    stands, has_grown = np.zeros(len(found), np.bool_), True
    while has_grown:
        has_grown = False
        for entry in np.flatnonzero(~stands)[::-1]:
            held = 0
            for child in found[entry]:
                held += child == SURE or (child >= 0 and stands[child])
            stands[entry] = held > 0 if values[entry] > 0 else held == found.shape[1]
            has_grown |= stands[entry]
    return stands


def verdicts(solver: Solver) -> dict[str, list[str]]:
    """The first moves, by what the solver's table shows of them."""
    game, table = solver.game, solver.table
    roots = np.tile(game.new_state(capped=False), (game.move_count, 1))
    for move, root in enumerate(roots):
        contract.play(game.rules, root, move)
    values = table.entries["value"]
    stands = standing(values, grounds(game.rules, table, roots, game.move_count))
    moves: dict[str, list[str]] = {"Win": [], "Lose": [], "Not shown": []}
    for name, root in zip(game.move_names, roots, strict=True):
        entry = entry_of(game.rules, table, root)
        is_shown = entry != ABSENT and stands[entry]
        moves[("Win" if values[entry] < 0 else "Lose") if is_shown else "Not shown"].append(name)
    return moves


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("proofs", type=Path)
    parser.add_argument("--size", type=int, default=5)
    arguments = parser.parse_args()
    solver = Solver(load_game("gonnect", arguments.size))
    load_proofs(arguments.proofs, solver)
    moves = verdicts(solver)
    for verdict, names in moves.items():
        print(f"{verdict}: {' '.join(names) or 'none'}")
    return bool(moves["Not shown"])


if __name__ == "__main__":
    sys.exit(main())
