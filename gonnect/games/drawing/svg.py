"""A board as an SVG picture, for notebooks."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from html import escape

from gonnect.games.contract import Game
from gonnect.games.drawing import layout

PIXELS_PER_POINT = 30
_WOOD, _INK, _ACCENT = "#e3c185", "#5c4421", "#d62728"


def draw(game: Game, stones: Mapping[str, str], last: str | None, chain: Collection[str]) -> str:
    """`stones` gives each occupied point's colour."""
    left, top, width, height = layout.box(game, 1.3)
    shapes = [
        f'<rect x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" rx=".2" '
        f'fill="{_WOOD}"/>',
        _stroke(path(layout.grid_lines(game)), _INK, 0.03),
        *(_stroke(path(lines), colour, 0.16) for colour, lines in layout.borders(game).items()),
        *_coordinates(game),
    ]
    for place, point in layout.points(game).items():
        x, y = layout.spot(game, place)
        rim, thickness = (_ACCENT, 0.1) if point in chain else ("black", 0.03)
        if point in stones:
            shapes.append(
                f'<circle cx="{x:g}" cy="{y:g}" r=".45" fill="{stones[point]}" stroke="{rim}" '
                f'stroke-width="{thickness}"><title>{escape(point)}</title></circle>'
            )
        if point == last:
            shapes.append(f'<circle cx="{x:g}" cy="{y:g}" r=".14" fill="{_ACCENT}"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:g} {top:g} {width:g} {height:g}" '
        f'width="{PIXELS_PER_POINT * width:.0f}" height="{PIXELS_PER_POINT * height:.0f}" '
        f'font-family="sans-serif" font-size=".38" text-anchor="middle">{"".join(shapes)}</svg>'
    )


def path(lines: Iterable[Iterable[layout.Spot]]) -> str:
    return "".join("M" + "L".join(f"{x:g} {y:g}" for x, y in line) for line in lines)


def _stroke(lines: str, colour: str, width: float) -> str:
    return (
        f'<path d="{lines}" fill="none" stroke="{colour}" stroke-width="{width}" '
        'stroke-linecap="round"/>'
    )


def _coordinates(game: Game) -> Iterator[str]:
    for label in layout.labels(game):
        x, y = layout.label_spot(game, label, 1 if game.is_hexagonal else 0.82)
        yield f'<text x="{x:g}" y="{y + 0.14:g}" fill="{_INK}">{escape(label.text)}</text>'
