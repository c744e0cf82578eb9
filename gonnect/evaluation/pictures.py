"""Boards and reviews as matplotlib figures. None needs a screen or pyplot's global state."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gonnect.errors import BadInput
from gonnect.evaluation.review import Review
from gonnect.files import check_writable, write_atomically
from gonnect.games import SWAP, Board

_WOOD, _CHAIN = "#e3c185", "#d62728"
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
    game, (rows, columns) = board.game, board.game.shape
    figure = Figure(figsize=(1 + 0.4 * columns, 1 + 0.4 * rows), dpi=90)
    axes = figure.add_axes((0.1, 0.08, 0.84, 0.84), facecolor=_WOOD, aspect="equal")
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    axes.set_xticks(range(columns), game.column_names)
    axes.set_yticks(range(rows), game.row_names)
    axes.tick_params(length=0)

    def place(point: str) -> tuple[int, int]:
        return divmod(game.parse_move(point), columns)[::-1]

    if heat:
        shares = np.array([heat.get(name, np.nan) for name in game.move_names[: game.point_count]])
        colours, top = ("RdBu", 1) if chances else ("Blues", np.nanmax(shares))
        axes.imshow(shares.reshape(game.shape), cmap=colours, vmin=0, vmax=top)
        for point, share in heat.items():
            is_dark = share > 0.75 * top or (chances and share < 0.2)
            if chances or share >= 0.005:
                ink = "white" if is_dark else "black"
                axes.text(
                    *place(point), f"{100 * share:.0f}", c=ink, ha="center", va="center", size=8
                )
    else:
        axes.grid(color="#5c4421", linewidth=0.6)
        axes.set_axisbelow(True)
    numbers = {m: str(n) for n, m in enumerate((m for m in board.moves if m != SWAP), 1)}
    chain = board.winning_chain()
    for colour, ink in ("black", "white"), ("white", "black"):
        if points := board.stones(colour):
            rims = [_CHAIN if point in chain else "black" for point in points]
            across, down = np.transpose([place(point) for point in points])
            axes.scatter(across, down, s=600, c=colour, edgecolors=rims, lw=1.5)
        for point in points:
            axes.text(
                *place(point), numbers.get(point, ""), c=ink, ha="center", va="center", size=8
            )
    return figure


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
