"""A match's games as SGF files."""

from pathlib import Path

from gonnect.evaluation.matches.match import MatchGame
from gonnect.outputs import output_folder, write_new
from gonnect.records import Record, to_sgf


class RecordFolder:
    """Files are numbered after those already there, so that none is replaced."""

    def __init__(self, path: Path, a_name: str = "", b_name: str = "") -> None:
        path = output_folder(path)
        numbers = (file.stem.lower().removeprefix("game-") for file in path.iterdir())
        self._first = 1 + max((int(n) for n in numbers if n.isdecimal()), default=0)
        self._path, self._names = path, (a_name, b_name)

    def write(self, game: MatchGame) -> None:
        black, white = self._names if game.a_colour == "black" else self._names[::-1]
        record = Record(game.board, black=black, white=white)
        if game.winner and not game.board.is_over:
            record.result = f"{game.winner[0].upper()}+{'R' if game.resigned else 'F'}"
        elif game.board.is_dead:
            record.result = "0"
        if game.forfeit:
            record.comments[len(game.board.moves)] = game.forfeit
        self.add(game.number, record)

    def add(self, number: int, record: Record) -> None:
        """`number` counts from 0."""
        data = to_sgf(record).encode()
        while not write_new(self._file(number), data):
            self._first += 1  # Another match is writing here too.

    def _file(self, number: int) -> Path:
        return self._path / f"game-{self._first + number:05d}.sgf"
