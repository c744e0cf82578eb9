"""The base of every game on a graph. From the board and the goals it derives the rest."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar

import numpy as np

from gonnect.games.contract import BLACK, WHITE, Game
from gonnect.games.geometry import Geometry, Place
from gonnect.games.kit.blank import blank_state
from gonnect.games.kit.goals import AnyOf, Goal
from gonnect.games.kit.graph import Graph
from gonnect.games.kit.planes.position import FACT_PLANES


class GraphGame(Game):
    """Its planes are the position's, then the landmarks, its own, and those of its goals."""

    goals: ClassVar[tuple[Goal, ...]] = ()
    facts: ClassVar[tuple[str, ...]] = ()
    """Those of `FACT_PLANES` that it takes to tell its positions apart."""
    landmarks: ClassVar[tuple[str, ...]] = ()
    """Those of the graph's that it uses, in the order of their numbers."""
    own_planes: ClassVar[tuple[str, ...]] = ()
    last_planes: ClassVar[tuple[str, ...]] = ()
    """Those that it adds after the goals', to another game's `observe`."""
    sets_up_in_order: ClassVar[bool] = False
    """Whether the order of set-up stones matters. `start` then adds them to a state one by one."""
    side_counts: ClassVar[Sequence[int]] = ()
    """If its rules fit any board, the numbers of sides that the board may have."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        position = cls.position_planes()
        goals = (plane for goal in cls.goals for plane in goal.planes)
        cls.planes = *position, *cls.landmarks, *cls.own_planes, *goals, *cls.last_planes
        sets = {"stones": len(position), "all": len(cls.planes)}
        if cls.training_features not in sets:
            sets[cls.training_features] = len(cls.planes) + len(cls.extra_planes)
        cls.feature_sets = MappingProxyType(sets)
        cls.has_grey = "grey" in cls.facts

    @classmethod
    def position_planes(cls) -> tuple[str, ...]:
        return "board", "own", "opponent", *sorted(cls.facts, key=FACT_PLANES.index)

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.graph = self.board()
        self.row_shift = self.graph.row_shift

    @abstractmethod
    def board(self) -> Graph:
        """That of `self.size`."""

    def opening(self) -> Mapping[Place, int]:
        """The stones that a game begins with, by colour."""
        return {}

    def tallies(self) -> Mapping[Place, int]:
        """What a stone on each point adds to its group's tally."""
        return {}

    def own_table(self) -> np.ndarray:
        """What the game adds to the state, as it is before a game."""
        return np.zeros(0, np.int16)

    def own_fields(self) -> Mapping[int, int]:
        """Values for fields of the state's header, as they are before a game."""
        return {}

    def why_illegal(self, state: np.ndarray, move: int) -> str:
        return "the point is occupied"

    @cached_property
    def size_name(self) -> str:
        is_square = self.graph.columns and self.area >= self.point_count - 4 and self.size > 3
        return f"{self.size}x{self.size}" if is_square else super().size_name

    @cached_property
    def on_board(self) -> np.ndarray:
        is_named = self._by_point(dict.fromkeys(self.graph.names, 1)).astype(bool)
        return is_named.reshape(self.graph.width, -1)

    @property
    def move_cap(self) -> int:
        """Enough if each turn fills a point or follows a turn that did."""
        can_pass = "pass" in self.extra_moves
        return (self.longest_turn + can_pass) * self.area + 2 * can_pass

    @property
    def state_length(self) -> int:
        return len(self.blank_state)

    @cached_property
    def blank_state(self) -> np.ndarray:
        tallies, extras = self._by_point(self.tallies()), len(self.extra_moves)
        parts = self.goals, self.facts, self.landmarks, extras, tallies, self.own_table()
        state = blank_state(self.graph, *parts)
        for field, value in self.own_fields().items():
            state[field] = value
        return state

    @cached_property
    def opening_stones(self) -> np.ndarray:
        return self._by_point(self.opening()).astype(np.int8)

    @cached_property
    def geometry(self) -> Geometry:
        whole, names = self.graph.geometry.to_scale(), self.graph.names
        fixed = {whole.spots[place]: colour for place, colour in self.graph.fixed.items()}
        return replace(
            whole,
            spots={place: spot for place, spot in whole.spots.items() if place in names},
            edges=[(one, two) for one, two in whole.edges if one in names and two in names],
            beyond={**whole.beyond, **fixed},
        )

    @cached_property
    def symmetries(self) -> np.ndarray:
        """The motions of the board that keep each colour's goals and stones, and the tallies."""
        identity, *motions = self.graph.motions()
        kept = [motion for motion in motions if self._image(motion) == self._image(identity)]
        table = np.tile(np.arange(self.move_count, dtype=np.int16), (1 + len(kept), 1))
        sources = [self.graph.point(place) for place in self.graph.names]
        for row, motion in zip(table[1:], kept, strict=True):
            row[sources] = [self.graph.point(motion[place]) for place in self.graph.names]
        return table

    @property
    def column_names(self) -> Sequence[str]:
        return self.graph.columns or [f"{column + 1}:" for column in range(self.graph.width)]

    @property
    def row_names(self) -> Sequence[str]:
        return self.graph.rows or [str(row + 1) for row in range(self.graph.width)]

    @cached_property
    def move_names(self) -> tuple[str, ...]:
        names = [column + row for row in self.row_names for column in self.column_names]
        for place, name in self.graph.names.items():
            names[self.graph.point(place)] = name
        return (*names, *self.extra_moves)

    def _span(self, name: str) -> str:
        extras = [move for move in self.extra_moves if move != "pass"]
        others = f"; there is also {' or '.join(extras)}" if extras else ""
        return (self.graph.naming or super()._span(name)) + others

    def _by_point(self, values: Mapping[Place, int]) -> np.ndarray:
        array = np.zeros(self.graph.width**2, np.int16)
        array[[self.graph.point(place) for place in values]] = [*values.values()]
        return array

    def _image(self, motion: Mapping[Place, Place]) -> list[object]:
        """All that a symmetry must keep, after a motion."""
        sides = [frozenset(motion[place] for place in side) for side in self.graph.sides]
        image: list[object] = [set(sides)]
        for ways in (goal.of(colour) for goal in self.goals for colour in (BLACK, WHITE)):
            sets = [ways.sides or range(len(sides))] if isinstance(ways, AnyOf) else ways
            image.append({frozenset(sides[side] for side in way) for way in sets})
        for values in self.opening(), self.graph.fixed, self.tallies():
            image.append({motion[place]: value for place, value in values.items()})
        return image
