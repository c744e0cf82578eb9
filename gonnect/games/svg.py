"""A board as an SVG picture, for notebooks."""

from collections.abc import Collection, Iterator, Mapping
from html import escape

import numpy as np

from gonnect.games.contract import Game

PIXELS_PER_POINT = 30
_WOOD, _INK, _ACCENT = "#e3c185", "#5c4421", "#d62728"


def draw(game: Game, stones: Mapping[str, str], last: str | None, chain: Collection[str]) -> str:
    """`stones` gives each occupied point's colour. One unit is the step between two points."""
    height, width = (length + 1.4 for length in game.shape)
    shapes = [
        f'<rect x="-1.2" y="-1.2" width="{width:g}" height="{height:g}" rx=".2" fill="{_WOOD}"/>',
        f'<path d="{"".join(_lines(game))}" stroke="{_INK}" stroke-width=".03"/>',
        *_coordinates(game),
    ]
    for point, colour in stones.items():
        row, column = divmod(game.parse_move(point), game.shape[1])
        rim, thickness = (_ACCENT, 0.1) if point in chain else ("black", 0.03)
        shapes.append(
            f'<circle cx="{column}" cy="{row}" r=".45" fill="{colour}" stroke="{rim}" '
            f'stroke-width="{thickness}"><title>{escape(point)}</title></circle>'
        )
        if point == last:
            shapes.append(f'<circle cx="{column}" cy="{row}" r=".14" fill="{_ACCENT}"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.2 -1.2 {width:g} {height:g}" '
        f'width="{PIXELS_PER_POINT * width:.0f}" height="{PIXELS_PER_POINT * height:.0f}" '
        f'font-family="sans-serif" font-size=".38" text-anchor="middle">{"".join(shapes)}</svg>'
    )


def _lines(game: Game) -> Iterator[str]:
    for row, on_board in enumerate(game.on_board):
        columns = np.flatnonzero(on_board)
        yield f"M{columns[0]} {row}H{columns[-1]}"
    for column, on_board in enumerate(game.on_board.T):
        rows = np.flatnonzero(on_board)
        yield f"M{column} {rows[0]}V{rows[-1]}"


def _coordinates(game: Game) -> Iterator[str]:
    for column, name in enumerate(game.column_names):
        yield _label(name, column, game.shape[0] - 0.06)
    for row, name in enumerate(game.row_names):
        yield _label(name, -0.82, row + 0.14)


def _label(text: str, x: float, y: float) -> str:
    return f'<text x="{x:g}" y="{y:g}" fill="{_INK}">{escape(text)}</text>'
