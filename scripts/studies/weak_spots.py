"""Test bots where self-play tends to leave them weak: set positions, and odd opponents.

Example: python scripts/studies/weak_spots.py builtin@1 builtin@200
"""

import argparse
import json
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gonnect import Board, load_player
from gonnect.evaluation.matches.match import play_match
from gonnect.games import load_game
from gonnect.players import Budget, Player
from gonnect.randomness import Seed

POSITIONS = Path(__file__).with_name("weak_spots.jsonl")
EDGE_STONES = 5
TRIES = 8  # At each position, since a bot sees it under a random symmetry.


@dataclass(frozen=True)
class Position:
    theme: str
    rows: list[str]
    """Top first: X is black, O is white."""
    turn: str
    moves: list[str]
    """Made from `rows` and `turn`, since a diagram cannot show a ko."""
    right: list[str]

    @classmethod
    def of(cls, theme: str, board: Board, moves: list[str], right: list[str]) -> Self:
        rows = ["".join(line.split()[1:]) for line in str(board).splitlines()[:-1]]
        return cls(theme, rows, board.turn, moves, right)

    def board(self) -> Board:
        size = len(self.rows)
        marks = dict(zip(load_game("gonnect", size).move_names, "".join(self.rows), strict=True))
        black, white = ([point for point in marks if marks[point] == mark] for mark in "XO")
        board = Board.from_stones(size, black, white, self.turn)
        for move in self.moves:
            board.play(move)
        return board


def read_positions() -> list[Position]:
    return [Position(**json.loads(line)) for line in POSITIONS.read_text().splitlines()]


class EdgeRunner(Player):
    """Opens with a row of stones on the first or second line, and then plays as another does."""

    def __init__(self, then: Player, line: int) -> None:
        super().__init__(f"line {line}, then {then.name}")
        self._then, self._line = then, line

    def fork(self, seed: Seed = None) -> Self:
        other = super().fork(seed)
        other._then = self._then.fork(seed)
        return other

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        return self.choose_many([board])[0]

    def choose_many(self, boards: Iterable[Board]) -> list[str]:
        boards = list(boards)
        own = self._then.choose_many(boards)
        return [self._along_the_edge(board) or m for board, m in zip(boards, own, strict=True)]

    def _along_the_edge(self, board: Board) -> str | None:
        if len(board.moves) >= 2 + 2 * EDGE_STONES:  # A match's first two moves are random.
            return None
        row = [move for move in board.legal_moves() if move[1:] == str(self._line)]
        return row[1]


def report_positions(player: Player, positions: list[Position]) -> None:
    for theme in dict.fromkeys(position.theme for position in positions):
        chosen = [position for position in positions if position.theme == theme]
        tried = chosen * TRIES
        moves = player.choose_many([position.board() for position in tried])
        right = sum(move in position.right for move, position in zip(moves, tried, strict=True))
        print(f"  {theme}, {len(chosen)} positions: right in {right / len(tried):.0%}", flush=True)


def report_games(player: Player, games: int) -> None:
    game = load_game("gonnect", 13)
    for line in 1, 2:
        match = play_match(player, EdgeRunner(player, line), game, games, seed=1)
        print(f"  against itself after an opening along line {line}: {match.tally}", flush=True)
    match = play_match(player, load_player("random"), game, games, seed=1)
    lengths = [len(played.board.moves) for played in match.games]
    print(
        f"  against random moves: {match.tally}, "
        f"in a median of {statistics.median(lengths):.0f} moves and at most {max(lengths)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("players", nargs="*", default=["builtin@1", "builtin@200"])
    parser.add_argument("--games", type=int, default=100, help="against each opponent; 0 for none")
    arguments = parser.parse_args()
    for spec in arguments.players:
        print(spec)
        player = load_player(spec, seed=1)
        report_positions(player, read_positions())
        if arguments.games:
            report_games(player, arguments.games)


if __name__ == "__main__":
    main()
