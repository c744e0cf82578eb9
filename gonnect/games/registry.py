"""Games by name."""

from functools import cache
from numbers import Integral

from gonnect.errors import BadInput
from gonnect.games.contract import Game
from gonnect.games.gonnect import Gonnect

GAMES: dict[str, type[Game]] = {Gonnect.name: Gonnect}


def load_game(name: str = "gonnect", size: int | None = None) -> Game:
    """The game called `name` on a board of `size`, by default its standard one."""
    kind = GAMES.get(name.lower())
    if kind is None:
        raise BadInput(f"there is no game {name!r}; the games are: {', '.join(GAMES)}")
    if size is None:
        size = kind.standard_size
    if not isinstance(size, Integral) or size not in kind.sizes:
        raise BadInput(
            f"size {size!r} is out of range: "
            f"{kind.name} is played on sizes {kind.sizes[0]} to {kind.sizes[-1]}"
        )
    return _shared(kind, int(size))


@cache
def _shared(kind: type[Game], size: int) -> Game:
    return kind(size)
