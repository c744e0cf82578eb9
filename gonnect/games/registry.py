"""Games by name: ours, those of other packages, and those of the files that have been named."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from numbers import Integral
from pathlib import Path
from typing import Any

from gonnect.errors import BadInput
from gonnect.files import home_expanded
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
    "onyx": "square.onyx",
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
    "conhex": "square.conhex",
    "slither": "square.slither",
    "slither-original": "square.slither",
}
BUILT_IN = {
    name: EntryPoint(name, f"gonnect.games.{home}:{name.title().replace('-', '')}", ENTRY_POINTS)
    for name, home in _HOMES.items()
}
MAX_FILE_BYTES = 200_000
_BOARDS = {path.stem: path for path in sorted(Path(__file__).parent.glob("files/boards/*.yaml"))}
_from_files: dict[str, Callable[[], type[Game]]] = {}


def game_names() -> list[str]:
    return list({**BUILT_IN, **_BOARDS, **_offered(), **_from_files})


def is_ours(name: str) -> bool:
    return name in BUILT_IN or name in _BOARDS


def is_game_file(name: str | Path) -> bool:
    """Only the user may name one, and never a record, a bot or a request: it may hold code."""
    return str(name).lower().endswith((".yaml", ".yml", ".py"))


def stored_name(name: object, where: Path) -> str:
    """The name of a game as a run has stored it, which must not lead to a file."""
    if is_game_file(str(name)):
        raise BadInput(f"{where} cannot choose a game's file; name that in the command")
    return str(name)


def name_of(game: str | Path | type[Game]) -> str:
    """The name of a game. One in a file is read, and from then on that name stands for it."""
    if isinstance(game, type):
        return register(_python_games().tried_out(game))
    return register(_read(home_expanded(game))) if is_game_file(game) else str(game).lower()


def register(kind: type[Game]) -> str:
    _from_files[kind.name] = lambda: kind
    return kind.name


def adopt(name: str, design: str, *, replaces: bool = False) -> None:
    """Let a name stand for the game that a bot carries, unless it stands for one already."""
    if replaces or name not in _from_files:
        _from_files[name] = partial(_carried, name, design)


def load_game(name: str | Path = DEFAULT_GAME, size: int | None = None) -> Game:
    """The game of this name or file, on a board of `size`, by default its standard one."""
    kind = _kind(name_of(name))
    if size is None:
        size = kind.standard_size
    if not isinstance(size, Integral) or size not in kind.sizes:
        sizes = f"size{'s' * (len(kind.sizes) > 1)} {in_words(kind.sizes)}"
        raise BadInput(f"size {size!r} is out of range: {kind.name} is played on {sizes}")
    return _shared(kind, int(size))


def in_words(numbers: Sequence[int], last: str = "and") -> str:
    if len(numbers) == 1:
        return str(numbers[0])
    if len(numbers) == numbers[-1] - numbers[0] + 1:
        return f"{numbers[0]} to {numbers[-1]}"
    return f"{', '.join(map(str, numbers[:-1]))} {last} {numbers[-1]}"


def size_within(name: str, points: int) -> int:
    """A game's largest board that has at most so many points, or else its smallest."""
    areas = _areas(name)
    return max((size for size in areas if areas[size] <= points), default=min(areas))


def size_nearest(name: str, points: int) -> int:
    """A game's board whose count of points is nearest to this, as a ratio."""
    areas = _areas(name)
    return min(areas, key=lambda size: abs(math.log(areas[size] / points)))


def _areas(name: str) -> dict[int, int]:
    kind = _kind(name_of(name))
    return {size: _shared(kind, size).area for size in kind.sizes}


@cache
def _offered() -> dict[str, EntryPoint]:
    return {point.name.lower(): point for point in entry_points(group=ENTRY_POINTS)}


def _kind(name: str) -> type[Game]:
    if name in BUILT_IN:
        return _loaded(BUILT_IN[name])
    if name in _BOARDS:
        return _shipped(name)
    if name in _from_files:
        return _from_files[name]()
    if name in _offered():
        return _python_games().tried_out(_loaded(_offered()[name]))
    raise BadInput(
        f"there is no game {name[:40]!r}; the games are: {', '.join(game_names())}; "
        "or name a game's .yaml or .py file"
    )


@cache
def _loaded(point: EntryPoint) -> type[Game]:
    name = point.name.lower()
    try:
        kind = point.load()
    except (ImportError, AttributeError) as error:
        raise BadInput(f"the game {name} cannot be loaded from {point.value}: {error}") from None
    if not (isinstance(kind, type) and issubclass(kind, Game) and kind.name == name):
        raise BadInput(f"{point.value} must be a subclass of Game whose name is {name!r}")
    return kind


def _read(path: Path) -> type[Game]:
    try:
        if not path.is_file():
            raise BadInput(f"there is no game file {path}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{path} is too large: a game's file has at most 200 kB")
        return _parsed(path, path.resolve(), path.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


@cache
def _parsed(as_named: Path, path: Path, content: bytes) -> type[Game]:
    if as_named.suffix.lower() == ".py":
        return _python_games().read_game(path, content)
    return _yaml_games().read_game(as_named)


@cache
def _shipped(name: str) -> type[Game]:
    return _yaml_games().read_game(_BOARDS[name], is_shipped=True)


def _carried(name: str, design: str) -> type[Game]:
    return _yaml_games().carried_game(name, design)


def _yaml_games() -> Any:
    """These two take a while to import, and use this module."""
    return import_module("gonnect.games.files.yaml_game")


def _python_games() -> Any:
    return import_module("gonnect.games.files.python_game")


@cache
def _shared(kind: type[Game], size: int) -> Game:
    if kind.__module__.startswith("gonnect."):
        return kind(size)
    with _python_games().explained(inspect.getfile(kind)):
        return kind(size)
