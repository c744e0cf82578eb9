"""Boards and reviews as matplotlib figures. None needs a screen or pyplot's global state."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gonnect.errors import BadInput
from gonnect.evaluation.analysis.review import Review
from gonnect.files import check_writable, write_atomically
from gonnect.games import SWAP, Board, Game
from gonnect.games.drawing import layout

_WOOD, _INK, _CHAIN = "#e3c185", "#5c4421", "#d62728"
_VERDICT_COLOURS = {"doubtful": "#e6b800", "mistake": "#f07f13", "blunder": "#d62728"}
_LABELLED_MISTAKES = 5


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


def review_figure(review: Review, title: str = "") -> Figure:
    """Black's winning chances move by move, with the mistakes marked and the worst named."""
    chances, figure = review.black_chances, Figure(figsize=(9, 3.6), layout="constrained")
    axes, numbers = figure.add_subplot(), range(len(chances))
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.set(xlabel="move", ylabel="Black's winning chances", ylim=(-0.1, 1.08))
    axes.set_xlim(0, len(chances) - 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.fill_between(numbers, chances, 0.5, color="#000000", alpha=0.12, linewidth=0)
    axes.axhline(0.5, color="grey", linewidth=0.6)
    axes.plot(numbers, chances, color="black", linewidth=1.3)
    for verdict, colour in _VERDICT_COLOURS.items():
        if marked := [move.number for move in review.mistakes if move.verdict == verdict]:
            axes.plot(marked, [chances[n] for n in marked], "o", color=colour, label=verdict)
    for move in review.mistakes[:_LABELLED_MISTAKES]:
        offset = 0, -13 if move.colour == "black" else 6
        place = move.number, move.black_chances
        axes.annotate(move.move, place, offset, textcoords="offset points", ha="center", size=8)
    if review.mistakes:
        figure.legend(loc="outside right center", frameon=False)
    return figure


def if_drawable(text: str) -> str:
    """The text, or nothing if the font would show some of it as empty boxes."""
    glyphs = get_font(findfont(FontProperties())).get_charmap()
    return text if all(ord(character) in glyphs for character in text) else ""


def save_figure(figure: Figure, path: Path) -> None:
    """In the format that the name ends in."""
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")
    write_atomically(path, picture.getvalue())


def as_pixels(figure: Figure) -> np.ndarray:
    """uint8 (height, width, 3)."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3]


def check_plot_path(path: Path) -> None:
    """Refuse a plot's file before the work that it would show."""
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise BadInput(f"cannot write a plot to {path}: end its name in .png, .svg or .pdf")
    check_writable(path)
