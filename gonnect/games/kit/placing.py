"""Games that forbid some placements, by one plain function of a position and a point.

The kernels here call `rule`. Each game gets a copy of them in which that is its own function.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from inspect import getdoc
from types import FunctionType
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from gonnect.compiled import allocating_kernel, compile_helpers, wide
from gonnect.compiled.helpers import logic_digest
from gonnect.games.contract import BLACK, DRAWN, EMPTY, ON, ONGOING, WHITE, Wording, other
from gonnect.games.kit import kernels, reaching
from gonnect.games.kit import state as kit
from gonnect.games.kit.planes.position import colour_of, fill, for_both
from gonnect.games.kit.reaching import ReachingGame
from gonnect.games.kit.state import MOVER, NONE, POINTS, RESULT, WALL, WIDTH, at
from gonnect.games.trial import course

WHEN_STUCK = kit.OWN
_STUCK = {
    "passes": "A player with no placement passes. If neither has one, it is a draw.",
    "loses": "A player with no placement loses.",
    "wins": "A player with no placement wins.",
    "draws": "If the player to move has no placement, it is a draw.",
}
_PASSES, _LOSES, _WINS = range(3)
_MIRRORED_MOVES = 4000


class Position(NamedTuple):
    """What a rule may ask. A point is a number, and one that is off the board is harmless."""

    state: np.ndarray
    mover: int
    opponent: int
    empty_points: int

    def colour(self, point: int, down: int = 0, across: int = 0) -> int:
        """EMPTY, BLACK, WHITE or WALL: on a point, or so many rows and columns from it."""
        width = self.state[WIDTH]
        row, column = point // width + down, point % width + across
        is_inside = 0 <= row < width and 0 <= column < width
        return kit.colour_at(self.state, row * width + column) if is_inside else WALL

    def place(self, point: int) -> tuple[int, int]:
        """Its row and its column, from 0 at the top left."""
        return point // self.state[WIDTH], point % self.state[WIDTH]

    def neighbours(self, point: int) -> list[int]:
        count = 0 if self.colour(point) == WALL else kit.degree(self.state, point)
        around = [kit.neighbour(self.state, point, index) for index in range(count)]
        return [near for near in around if near < self.state[POINTS]]

    def group(self, point: int) -> int:
        """A number that the stones of one group share; -1 where there is no stone."""
        return kit.head_of(self.state, point) if BLACK <= self.colour(point) <= WHITE else NONE

    def is_on_side(self, point: int, side: int) -> bool:
        marks = 0 if self.colour(point) == WALL else self.state[at(point, kit.RIM)]
        return kit.sides_in(self.state, marks) >> side & 1 != 0


def _compile_method(method: Callable[..., Any]) -> None:
    def typer(self: Any, *arguments: Any, **keywords: Any) -> Any:
        return method if self.instance_class is Position else None

    typer.__wrapped__ = method  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, method.__name__)(typer)


for _name in "colour", "place", "neighbours", "group", "is_on_side":
    _compile_method(getattr(Position, _name))


def rule(position: Position, point: int) -> bool:
    return True


def _may_place(state: np.ndarray, point: int, colour: int) -> bool:
    if not kit.is_empty(state, point):
        return False
    position = Position(state, colour, other(colour), wide(state[kit.VACANCIES]))
    return True if rule(position, point) else False  # noqa: SIM210 (it may return None)


def _can_place(state: np.ndarray, colour: int) -> bool:
    for point in kit.vacant_points(state):  # noqa: SIM110 (numba has no generators)
        if _may_place(state, wide(point), colour):
            return True
    return False


def _allows(state: np.ndarray, move: int) -> bool:
    if move == state[POINTS]:
        return not _can_place(state, wide(state[MOVER]))
    return _may_place(state, move, wide(state[MOVER]))


def _hand_over(state: np.ndarray, colour: int) -> None:
    state[MOVER], stuck = colour, state[WHEN_STUCK]
    if state[RESULT] != ONGOING or _can_place(state, colour):
        return
    if stuck != _PASSES or not _can_place(state, other(colour)):
        result = other(colour) if stuck == _LOSES else colour if stuck == _WINS else DRAWN
        kit.end_game(state, result, wide(state[kit.GOALS]), NONE)


def start(state: np.ndarray, size: int, stones: np.ndarray, turn: int, cap: int) -> bool:
    kit.set_up(state, stones, turn)
    is_possible = reaching.judge_all(state)
    _hand_over(state, turn)
    return is_possible


def play(state: np.ndarray, move: int) -> None:
    if move < state[POINTS]:
        reaching.judge(state, kit.put(state, move, wide(state[MOVER])))
    _hand_over(state, other(state[MOVER]))


def legal(state: np.ndarray, moves: np.ndarray) -> int:
    return kernels.list_allowed(state, moves, _allows)


def rollout_move(state: np.ndarray, rng: np.ndarray) -> int:
    return kernels.draw_allowed(state, rng, _allows)


def observe(state: np.ndarray, planes: np.ndarray) -> None:
    reaching.observe(state, planes)
    for side in range(2 if len(planes) > 3 + kit.count_of(wide(state[kit.FACTS])) else 0):
        plane = planes[len(planes) - 2 + side]
        fill(plane, EMPTY)
        for point in kit.vacant_points(state):
            plane[point] = ON * _may_place(state, wide(point), colour_of(state, side))


def _kernels_for(own_rule: Any) -> tuple[Callable[..., Any], ...]:
    """They are copies, and not closures, which numba would compile again in every process."""
    own_rule = getattr(own_rule, "py_func", own_rule)
    compile_helpers(own_rule)
    names, public = {**globals(), "rule": own_rule}, (start, play, legal, rollout_move, observe)
    function: Any
    for function in _may_place, _can_place, _allows, _hand_over, *public:
        copy = FunctionType(function.__code__, names)
        copy.__qualname__ += f"_{logic_digest(own_rule)}"
        names[function.__name__] = allocating_kernel(copy)
    return tuple(names[function.__name__] for function in public)


class PlacementGame(ReachingGame):
    """It gives `allows`. Its endings, its facts and its wording follow, unless it gives those."""

    allows: ClassVar[Callable[[Position, int], bool]]
    """Whether the mover may place a stone on an empty point."""
    when_stuck: ClassVar[Literal["passes", "loses", "wins", "draws"]] = "passes"
    last_planes = for_both("allowed")

    def __init_subclass__(cls) -> None:
        if not cls.goals or not callable(getattr(cls, "allows", None)):
            raise ValueError("a PlacementGame needs `goals`, and a function as `allows`")
        if cls.when_stuck not in _STUCK:
            raise ValueError(f"`when_stuck` is one of: {', '.join(_STUCK)}")
        endings = {goal.name: "A chain reaches its sides." for goal in cls.goals}
        endings["no-move"] = _STUCK[cls.when_stuck]
        rules = {"Play": f"Take turns to place a stone, Black first. {getdoc(cls.allows) or ''}"}
        derived = {
            "endings": tuple(endings),
            "extra_moves": ("pass",) * (cls.when_stuck == "passes"),
            # A rule may treat the colours differently, so the network must see who moves.
            "facts": ("own_sides",) if any(goal.white for goal in cls.goals) else ("is_black",),
            "wording": Wording(cls.__doc__ or "", rules | {"No move": endings["no-move"]}, endings),
            "kernels": (*ReachingGame.kernels, *_kernels_for(cls.allows)),
        }
        for name in derived.keys() - vars(cls).keys():
            setattr(cls, name, derived[name])
        super().__init_subclass__()

    def own_fields(self) -> Mapping[int, int]:
        return {WHEN_STUCK: list(_STUCK).index(self.when_stuck)}

    @cached_property
    def symmetries(self) -> np.ndarray:
        """Those of the board that the rule keeps in random games."""
        table = super().symmetries
        courses = [course(self, mapping, _MIRRORED_MOVES) for mapping in table]
        return table[np.equal(courses, courses[0])]

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        if move == self.point_count:
            return "only a player with no placement may pass"
        if kit.is_empty(state, move):
            return (getdoc(type(self).allows) or "the game's rule forbids it").rstrip(".")
        return super().why_illegal(state, move)
