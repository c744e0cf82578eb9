"""Games by name: ours, and those that other packages offer through an entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from numbers import Integral

from gonnect.errors import BadInput
from gonnect.games.contract import Game

DEFAULT_GAME = "gonnect"
ENTRY_POINTS = "gonnect.games"
_OURS = {
    name: EntryPoint(name, f"gonnect.games.{name}:{name.title()}", ENTRY_POINTS)
    for name in (DEFAULT_GAME, "hex", "y", "havannah")
}


def game_names() -> list[str]:
    return list(_OURS | _offered())


def load_game(name: str = DEFAULT_GAME, size: int | None = None) -> Game:
    """The game called `name` on a board of `size`, by default its standard one."""
    kind = _kind(str(name).lower())
    if size is None:
        size = kind.standard_size
    if not isinstance(size, Integral) or size not in kind.sizes:
        raise BadInput(
            f"size {size!r} is out of range: "
            f"{kind.name} is played on sizes {kind.sizes[0]} to {kind.sizes[-1]}"
        )
    return _shared(kind, int(size))


@cache
def size_within(name: str, points: int) -> int:
    """A game's largest board that has at most so many points, or else its smallest."""
    sizes = _kind(name.lower()).sizes
    return max((size for size in sizes if load_game(name, size).area <= points), default=sizes[0])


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
