"""Boards and games as the page needs them, so that it can show them without knowing the rules."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gonnect.games import Board, Game
from gonnect.games.contract import COLOUR_NAMES

View = dict[str, Any]


def geometry(game: Game) -> View:
    """Where everything is drawn. One unit is the distance between two neighbouring points."""
    rows, columns = game.shape
    margin = 0.64 + 0.035 * columns  # Labels keep their size on the screen as the grid gets finer.
    inset = -(0.45 + margin) / 2  # Midway between the outermost stones and the rim.
    places = {
        (x, y): game.move_names[y * columns + x] for y, x in np.argwhere(game.on_board).tolist()
    }
    points = [
        [{"name": places[x, y], "x": x, "y": y} for x in range(columns) if (x, y) in places]
        for y in range(rows)
    ]
    links = [
        (name, places[neighbour])
        for (x, y), name in places.items()
        for neighbour in ((x + 1, y), (x, y + 1))
        if neighbour in places
    ]
    labels = [
        *((name, x, y) for x, name in enumerate(game.column_names) for y in _ends(rows, inset)),
        *((name, x, y) for y, name in enumerate(game.row_names) for x in _ends(columns, inset)),
    ]
    return {
        "box": [-margin, -margin, columns - 1 + 2 * margin, rows - 1 + 2 * margin],
        "rows": points,
        "links": links,
        "labels": [{"text": text, "x": x, "y": y} for text, x, y in labels],
        "stars": [places[place] for place in _stars(columns) if place in places],
    }


def _ends(count: int, inset: float) -> tuple[float, float]:
    return inset, count - 1 - inset


def _stars(size: int) -> list[tuple[int, int]]:
    """The landmarks of a Go board."""
    near = 3 if size >= 12 else 2
    lines = (near, size - 1 - near) if size >= 8 else ()
    centre = [(size // 2, size // 2)] if size % 2 and size >= 5 else []
    return [(x, y) for x in lines for y in lines] + centre


def whole_game(board: Board) -> View:
    """The game as `read_board` reads it, its board's geometry, and a step for each position."""
    start = board.initial()
    setup = {colour: start.stones(colour) for colour in COLOUR_NAMES.values()}
    return {
        "game": {
            "game": board.game.name,
            "size": board.size,
            "swap": board.swap,
            "setup": setup | {"turn": start.turn},
            "moves": board.moves,
        },
        "geometry": geometry(board.game),
        "steps": [_step(start, {}, _stones(start)), *steps(start, board.moves)],
    }


def steps(start: Board, moves: Iterable[str]) -> list[View]:
    """What each of these moves does, played in turn from `start`."""
    board, before, found = start.copy(), _stones(start), []
    for move in moves:
        colour = board.turn
        board.play(move)
        after = _stones(board)
        found.append({"move": board.moves[-1], "colour": colour} | _step(board, before, after))
        before = after
    return found


def _stones(board: Board) -> dict[str, str]:
    return {point: colour for colour in COLOUR_NAMES.values() for point in board.stones(colour)}


def _step(board: Board, before: dict[str, str], after: dict[str, str]) -> View:
    step: View = {
        "placed": {point: colour for point, colour in after.items() if before.get(point) != colour},
        "captured": [point for point in before if point not in after],
        "turn": board.turn,
        "can_swap": board.can_swap,
        "swapped": board.swapped,
    }
    if board.is_over:
        step |= {"ending": board.ending, "winner": board.winner, "chain": board.winning_chain()}
    return step
