"""Boards for the tests of rules."""

import numpy as np

from gonnect import Board
from gonnect.games.registry import game_names

OURS = [name for name in game_names() if name != "clumps"]


def after(game, size, moves):
    board = Board(size, game)
    for move in moves.split():
        board.play(move)
    return board


def set_up(game, size, black="", white="", turn="black", grey=""):
    return Board.from_stones(size, black, white, turn, game, grey)


def random_steps(game, size, seed):
    """One board, before each step of a random game and at its end."""
    board, random = Board(size, game, swap=False), np.random.default_rng(seed)
    yield board
    while not board.is_over:
        board.step(random.choice(board.legal_steps()))
        yield board


def planes_of(board):
    """Each plane by its name, as a value for each point's name."""
    game = board.game
    points = np.flatnonzero(game.on_board)
    names = [game.move_names[point] for point in points]
    rows = board.planes().reshape(len(game.planes), -1)[:, points].tolist()
    return {
        plane: dict(zip(names, row, strict=True))
        for plane, row in zip(game.planes, rows, strict=True)
    }


def touching(game):
    """Each point's neighbours, by name."""
    name = {
        place: game.move_names[place[0] * game.shape[1] + place[1]] for place in game.geometry.spots
    }
    found = {point: set() for point in name.values()}
    for one, two in game.geometry.edges:
        found[name[one]].add(name[two])
        found[name[two]].add(name[one])
    return found


def groups(points, near):
    """The connected sets of some points."""
    left, found = set(points), []
    while left:
        group, edge = set(), {left.pop()}
        while edge:
            group |= edge
            edge = {other for point in edge for other in near[point]} & left
            left -= edge
        found.append(group)
    return found
