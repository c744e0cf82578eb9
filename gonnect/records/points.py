"""From the ways in which records write a point to the game's name for it."""

import re
from contextlib import suppress
from functools import cache, cached_property
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from gonnect.errors import IllegalMove
from gonnect.games import Game
from gonnect.games.contract import EMPTY
from gonnect.records.transcripts.transcript import PASS

STANDARD, WITH_I, ABSTRACT_PLAY = LETTERINGS = ("standard", "with-i", "abstract-play")
RENUMBERED = "y", "havannah", "unlur"  # Abstract Play numbers each line from its first cell.
POINT = r"[a-z]\d{1,2}(?!\d)"

# Onyx's centres by two corners, and its captures.
_OTHER_SPELLINGS = {"onyx": [rf"{POINT}/{POINT}", rf"{POINT}x{{1,2}}(?!\d)"]}
_SIGNS = re.compile(r"[,;:/+>&-]")
_NAMED = re.compile(r"([a-z])(\d{1,2})")
_SGF = re.compile(r"[a-z]{2}")


class Points:
    def __init__(self, game: Game, lettering: str = STANDARD) -> None:
        self.game, self.lettering = game, lettering
        self._numbers: tuple[dict[str, int], ...] = {}, {}

    def number(self, written: str, mirrored: bool = False) -> int | None:
        """Of a single step, and quickly. None if the game has no such move."""
        known = self._numbers[mirrored]
        if written not in known:
            try:
                known[written] = self.game.parse_move(self._step(written, mirrored=mirrored))
            except IllegalMove:
                return None
        return known[written]

    def holds(self, written: str) -> bool:
        """Whether each step of a turn is on the board."""
        steps = self.game.steps_in(written)
        return all(self.number(step) is not None for step in steps)

    def name(self, written: str, *, mirrored: bool = False) -> str:
        """Of a point, or a turn. `mirrored` exchanges the two coordinates as they are written."""
        if self.game.longest_turn == 1:
            return self._step(written, mirrored=mirrored)
        parts = re.split(f"({step_pattern(self.game)})", written)
        if len(parts) == 1 or _SIGNS.sub("", "".join(parts[::2])):
            return self._step(written, mirrored=mirrored)
        star = "*" if written[0] == "*" and has_starred_turns(self.game) else ""
        steps = parts[1].removeprefix(star), *parts[3::2]
        return star + ",".join(self._step(step, mirrored=mirrored) for step in steps)

    def _step(self, written: str, *, mirrored: bool) -> str:
        if written in self.passes:
            return PASS
        if not self.game.geometry.has_coordinates:
            return self.game.move_names[self.game.parse_move(written)]
        if named := _NAMED.fullmatch(written):
            place = self._place(self._columns.find(named[1].upper()), int(named[2]) - 1)
            column, number = place[::-1] if mirrored else place
            row = self._rows.get(str(number + 1), -1)
        elif _SGF.fullmatch(written):
            column, row = map(ascii_lowercase.index, written[::-1] if mirrored else written)
        else:
            return self.game.move_names[self.game.parse_move(written)]
        if not (0 <= row < len(self._rows) and 0 <= column < len(self._columns)):
            raise IllegalMove(
                f"{written.upper() if named else written} is not on a board of size "
                f"{self.game.size}, whose columns are {' '.join(self._columns)}"
            )
        margin = (self.game.shape[1] - len(self._columns)) // 2
        return self.game.move_names[(row + margin) * self.game.shape[1] + column + margin]

    def name_or_text(self, written: str, *, mirrored: bool = False) -> str:
        """What is not a point stays as it is written."""
        with suppress(IllegalMove):
            if (name := self.name(squeezed(written), mirrored=mirrored)) != PASS:
                return name
        return written

    def names_in(self, written: str, *, mirrored: bool = False) -> list[str]:
        """The points of an SGF rectangle such as `aa:cc`, or the one point."""
        width = self.game.shape[1]
        names = (self.name(part, mirrored=mirrored) for part in squeezed(written).split(":", 1))
        if ":" in written and not self.game.geometry.has_coordinates:
            raise IllegalMove(f"{written[:20]} is a rectangle, and this board has none")
        rows, columns = zip(*(divmod(self.game.parse_point(n), width) for n in names), strict=True)
        return [
            self.game.move_names[row * width + column]
            for row in range(min(rows), max(rows) + 1)
            for column in range(min(columns), max(columns) + 1)
        ]

    @cached_property
    def passes(self) -> set[str]:
        """The ways to write one. On a large board, `tt` is a point."""
        return {PASS, "tt"} if max(self.game.shape) < 20 else {PASS}

    @cached_property
    def _columns(self) -> str:
        own = "".join(self.game.column_names)
        return own if self.lettering == STANDARD else ascii_uppercase[: len(own)]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(filter(None, self.game.row_names))}

    def _place(self, letter: int, number: int) -> tuple[int, int]:
        """Our letter and number, from 0."""
        name, last = self.game.name, self.game.shape[0] - 1
        if self.lettering != ABSTRACT_PLAY or name not in RENUMBERED or min(letter, number) < 0:
            return letter, number
        if name == "y":  # The lines lie across the triangle, from the apex on.
            return number, letter - number
        if name == "unlur":  # They are our rows, from the last.
            return max(self.game.size - 1 - letter, 0) + number, last - letter
        return letter, number + int(self.game.on_board[:, letter].argmax())


points_of = cache(Points)


def squeezed(value: str) -> str:
    """A move or a point without its spaces and capitals."""
    return "".join(value.lower().split())


@cache
def step_pattern(game: Game) -> str:
    """For text in lower case: the game's extra moves, and whatever looks like one of its points."""
    points = np.compress(game.on_board.flat, game.move_names[: game.point_count]).tolist()
    shapes = {re.sub("[a-z]", "a", re.sub(r"\d", "0", name.lower())) for name in points}
    unusual = sorted(shapes - {"a0", "a00"}, key=lambda shape: (-len(shape), shape))
    patterns = [_escaped(shape).replace("a", "[a-z]").replace("0", r"\d") for shape in unusual]
    star = r"\*?" if has_starred_turns(game) else ""
    return "|".join(
        [
            *_OTHER_SPELLINGS.get(game.name, ()),
            *(rf"{pattern}(?!\d)" for pattern in patterns),
            star + POINT,
            *map(_escaped, game.extra_moves),
        ]
    )


def _escaped(text: str) -> str:
    """Less than `re.escape` does, so that JavaScript takes the pattern too."""
    return re.sub(r"[.*+?^$|()[\]{}\\]", r"\\\g<0>", text)


def has_starred_turns(game: Game) -> bool:
    """Whether a `*` before a turn tells what kind it is."""
    return game.steps_in("*a1") != ["*a1"]


def is_like_go(game: Game) -> bool:
    """Whether Go editors can show it."""
    is_grid = game.geometry.look == "lines" and game.geometry.has_coordinates
    return is_grid and not game.is_hexagonal and game.longest_turn == 1


def has_letterings(game: Game) -> bool:
    """Whether we know of another way to name its points."""
    return game.name in RENUMBERED or is_like_go(game)


@cache
def shares_goals(game: Game) -> bool:
    """Whether the board is known to be the same for both colours."""
    owners = [*(side.owner for side in game.geometry.sides), *game.geometry.beyond.values()]
    return set(owners) == {EMPTY}


@cache
def mirror_is_a_symmetry(game: Game) -> bool:
    """Not so where each colour has its own sides, as in Hex."""
    if not game.geometry.has_coordinates:
        return False
    points = np.flatnonzero(game.on_board)
    mirror = np.arange(game.point_count).reshape(game.shape).T.flat[points]
    return bool((game.symmetries[:, points] == mirror).all(axis=1).any())
