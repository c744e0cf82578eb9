"""From the ways in which records write a point to the game's name for it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from gonnect.errors import IllegalMove
from gonnect.games import Game
from gonnect.records.transcript import PASS

STANDARD, WITH_I, ABSTRACT_PLAY = LETTERINGS = ("standard", "with-i", "abstract-play")

_NAMED = re.compile(r"([a-z])(\d{1,2})")
_SGF = re.compile(r"[a-z]{2}")


@dataclass(frozen=True)
class Points:
    game: Game
    lettering: str = STANDARD

    def name(self, written: str, *, mirrored: bool = False) -> str:
        """`mirrored` exchanges the two coordinates as they are written."""
        if written == PASS or (written == "tt" and max(self.game.shape) < 20):
            return PASS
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
        return self.game.move_names[row * len(self._columns) + column]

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
        rows, columns = zip(*(divmod(self.game.parse_point(n), width) for n in names), strict=True)
        return [
            self.game.move_names[row * width + column]
            for row in range(min(rows), max(rows) + 1)
            for column in range(min(columns), max(columns) + 1)
        ]

    @cached_property
    def _columns(self) -> str:
        own = "".join(self.game.column_names)
        return own if self.lettering == STANDARD else ascii_uppercase[: len(own)]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.game.row_names)}

    def _place(self, letter: int, number: int) -> tuple[int, int]:
        """Our letter and number, from 0. Abstract Play numbers each line from its first cell."""
        if self.lettering != ABSTRACT_PLAY or letter < 0 or number < 0:
            return letter, number
        if self.game.name == "y":  # The lines lie across the triangle, from the apex on.
            return number, letter - number
        return letter, number + int(self.game.on_board[:, letter].argmax())


def squeezed(value: str) -> str:
    """A move or a point without its spaces and capitals."""
    return "".join(value.lower().split())


def mirror_is_a_symmetry(game: Game) -> bool:
    """Not so where each colour has its own sides, as in Hex."""
    points = np.flatnonzero(game.on_board)
    mirror = np.arange(game.point_count).reshape(game.shape).T.flat[points]
    return bool((game.symmetries[:, points] == mirror).all(axis=1).any())
