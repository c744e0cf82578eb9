"""The board as a terminal shows it."""

from rich.console import Console
from rich.text import Text

from gonnect.games import Board
from gonnect.games.drawing import text
from gonnect.games.drawing.scene import Scene

_WOOD, _LAST, _CHAIN = "on #d7af5f", "on #00af00", "on #d70000"
_INKS = {"black": "#000000", "white": "#ffffff", "grey": "#585858", None: "#303030"}
_SHAPES = {"X": "●", "O": "●", "+": "◍", ".": "·"}


def is_coloured(console: Console) -> bool:
    return console.color_system is not None and not console.no_color


def diagram(board: Board, console: Console) -> Text:
    """Stones on wood, or letters without colour. The last move and a winning chain stand out."""
    scene, coloured = Scene.of(board), is_coloured(console)
    has_shapes = coloured and console.encoding.startswith("utf") and not console.legacy_windows
    shapes = _SHAPES if has_shapes else {}
    # The nearest of 16 colours to wood is a grey that hides white stones.
    wood = _WOOD if console.color_system in ("256", "truecolor") else "on yellow"
    width = 4 if board.game.is_hexagonal else 3

    def cell(point: str) -> str:
        sign = text.sign(scene, point)
        if coloured:
            return f"{shapes.get(sign, sign)} ".rjust(width)
        left, right = "()" if point in scene.last else "[]" if point in scene.chain else "  "
        return (left + sign + right).rjust(width)

    def style(piece: text.Piece) -> str:
        if not coloured or piece.is_margin:
            return ""
        point = piece.point or ""
        ground = _LAST if point in scene.last else _CHAIN if point in scene.chain else wood
        return f"{_INKS[scene.stones.get(point)]} {ground}"

    lines = text.pieces(scene.layout, width, cell, all_round=True)
    rows = (Text.assemble(*((piece.text, style(piece)) for piece in line)) for line in lines)
    return Text("\n").join([*rows, *map(Text, text.notes(scene))])
