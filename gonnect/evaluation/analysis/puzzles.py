"""The clearest mistakes of many games, as an SGF collection to practise on."""

from pathlib import Path

from gonnect.evaluation.analysis.review import VERDICTS, Review, ReviewedMove
from gonnect.games import SWAP
from gonnect.outputs import Kind, head, write_output
from gonnect.records import Record, to_sgf
from gonnect.records.results import exchange_players
from gonnect.records.tree import branch

MOST_PUZZLES = 500
MOST_ANSWERS = 4  # Where more moves are as good, there is nothing to find.
PUZZLES = Kind("a file of puzzles", (".sgf",), lambda path: b"GN[Puzzle 1]" in head(path))


class Puzzles:
    def __init__(self) -> None:
        self._found: dict[object, tuple[float, Record]] = {}  # With its loss, by its position.

    def __len__(self) -> int:
        return len(self._found)

    def add(self, record: Record, review: Review, source: str) -> None:
        """A move that a player missed on several turns counts once."""
        missed = set()
        for move in review.mistakes:
            answers = move.best, *review.also_good[move.number]
            is_clear = move.loss >= VERDICTS["mistake"] and len(answers) <= MOST_ANSWERS
            if (
                is_clear
                and SWAP not in (move.move, move.best)
                and (move.colour, move.best) not in missed
            ):
                missed.add((move.colour, move.best))
                puzzle = _puzzle(record, move, answers)
                puzzle.details["SO"] = f"{source}, move {move.number}"
                board = puzzle.board
                self._found.setdefault(
                    (board.game, board.planes("stones").tobytes()), (move.loss, puzzle)
                )
        if len(self._found) > MOST_PUZZLES:
            ranked = sorted(self._found.items(), key=lambda item: -item[1][0])
            self._found = dict(ranked[:MOST_PUZZLES])

    def save(self, path: Path) -> None:
        """The costliest first."""
        texts = []
        for number, (_, puzzle) in enumerate(sorted(self._found.values(), key=lambda p: -p[0]), 1):
            puzzle.details["GN"] = f"Puzzle {number}"
            texts.append(to_sgf(puzzle))
        write_output(path, PUZZLES, "".join(texts).encode())


def _puzzle(record: Record, move: ReviewedMove, answers: tuple[str, ...]) -> Record:
    """The main line ends in the best move. The other answers and the mistake stand beside it."""
    board = record.board.initial()
    for earlier in record.board.moves[: move.number - 1]:
        board.play(earlier)
    puzzle = Record(board, record.black, record.white)
    puzzle.board.play(answers[0])
    if puzzle.board.swapped != record.board.swapped:
        exchange_players(puzzle.root)
    fork = puzzle.root.line()[-2]
    fork.children += (branch(board, [other]) for other in (move.move, *answers[1:]))
    best, played, *others = fork.children
    for node in best, *others:
        node.set("TE", "1")
    played.mark, played.comment = "mistake", f"This was played. It costs {move.loss:.0%}."
    return puzzle
