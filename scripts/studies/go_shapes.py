"""Groups, eyes and ladders on a Gonnect board, worked out apart from the network's planes."""

from collections.abc import Iterator
from functools import cache

from gonnect import Board, IllegalMove
from gonnect.games import load_game


@cache
def neighbours(size: int) -> dict[str, list[str]]:
    names = load_game("gonnect", size).move_names
    return {
        names[row * size + column]: [
            names[r * size + c]
            for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
            if 0 <= r < size and 0 <= c < size
        ]
        for row in range(size)
        for column in range(size)
    }


class Shapes:
    """The stones of one position."""

    def __init__(self, board: Board) -> None:
        self.colours = {point: c for c in ("black", "white") for point in board.stones(c)}
        self._beside = neighbours(board.size)

    def group(self, stone: str) -> set[str]:
        found, waiting = {stone}, [stone]
        while waiting:
            for point in self._beside[waiting.pop()]:
                if point not in found and self.colours.get(point) == self.colours[stone]:
                    found.add(point)
                    waiting.append(point)
        return found

    def surroundings(self, stone: str) -> set[str]:
        group = self.group(stone)
        return {point for member in group for point in self._beside[member]} - group

    def liberties(self, stone: str) -> set[str]:
        return self.surroundings(stone) - self.colours.keys()

    def is_eye(self, point: str, colour: str) -> bool:
        """Whether every neighbour of an empty point holds `colour`."""
        return all(self.colours.get(other) == colour for other in self._beside[point])


def after(board: Board, move: str) -> Board:
    board = board.copy()
    board.play(move)
    return board


def ladder_length(board: Board, prey: str) -> int | None:
    """The moves in which ataris alone catch a group that is in atari and is to move, if they do.

    The group tries every way out: running, and capturing a neighbour.
    """
    shapes = Shapes(board)
    if len(ways_out := shapes.liberties(prey)) > 1:
        return None
    for hunter in shapes.surroundings(prey) & shapes.colours.keys():
        if len(last := shapes.liberties(hunter)) == 1:
            ways_out |= last
    longest = 2
    for escape in _legal_results(board, ways_out):
        if escape.is_over or len(liberties := Shapes(escape).liberties(prey)) > 2:
            return None
        if len(liberties) == 2:
            chases = (ladder_length(chase, prey) for chase in _legal_results(escape, liberties))
            if not (lengths := [length for length in chases if length]):
                return None
            longest = max(longest, 2 + min(lengths))
    return longest


def _legal_results(board: Board, moves: set[str]) -> Iterator[Board]:
    for move in sorted(moves):
        try:
            yield after(board, move)
        except IllegalMove:
            continue
