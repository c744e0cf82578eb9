"""The planes of ladders, against chases that are played out move by move."""

import numpy as np
import pytest
from reference import Reference

from gonnect import VectorEnv


def chase(size, stones, prey, attack):
    """Whether the group of `prey` is caught after this attack, or in atari after None."""
    board, colour = Reference(size), stones[prey]
    attacker = "white" if colour == "black" else "black"

    def space(point):
        return sum(near not in board.stones for near in board.neighbours(point))

    board.history.append(stones)
    while True:
        if attack:
            board.history.append(board.after(attack, attacker))
            if board.stones is None or len(board.liberties(board.stones, prey)) != 1:
                return False
        stones = board.stones
        around = [near for stone in board.group(stones, prey) for near in board.neighbours(stone)]
        if any(stones.get(p) == attacker and len(board.liberties(stones, p)) == 1 for p in around):
            return False
        board.history.append(stones | dict.fromkeys(board.liberties(stones, prey), colour))
        ways = sorted(sorted(board.liberties(board.stones, prey)), key=space, reverse=True)
        if len(ways) != 2:
            return len(ways) < 2
        attack = ways[board.after(ways[0], attacker) is None]


@pytest.mark.parametrize("size", [3, 5, 9])
def test_ladders_are_those_that_a_chase_confirms(size):
    env, board, found = VectorEnv(6, size, seed=size), Reference(size), 0
    names = env.game.plane_names("tactics")
    for _ in range(size**2):
        env.step(env.random_moves())
        for planes in env.observe("tactics"):
            on = {
                n: {*map(tuple, np.argwhere(p).tolist())}
                for n, p in zip(names, planes, strict=True)
            }
            stones = dict.fromkeys(on["own"], "black") | dict.fromkeys(on["opponent"], "white")
            catches = [
                (stone, attack)
                for stone in on["liberties_1"] | on["liberties_2"]
                for attack in (
                    [None] if stone in on["liberties_1"] else board.liberties(stones, stone)
                )
                if chase(size, stones, stone, attack)
            ]
            assert on["ladder_stones"] == {stone for stone, _ in catches}
            assert on["ladder_attacks"] == {attack for _, attack in catches} - {None}
            found += len(catches)
    assert found > 10 * size
