"""The graph of a reviewed game."""

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gonnect.evaluation.analysis.review import Review

_VERDICT_COLOURS = {"doubtful": "#e6b800", "mistake": "#f07f13", "blunder": "#d62728"}
_LABELLED_MISTAKES = 5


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
