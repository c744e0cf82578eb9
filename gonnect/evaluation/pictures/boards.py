"""A board's stones, and a heat map over its points."""

from collections.abc import Mapping

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from gonnect.games import SWAP, Board, Game
from gonnect.games.drawing import layout

_WOOD, _INK, _CHAIN = "#e3c185", "#5c4421", "#d62728"


def board_figure(
    board: Board,
    heat: Mapping[str, float] | None = None,
    *,
    title: str = "",
    chances: bool = False,
) -> Figure:
    """The stones, numbered, over shares from 0 to 1 on points: a policy, or winning `chances`."""
    game = board.game
    left, top, width, height = layout.box(game, 1.3)
    figure = Figure(figsize=(0.4 * width, 0.4 * height + 0.45), dpi=90)
    axes = figure.add_axes((0, 0, 1, height / (height + 1.1)), aspect="equal")
    axes.set_title(title, fontsize=10, parse_math=False, pad=0)
    axes.set(xlim=(left, left + width), ylim=(top + height, top))
    axes.set_axis_off()
    _draw_board(axes, game, heat or {}, chances)
    spots = {name: layout.spot(game, place) for place, name in layout.points(game).items()}
    numbers = {m: str(n) for n, m in enumerate((m for m in board.moves if m != SWAP), 1)}
    chain = board.winning_chain()
    for colour, ink in ("black", "white"), ("white", "black"):
        for point in board.stones(colour):
            rim = _CHAIN if point in chain else "black"
            axes.add_patch(Circle(spots[point], 0.43, fc=colour, ec=rim, lw=1.5, zorder=3))
            _write(axes, spots[point], numbers.get(point, ""), ink)
    return figure


def _draw_board(axes: Axes, game: Game, heat: Mapping[str, float], chances: bool) -> None:
    most = 1 if chances else max(heat.values(), default=1)
    shades, points = colormaps["RdBu" if chances else "Blues"], layout.points(game)
    fills = [shades(heat[name] / most) if name in heat else _WOOD for name in points.values()]
    cells = [layout.outline(game, place) for place in points]
    axes.add_collection(PolyCollection(cells, facecolors=fills, edgecolors="face"))
    if game.is_hexagonal or not heat:
        axes.add_collection(LineCollection(layout.grid_lines(game), colors=_INK, linewidths=0.6))
    for colour, lines in layout.borders(game).items():
        for ink, thickness in ("black", 5), (colour, 3.5):
            axes.add_collection(LineCollection(lines, colors=ink, lw=thickness, capstyle="round"))
    for label in layout.labels(game):
        _write(axes, layout.spot(game, label.place), label.text, "black", 10)
    for place, name in points.items():
        if name in heat and (chances or heat[name] >= 0.005):
            is_dark = heat[name] > 0.75 * most or (chances and heat[name] < 0.2)
            ink = "white" if is_dark else "black"
            _write(axes, layout.spot(game, place), f"{100 * heat[name]:.0f}", ink)


def _write(axes: Axes, spot: layout.Spot, text: str, ink: str, size: int = 8) -> None:
    axes.text(*spot, text, c=ink, ha="center", va="center", size=size, zorder=4)
