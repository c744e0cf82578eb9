"""A board's stones, and a heat map over its points."""

from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from gonnect.games import SWAP, Board
from gonnect.games.drawing.layout import ACCENT, INK, STONE_INKS, WOOD, Layout, Line
from gonnect.games.drawing.scene import Scene
from gonnect.games.geometry import Spot


def board_figure(
    board: Board,
    heat: Mapping[str, float] | None = None,
    *,
    title: str = "",
    chances: bool = False,
) -> Figure:
    """The stones, numbered, over shares from 0 to 1 on points: a policy, or winning `chances`."""
    scene = Scene.of(board)
    layout = scene.layout
    left, top, width, height = layout.box(1.3)
    figure = Figure(figsize=(0.4 * width, 0.4 * height + 0.45), dpi=90)
    axes = figure.add_axes((0, 0, 1, height / (height + 1.1)), aspect="equal")
    axes.set_title(title, fontsize=10, parse_math=False, pad=0)
    axes.set(xlim=(left, left + width), ylim=(top + height, top))
    axes.set_axis_off()
    heat = {point: share for point, share in (heat or {}).items() if point in layout.spots}
    _draw_board(axes, layout, heat, chances)
    for point, (x, y) in layout.spots.items():
        if layout.shows_names and point not in scene.stones:
            _write(axes, (x, y + 0.3 * bool(heat)), point, INK, 5 if heat else 6)
    turns = enumerate((move for move in board.moves if move != SWAP), 1)
    numbers = {step: str(number) for number, move in turns for step in board.game.steps_in(move)}
    _draw_pieces(axes, scene, numbers)
    if scene.caption:
        _write(axes, (left + width / 2, top + height - 0.22), scene.caption, "black", 9)
    return figure


def _draw_board(axes: Axes, layout: Layout, heat: Mapping[str, float], chances: bool) -> None:
    most = 1 if chances else max(heat.values(), default=0) or 1
    shades = colormaps["RdBu" if chances else "Blues"]
    axes.add_collection(PolyCollection([*layout.cells.values()], color=WOOD))
    for ink, cells in layout.patches.items():
        axes.add_collection(PolyCollection(cells, facecolors=ink, edgecolors=WOOD))
    fills = [shades(share / most) for share in heat.values()]
    axes.add_collection(PolyCollection([layout.cells[point] for point in heat], color=fills))
    if layout.geometry.look == "cells" or not heat:
        axes.add_collection(LineCollection(layout.lines, colors=INK, linewidths=0.6))
        for ink, radius, points in layout.discs:
            discs = [Circle(layout.spots[point], radius) for point in points]
            axes.add_collection(PatchCollection(discs, facecolor=ink, linewidth=0, zorder=2))
    for ink, lines in layout.borders.items():
        _stroke(axes, lines, ink)
    for text, spot in layout.writing(1):
        _write(axes, spot, text, "black", 10)
    for point, share in heat.items():
        if chances or share >= 0.005:
            is_dark = share > 0.75 * most or (chances and share < 0.2)
            _write(axes, layout.spots[point], f"{100 * share:.0f}", "white" if is_dark else "black")


def _draw_pieces(axes: Axes, scene: Scene, numbers: Mapping[str, str]) -> None:
    spots, radius = scene.layout.spots, 0.43 * scene.layout.stone_size

    def stone(spot: Spot, colour: str, rim: str = "black") -> None:
        axes.add_patch(Circle(spot, radius, fc=STONE_INKS[colour], ec=rim, lw=1.5, zorder=3))

    for colour, ink in STONE_INKS.items():
        axes.add_collection(PolyCollection(scene.filled(colour), facecolors=ink, alpha=0.7))
        links = [] if scene.layout.claims else scene.links_of(colour)
        _stroke(axes, [[spots[one], spots[two]] for one, two in links], ink)
    for spot, colour in scene.layout.fixed_stones:
        stone(spot, colour)
    for point, colour in scene.stones.items():
        stone(spots[point], colour, ACCENT if point in scene.chain else "black")
        ink = "black" if colour == "white" else "white"
        _write(axes, spots[point], numbers.get(point, ""), ink)


def _stroke(axes: Axes, lines: Sequence[Line], ink: str) -> None:
    """With a black edge, without which white would not show."""
    for colour, thickness in ("black", 5), (ink, 3.5):
        axes.add_collection(LineCollection(lines, colors=colour, lw=thickness, capstyle="round"))


def _write(axes: Axes, spot: Spot, text: str, ink: str, size: int = 8) -> None:
    axes.text(*spot, text, c=ink, ha="center", va="center", size=size, zorder=4)
