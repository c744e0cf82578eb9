"""Turns of several moves, as people see them: each move is a *step*, and commas join the steps."""

from collections.abc import Iterable, Iterator

import numpy as np

from gonnect.games import contract
from gonnect.games.contract import Game

END = "end"
"""The extra move by which a player cuts a turn short. It goes without saying."""

Turn = tuple[int, ...]


def turn_name(steps: Iterable[str]) -> str:
    return ",".join(step for step in steps if step != END) or END


def legal_steps(game: Game, state: np.ndarray) -> list[int]:
    """In the order of their numbers."""
    moves = np.empty(game.move_count, np.int16)
    return sorted(moves[: contract.legal(game.rules, state, moves)].tolist())


def legal_turns(game: Game, state: np.ndarray) -> Iterator[Turn]:
    """Each way to finish the mover's turn. Steps whose order does not matter come in one."""
    if game.longest_turn == 1:
        return ((step,) for step in legal_steps(game, state))
    return _endings(game, state, (), game.unordered(state).tolist())


def _endings(game: Game, state: np.ndarray, made: Turn, unordered: list[bool]) -> Iterator[Turn]:
    for step in legal_steps(game, state):
        if made and step < made[-1] and unordered[step] and unordered[made[-1]]:
            continue
        if len(made) + 1 < game.longest_turn:
            contract.play(game.rules, after := state.copy(), step)
            if contract.is_mid_turn(game.rules, after):
                yield from _endings(game, after, (*made, step), unordered)
                continue
        yield (*made, step)
