"""The board as a terminal shows it."""

from rich.console import Console
from rich.text import Text

from gonnect.games import Board
from gonnect.games.drawing import layout

_WOOD, _LAST, _CHAIN = "on #d7af5f", "on #00af00", "on #d70000"
_INKS = {"black": "#000000", "white": "#ffffff", None: "#303030"}
_LETTERS = {"black": "X", "white": "O", None: "."}
_SHAPES = {"black": "●", "white": "●", None: "·"}


def is_coloured(console: Console) -> bool:
    return console.color_system is not None and not console.no_color


def diagram(board: Board, console: Console) -> Text:
    """Stones on wood, or letters without colour. The last move and a winning chain stand out."""
    game, coloured = board.game, is_coloured(console)
    has_shapes = coloured and console.encoding.startswith("utf") and not console.legacy_windows
    marks = _SHAPES if has_shapes else _LETTERS
    # The nearest of 16 colours to wood is a grey that hides white stones.
    wood = _WOOD if console.color_system in ("256", "truecolor") else "on yellow"
    stones = {point: colour for colour in ("black", "white") for point in board.stones(colour)}
    last, chain = board.last_point, board.winning_chain()
    width = 4 if game.is_hexagonal else 3

    def cell(point: str) -> Text:
        colour = stones.get(point)
        left, right = "()" if point == last else "[]" if point in chain else "  "
        if not coloured:
            return Text((left + marks[colour] + right).rjust(width))
        ground = _LAST if point == last else _CHAIN if point in chain else wood
        return Text(f"{marks[colour]} ".rjust(width), f"{_INKS[colour]} {ground}")

    lines = layout.text_lines(game, width, cell, all_round=True)
    return Text("\n").join(Text.assemble(*pieces) for pieces in lines)
