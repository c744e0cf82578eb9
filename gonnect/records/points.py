"""From the ways in which records write a point to the game's name for it."""

import re
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from gonnect.errors import IllegalMove
from gonnect.games import Game
from gonnect.records.transcript import PASS

STANDARD, WITH_I = LETTERINGS = ("standard", "with-i")

_NAMED = re.compile(r"([a-z])(\d{1,2})")
_SGF = re.compile(r"[a-z]{2}")


@dataclass(frozen=True)
class Points:
    game: Game
    lettering: str = STANDARD
    counts_from_rim: bool = False
    """Whether each column's numbers begin at its own first cell, as Little Golem's do."""

    @property
    def _columns(self) -> str:
        own = "".join(self.game.column_names)
        return ascii_uppercase[: len(own)] if self.lettering == WITH_I else own

    def name(self, written: str, *, mirrored: bool = False) -> str:
        """`mirrored` exchanges the two coordinates as they are written."""
        if written == "tt" and max(self.game.shape) < 20:
            return PASS
        rows = list(self.game.row_names)
        if named := _NAMED.fullmatch(written):
            letter, number = self._columns.find(named[1].upper()), int(named[2]) - 1
            column, number = (number, letter) if mirrored else (letter, number)
            if self.counts_from_rim and 0 <= column < len(self._columns):
                number += int(self.game.on_board[:, column].argmax())
            row = rows.index(str(number + 1)) if str(number + 1) in rows else -1
        elif _SGF.fullmatch(written):
            column, row = map(ascii_lowercase.index, written[::-1] if mirrored else written)
        elif written == PASS:
            return PASS
        else:
            return self.game.move_names[self.game.parse_move(written)]
        if not (0 <= row < len(rows) and 0 <= column < len(self._columns)):
            raise IllegalMove(
                f"{written.upper() if named else written} is not on a board of size "
                f"{self.game.size}, whose columns are {' '.join(self._columns)}"
            )
        return self.game.column_names[column] + rows[row]

    def names_in(self, written: str) -> list[str]:
        """The points of an SGF rectangle such as `aa:cc`, or the one point."""
        width = self.game.shape[1]
        corners = [self.game.parse_point(self.name(part)) for part in written.split(":", 1)]
        rows, columns = zip(*(divmod(corner, width) for corner in corners), strict=True)
        return [
            self.game.move_names[row * width + column]
            for row in range(min(rows), max(rows) + 1)
            for column in range(min(columns), max(columns) + 1)
        ]


def column_of(written: str) -> str | None:
    """The letter of a named point."""
    return named[1].upper() if (named := _NAMED.fullmatch(written)) else None


def mirror_is_a_symmetry(game: Game) -> bool:
    """Not so where each colour has its own sides, as in Hex."""
    points = np.flatnonzero(game.on_board)
    mirror = np.arange(game.point_count).reshape(game.shape).T.flat[points]
    return bool((game.symmetries[:, points] == mirror).all(axis=1).any())
