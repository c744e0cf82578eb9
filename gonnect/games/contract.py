"""What a game gives to search, training and evaluation, which know nothing else about it.

A position is one opaque int16 row, its *state*. A *move* is an integer: the grid's points row by
row from the top, then any extra moves. A *value* lies in [-1, 1], is for the player to move, and
changes sign when the mover changes. Movers and results are *seats*: BLACK is whoever opened, which
is also that player's colour unless the game `is_reversed`.

Kernels reach a game through its `Rules`, with the functions at the end of this file.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numba import types

from gonnect.compiled import entry_point, function_at, inline_kernel, kernel
from gonnect.errors import BadInput, IllegalMove
from gonnect.games.geometry import Geometry, grid_geometry

EMPTY, BLACK, WHITE, GREY = 0, 1, 2, 3
COLOUR_NAMES = {BLACK: "black", WHITE: "white"}
STONE_NAMES = {**COLOUR_NAMES, GREY: "grey"}
# A result is the winner's colour, or one of these.
ONGOING, DRAWN, CAPPED = 0, 3, 4
NO_CAP = 0
ON = 255  # A plane's 1.0.


class Rules(NamedTuple):
    """The addresses of a game's kernels. It may leave out the last five."""

    start: int
    play: int
    legal: int
    mover: int
    result: int
    ending: int
    observe: int
    survey: int
    rollout_move: int
    is_mid_turn: int
    is_reversed: int
    score: int
    links: int
    forced_win: int


@dataclass(frozen=True)
class Wording:
    """What people are told about a game."""

    goal: str
    rules: Mapping[str, str]
    """A sentence or two under each heading. Swap is added for a game that has it."""
    endings: Mapping[str, str]
    """A sentence for each of `Game.endings`."""
    setup: str = "no game could hold them"
    """Why `start` refuses a position that is set up by hand."""


class Game(ABC):
    """One game on one size of board. docs/adding-a-game.md is the guide to writing one."""

    name: ClassVar[str]
    sizes: ClassVar[Sequence[int]]
    standard_size: ClassVar[int]
    endings: ClassVar[tuple[str, ...]]
    """The ways in which a game can end."""
    planes: ClassVar[tuple[str, ...]]
    """The input planes. The first marks the board. Stored bots read a prefix, so only append."""
    extra_planes: ClassVar[tuple[str, ...]] = ()
    """Those that follow `planes`, for feature sets that are longer than `all`."""
    feature_sets: ClassVar[Mapping[str, int]]
    """Prefixes of the planes, by length. `stones`, of 0 and ON, tells positions apart."""
    training_features: ClassVar[str] = "all"
    """The feature set that a new network reads, unless the user names another."""
    kernels: ClassVar[Sequence[Callable[..., Any]]]
    """A kernel with the name of each field of `Rules`."""
    wording: ClassVar[Wording]
    extra_moves: ClassVar[tuple[str, ...]] = ()
    """The names, in lower case, of moves that are not points, such as `pass`."""
    row_shift: float = 0.0
    """How far each row is drawn to the right of the one above: ±0.5 makes the cells hexagons."""
    title: ClassVar[str] = ""
    """As people write the name. By default, `name` with capitals."""
    small_size: ClassVar[int | None] = None
    """A board to learn the game on."""
    has_swap: ClassVar[bool] = True
    has_grey: ClassVar[bool] = False
    longest_turn: ClassVar[int] = 1
    """The most moves in a turn. Above 1, the game has the kernel `is_mid_turn`."""
    design: ClassVar[str | None] = None
    """For a game from a YAML file, text from which it can be made again. Its bots carry that."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.name.title()

    def __init__(self, size: int) -> None:
        self.size = size

    @property
    @abstractmethod
    def on_board(self) -> np.ndarray:
        """bool (rows, columns): the points of the grid that belong to the board."""

    @property
    @abstractmethod
    def state_length(self) -> int: ...

    @property
    @abstractmethod
    def move_cap(self) -> int:
        """The length at which an undecided game is called a draw."""

    @property
    @abstractmethod
    def symmetries(self) -> np.ndarray:
        """int16 (symmetries, moves): where each sends each move. The identity is first."""

    @property
    @abstractmethod
    def column_names(self) -> Sequence[str]: ...

    @property
    @abstractmethod
    def row_names(self) -> Sequence[str]:
        """From the top."""

    @abstractmethod
    def why_illegal(self, state: np.ndarray, move: int) -> str:
        """The rule that forbids a move, in words."""

    def owner_beyond(self, row: int, column: int) -> int:
        """The colour whose side lies at this place just off the board, if sides have owners."""
        return EMPTY

    @cached_property
    def geometry(self) -> Geometry:
        """What views draw. By default, the grid."""
        return grid_geometry(self.on_board, self.row_shift)

    @cached_property
    def blank_state(self) -> np.ndarray:
        """What `start` is given: zeros, or tables that the kernels read, such as the board's."""
        return np.zeros(self.state_length, np.int16)

    @cached_property
    def opening_stones(self) -> np.ndarray:
        """int8 (points,): the colours of the stones that a game begins with."""
        return np.zeros(self.point_count, np.int8)

    @cached_property
    def plane_symmetries(self) -> np.ndarray:
        """int16 (symmetries, `stones` planes): where each symmetry sends each of those planes."""
        planes = np.arange(self.plane_count("stones"), dtype=np.int16)
        return np.tile(planes, (len(self.symmetries), 1))

    @cached_property
    def colour_symmetries(self) -> np.ndarray:
        """int8 (symmetries, 4): what each makes of EMPTY, BLACK, WHITE and GREY on a point."""
        return np.tile(np.arange(GREY + 1, dtype=np.int8), (len(self.symmetries), 1))

    def unordered(self, state: np.ndarray) -> np.ndarray:
        """bool (moves,): those whose order does not matter in the turn that begins here."""
        return np.zeros(self.move_count, bool)

    @property
    def is_hexagonal(self) -> bool:
        return self.row_shift != 0

    @cached_property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.on_board.shape
        return rows, columns

    @cached_property
    def point_count(self) -> int:
        """Of the grid, on the board or not."""
        return self.on_board.size

    @cached_property
    def area(self) -> int:
        """The points on the board."""
        return int(self.on_board.sum())

    @cached_property
    def size_name(self) -> str:
        return f"{self.size}x{self.size}" if self.area == self.size**2 else f"size {self.size}"

    @cached_property
    def move_names(self) -> tuple[str, ...]:
        points = (column + row for row in self.row_names for column in self.column_names)
        return (*points, *self.extra_moves)

    @cached_property
    def move_count(self) -> int:
        return len(self.move_names)

    @cached_property
    def rules(self) -> Rules:
        kernels = kernels_of(type(self)).values()
        return Rules(*(_entry_point(*pair).address for pair in zip(kernels, _KINDS, strict=True)))

    @cached_property
    def version(self) -> str:
        """A digest of this board and its rules. What is stored under another is of another game."""
        from gonnect.games.trial import version_of

        return version_of(self)

    def plane_count(self, features: str) -> int:
        if features not in self.feature_sets:
            known = ", ".join(self.feature_sets)
            raise BadInput(f"{self.name} has no features {features!r}; it has: {known}")
        return self.feature_sets[features]

    def plane_names(self, features: str) -> list[str]:
        return [*self.planes, *self.extra_planes][: self.plane_count(features)]

    def parse_move(self, name: str) -> int:
        """The move called `name`, in either letter case."""
        move = self._moves_by_name.get(str(name).strip().upper())
        if move is None:
            raise IllegalMove(
                f"{str(name)[:20]!r} is not a point of this board: {self._span(name)}"
            )
        return move

    def steps_in(self, turn: str) -> list[str]:
        """The moves of a written turn. People put a comma, a space or another sign between."""
        if self.longest_turn == 1:
            return [turn]
        return re.sub(r"[,;:/+>&-]", " ", turn[:200]).split() or [turn]

    def parse_point(self, name: str) -> int:
        if (move := self.parse_move(name)) >= self.point_count:
            raise IllegalMove(f"{self.move_names[move]} is a move, but not a point")
        return move

    def new_state(
        self, stones: np.ndarray | None = None, turn: int = BLACK, *, capped: bool = True
    ) -> np.ndarray:
        """The opening state, or one that holds `stones`: int8 (points,) of colours."""
        state = self.blank_state.copy()
        if stones is None:
            stones = self.opening_stones
        cap = self.move_cap if capped else NO_CAP
        if not start(self.rules, state, self.size, stones, turn, cap):
            raise BadInput(f"those stones cannot stand together: {self.wording.setup}")
        return state

    @cached_property
    def _moves_by_name(self) -> dict[str, int]:
        exists = [*self.on_board.flat, *(True for _ in self.extra_moves)]
        return {name.upper(): move for move, name in enumerate(self.move_names) if exists[move]}

    def _span(self, name: str) -> str:
        """The points that there are, for someone who has named another."""
        if (wanted := str(name).strip().upper()) in self.move_names:
            row = self.move_names.index(wanted) // self.shape[1]
            columns = np.array(list(self.column_names))[self.on_board[row]]
            return f"row {self.row_names[row]} has the columns {' '.join(columns)}"
        return f"the columns are {' '.join(self.column_names)} and the rows 1 to {self.shape[0]}"

    def __str__(self) -> str:
        return f"{self.name} {self.size_name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.size,)  # Addresses mean nothing to another process.


_STATE, _INT = types.int16[::1], types.int64
_START = types.FunctionType(types.boolean(_STATE, _INT, types.int8[::1], _INT, _INT))
_PLAY = types.FunctionType(types.void(_STATE, _INT))
_LEGAL = types.FunctionType(_INT(_STATE, types.int16[::1]))
_QUERY = types.FunctionType(_INT(_STATE))
_OBSERVE = types.FunctionType(types.void(_STATE, types.uint8[:, ::1]))
_SURVEY = types.FunctionType(types.void(_STATE, types.int8[::1], types.boolean[::1]))
_ROLLOUT_MOVE = types.FunctionType(_INT(_STATE, types.uint64[::1]))
_SCORE = types.FunctionType(_INT(_STATE, _INT, types.int16[::1]))
_KINDS = (
    *(_START, _PLAY, _LEGAL, _QUERY, _QUERY, _QUERY, _OBSERVE, _SURVEY, _ROLLOUT_MOVE),
    *(_QUERY, _QUERY, _SCORE, _LEGAL, _QUERY),
)
_entry_point = cache(entry_point)  # Games that share a kernel compile it once.


@kernel
def _never(state: np.ndarray) -> int:
    return 0


@kernel
def _no_score(state: np.ndarray, colour: int, values: np.ndarray) -> int:
    return 0


@kernel
def _no_links(state: np.ndarray, ends: np.ndarray) -> int:
    return 0


@kernel
def _no_move(state: np.ndarray) -> int:
    return -1


OPTIONAL_KERNELS = {
    "is_mid_turn": _never,
    "is_reversed": _never,
    "score": _no_score,
    "links": _no_links,
    "forced_win": _no_move,
}


def kernels_of(game: type[Game]) -> dict[str, Any]:
    """A kernel for each field of `Rules`. Of two with one name, the later counts."""
    known = OPTIONAL_KERNELS | {function.__name__: function for function in game.kernels}
    return {name: known[name] for name in Rules._fields}


@inline_kernel
def start(
    rules: Rules, state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int
) -> bool:
    """Set a position up in a blank state. False if no game could hold those stones."""
    return function_at(rules.start, _START)(state, size, stones, turn, cap)


@inline_kernel
def play(rules: Rules, state: np.ndarray, move: int) -> None:
    """Make a move, which must be legal."""
    function_at(rules.play, _PLAY)(state, move)


@inline_kernel
def legal(rules: Rules, state: np.ndarray, moves: np.ndarray) -> int:
    """List the legal moves, in any order, in int16 (moves,). Returns how many: 0 at the end."""
    return function_at(rules.legal, _LEGAL)(state, moves)


@inline_kernel
def mover(rules: Rules, state: np.ndarray) -> int:
    return function_at(rules.mover, _QUERY)(state)


@inline_kernel
def result(rules: Rules, state: np.ndarray) -> int:
    return function_at(rules.result, _QUERY)(state)


@inline_kernel
def ending(rules: Rules, state: np.ndarray) -> int:
    """For a finished game, an index into `Game.endings`."""
    return function_at(rules.ending, _QUERY)(state)


@inline_kernel
def observe(rules: Rules, state: np.ndarray, planes: np.ndarray) -> None:
    """Fill uint8 (planes, points) with one of the game's feature sets, as the mover sees it."""
    function_at(rules.observe, _OBSERVE)(state, planes)


@inline_kernel
def survey(rules: Rules, state: np.ndarray, stones: np.ndarray, chain: np.ndarray) -> None:
    """Write each point's colour to int8 (points,), and the deciding chain to bool (points,)."""
    function_at(rules.survey, _SURVEY)(state, stones, chain)


@inline_kernel
def rollout_move(rules: Rules, state: np.ndarray, rng: np.ndarray) -> int:
    """The move of a random rollout. It may rearrange the state, but not change the position."""
    return function_at(rules.rollout_move, _ROLLOUT_MOVE)(state, rng)


@inline_kernel
def is_mid_turn(rules: Rules, state: np.ndarray) -> bool:
    """Whether the mover has begun a turn of several moves, and not finished it."""
    return function_at(rules.is_mid_turn, _QUERY)(state) != 0


@inline_kernel
def is_reversed(rules: Rules, state: np.ndarray) -> bool:
    """Whether the opener has come to play White."""
    return function_at(rules.is_reversed, _QUERY)(state) != 0


@inline_kernel
def score(rules: Rules, state: np.ndarray, colour: int, values: np.ndarray) -> int:
    """Write a colour's score to int16 (points,), as numbers to compare in turn; gives how many."""
    return function_at(rules.score, _SCORE)(state, colour, values)


@inline_kernel
def links(rules: Rules, state: np.ndarray, ends: np.ndarray) -> int:
    """Write the two points of each link to int16 (8 * points,). Returns how many links."""
    return function_at(rules.links, _LEGAL)(state, ends)


@inline_kernel
def forced_win(rules: Rules, state: np.ndarray) -> int:
    """In a game that goes on, a sure win's move; -2 if nobody can win; or else -1."""
    return function_at(rules.forced_win, _QUERY)(state)


@inline_kernel
def copy_state(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inline_kernel
def other(colour: int) -> int:
    return BLACK + WHITE - colour


@inline_kernel
def value_of(outcome: int, colour: int) -> float:
    """What a finished game is worth to `colour`."""
    if outcome == BLACK or outcome == WHITE:  # noqa: SIM109
        return 1.0 if outcome == colour else -1.0
    return 0.0
