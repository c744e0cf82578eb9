"""A scene as an SVG picture, for notebooks."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape

from gonnect.games.drawing.layout import ACCENT, INK, STONE_INKS, WOOD, Layout
from gonnect.games.drawing.scene import Scene
from gonnect.games.geometry import Spot

PIXELS_PER_POINT = 30
_TYPE, _CAPTION_TYPE = 0.38, 0.55


def draw(scene: Scene, chances: Mapping[str, float] | None = None) -> str:
    """With `chances` from 0 to 1 on some points, in per cent, and shaded from red to blue."""
    return "".join(parts(scene, chances))


def parts(scene: Scene, chances: Mapping[str, float] | None = None) -> list[str]:
    left, top, width, height = scene.layout.box(1.3)
    shapes = [*_board(scene.layout), *_names(scene), *_pieces(scene), *_heat(scene, chances or {})]
    if caption := scene.caption:
        size = min(_CAPTION_TYPE, 1.7 * width / len(caption))
        shapes.append(_text(caption, (left + width / 2, top + height + 0.2), size))
        height += 0.9
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:g} {top:g} {width:g} {height:g}" '
        f'width="{PIXELS_PER_POINT * width:.0f}" height="{PIXELS_PER_POINT * height:.0f}" '
        f'font-family="sans-serif" font-size="{_TYPE}" text-anchor="middle" fill="{INK}">'
        f'<rect x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" rx=".2" '
        f'fill="{WOOD}"/>'
    )
    return [opening, *shapes, "</svg>"]


def shade(chances: float) -> str:
    depth = abs(2 * chances - 1)
    full = (70, 145, 225) if chances > 0.5 else (230, 95, 80)
    red, green, blue = (round(245 + (part - 245) * depth) for part in full)
    return f"rgb({red},{green},{blue})"


def path(lines: Iterable[Iterable[Spot]]) -> str:
    return "".join("M" + "L".join(f"{x:g} {y:g}" for x, y in line) for line in lines)


def _board(layout: Layout) -> Iterator[str]:
    for ink, cells in layout.patches.items():
        yield f'<path d="{path(cells)}" fill="{ink}" stroke="{WOOD}" stroke-width=".04"/>'
    yield _stroke(layout.lines, INK, 0.03)
    for ink, lines in layout.borders.items():
        yield _stroke(lines, ink, 0.16)
    for ink, radius, points in layout.discs:  # A round stroke of no length is a disc.
        yield _stroke(([layout.spots[point]] * 2 for point in points), ink, 2 * radius)
    for text, spot in layout.writing(1 if layout.game.is_hexagonal else 0.82):
        yield _text(text, spot)


def _names(scene: Scene) -> Iterator[str]:
    for point, spot in scene.layout.spots.items():
        if scene.layout.shows_names and point not in scene.stones:
            yield _text(point, spot, scene.layout.name_height)


def _pieces(scene: Scene) -> Iterator[str]:
    spots, radius = scene.layout.spots, 0.45 * scene.layout.stone_size

    def stone(spot: Spot, colour: str, point: str = "") -> str:
        rim, thickness = (ACCENT, 0.1) if point in scene.chain else ("black", 0.03)
        return (
            f'<circle cx="{spot[0]:g}" cy="{spot[1]:g}" r="{radius:g}" fill="{STONE_INKS[colour]}" '
            f'stroke="{rim}" stroke-width="{thickness}"><title>{escape(point)}</title></circle>'
        )

    for colour, ink in STONE_INKS.items():
        if cells := scene.filled(colour):
            yield f'<path d="{path(cells)}" fill="{ink}" opacity=".7"/>'
        lines = [[spots[one], spots[two]] for one, two in scene.links_of(colour)]
        if lines and not scene.layout.claims:
            yield _stroke(lines, "black", 0.19) + _stroke(lines, ink, 0.13)
    yield from (stone(*fixed) for fixed in scene.layout.fixed_stones)
    yield from (stone(spots[point], colour, point) for point, colour in scene.stones.items())
    for x, y in map(spots.__getitem__, scene.last):
        yield f'<circle cx="{x:g}" cy="{y:g}" r=".14" fill="{ACCENT}"/>'


def _heat(scene: Scene, chances: Mapping[str, float]) -> Iterator[str]:
    for point, (x, y) in scene.layout.spots.items():
        if point in chances:
            disc = f'<circle cx="{x:g}" cy="{y:g}" r=".45" fill="{shade(chances[point])}"/>'
            figure = _text(f"{100 * chances[point]:.0f}", (x, y - 0.08 * scene.layout.shows_names))
            name = _text(point, (x, y + 0.25), 0.2) * scene.layout.shows_names
            yield f'<g fill="black"><title>{escape(point)}</title>{disc}{figure}{name}</g>'


def _stroke(lines: Iterable[Iterable[Spot]], ink: str, width: float) -> str:
    return (
        f'<path d="{path(lines)}" fill="none" stroke="{ink}" stroke-width="{width}" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )


def _text(text: str, spot: Spot, size: float = _TYPE) -> str:
    font = "" if size == _TYPE else f' font-size="{size:.2g}"'
    return f'<text x="{spot[0]:g}" y="{spot[1] + 0.37 * size:.4g}"{font}>{escape(text)}</text>'
