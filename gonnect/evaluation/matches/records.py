"""A match's games as SGF files."""

from pathlib import Path

from gonnect.errors import BadInput
from gonnect.evaluation.matches.match import MatchGame
from gonnect.files import check_writable, write_atomically
from gonnect.records import Record, to_sgf


class RecordFolder:
    """Files are numbered after those already there, so that none is replaced."""

    def __init__(self, path: Path, a_name: str, b_name: str) -> None:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot make the folder {path}: {error.strerror}") from None
        numbers = (file.stem.lower().removeprefix("game-") for file in path.iterdir())
        self._first = 1 + max((int(n) for n in numbers if n.isdecimal()), default=0)
        self._path, self._names = path, (a_name, b_name)
        check_writable(self._file(0))

    def write(self, game: MatchGame) -> None:
        black, white = self._names if game.a_colour == "black" else self._names[::-1]
        record = Record(game.board, black=black, white=white)
        if game.forfeit and game.winner:
            record.result = f"{game.winner[0].upper()}+F"
            record.comments[len(game.board.moves)] = game.forfeit
        write_atomically(self._file(game.number), to_sgf(record).encode())

    def _file(self, number: int) -> Path:
        return self._path / f"game-{self._first + number:05d}.sgf"
