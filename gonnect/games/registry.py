"""Games by name: ours, and those that other packages offer through an entry point."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from numbers import Integral

from gonnect.errors import BadInput
from gonnect.games.contract import Game

DEFAULT_GAME = "gonnect"
ENTRY_POINTS = "gonnect.games"
_HOMES = {
    "gonnect": "gonnect",
    "hex": "hex.hex",
    "y": "y.y",
    "havannah": "hexagon.havannah",
    "twixt": "twixt",
    "twixt-boxed": "twixt",
    "onyx": "onyx",
    "unlur": "hexagon.unlur",
    "cross": "hexagon.cross",
    "coil": "hexagon.coil",
    "bobina": "hexagon.bobina",
    "misere-hex": "hex.hex",
    "chameleon": "hex.chameleon",
    "nex": "hex.nex",
    "pex": "hex.pex",
    "misere-y": "y.y",
    "obtuse-y": "y.y",
    "bent-y": "y.bent_y",
    "poly-y": "y.poly_y",
    "star": "star.star",
    "star-star": "star.star_star",
    "double-star": "star.star_star",
    "star-y": "star.star_star",
    "starweb": "star.starweb",
    "side-stitch": "star.side_stitch",
    "exo-hex": "star.exo_hex",
    "iris": "star.iris",
}
_OURS = {
    name: EntryPoint(name, f"gonnect.games.{home}:{name.title().replace('-', '')}", ENTRY_POINTS)
    for name, home in _HOMES.items()
}


def game_names() -> list[str]:
    return list(_OURS | _offered())


def is_ours(name: str) -> bool:
    return name in _OURS


def load_game(name: str = DEFAULT_GAME, size: int | None = None) -> Game:
    """The game called `name` on a board of `size`, by default its standard one."""
    kind = _kind(str(name).lower())
    if size is None:
        size = kind.standard_size
    if not isinstance(size, Integral) or size not in kind.sizes:
        sizes = _in_words(kind.sizes)
        raise BadInput(f"size {size!r} is out of range: {kind.name} is played on sizes {sizes}")
    return _shared(kind, int(size))


def _in_words(sizes: Sequence[int]) -> str:
    if len(sizes) == sizes[-1] - sizes[0] + 1:
        return f"{sizes[0]} to {sizes[-1]}"
    return f"{', '.join(map(str, sizes[:-1]))} and {sizes[-1]}"


@cache
def size_within(name: str, points: int) -> int:
    """A game's largest board that has at most so many points, or else its smallest."""
    sizes = _kind(name.lower()).sizes
    return max((size for size in sizes if load_game(name, size).area <= points), default=sizes[0])


@cache
def size_nearest(name: str, points: int) -> int:
    """A game's board whose count of points is nearest to this, as a ratio."""
    sizes = _kind(name.lower()).sizes
    return min(sizes, key=lambda size: abs(math.log(load_game(name, size).area / points)))


@cache
def _offered() -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group=ENTRY_POINTS)}


@cache
def _kind(name: str) -> type[Game]:
    point = _OURS.get(name) or _offered().get(name)
    if point is None:
        raise BadInput(f"there is no game {name[:40]!r}; the games are: {', '.join(game_names())}")
    try:
        kind = point.load()
    except (ImportError, AttributeError) as error:
        raise BadInput(f"the game {name} cannot be loaded from {point.value}: {error}") from None
    if not (isinstance(kind, type) and issubclass(kind, Game) and kind.name == name):
        raise BadInput(f"{point.value} must be a subclass of Game whose name is {name!r}")
    return kind


@cache
def _shared(kind: type[Game], size: int) -> Game:
    return kind(size)
