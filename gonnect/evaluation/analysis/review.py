"""Reviewing a game: its winning chances move by move, and where they were thrown away."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gonnect.evaluation.analysis.lines import best_line, whole_turns
from gonnect.evaluation.analysis.positions import analyse_all, chances_of, value_for
from gonnect.games import SWAP, Board
from gonnect.players import Analysis, Analyst
from gonnect.records import Record
from gonnect.records.sgf_names import JUDGEMENTS
from gonnect.records.tree import Node, branch

LINE_LENGTH = 8
SIGNATURE = "Review: "  # Begins each line of comment that a review adds.
_NOTE = re.compile(rf"{SIGNATURE}.*Black's chances are \d+%\.")

# The least share of winning chances that a move must lose to earn each verdict.
VERDICTS = {"blunder": 0.3, "mistake": 0.2, "doubtful": 0.1}
AS_GOOD = 0.05  # What a move may lose, and still be about as good as the best.


class Mistake(NamedTuple):
    number: int
    """Of the move, from 1: it leads from position `number - 1` to position `number`."""
    loss: float
    """The winning chances, from 0 to 1, that it cost its player."""
    verdict: str


@dataclass(frozen=True)
class ReviewedMove:
    number: int
    move: str
    colour: str
    """Of the player who made it, before it."""
    black_chances: float
    """After it."""
    best: str
    best_line: tuple[str, ...]
    loss: float = 0.0
    """For a move with a verdict, the chances that it cost."""
    verdict: str | None = None


@dataclass(frozen=True)
class Review:
    analyst: str
    black_chances: list[float]
    """At the start, and after each move."""
    moves: list[ReviewedMove]
    also_good: dict[int, tuple[str, ...]]
    """By a mistake's number, the other moves that are about as good as the best."""

    @property
    def mistakes(self) -> list[ReviewedMove]:
        """Worst first."""
        return sorted((move for move in self.moves if move.verdict), key=lambda move: -move.loss)


def find_mistakes(black_values: Sequence[float | None], game: Board) -> list[Mistake]:
    """The moves that cost their player a tenth of the winning chances or more, in order.

    `black_values[n]` is Black's value, in [-1, 1], after `n` of the game's moves, or None where it
    is not known. Swap leaves the value alone, and costs what White's seat was worth over Black's.
    A pass that takes Black is judged likewise, by the colour that its player then holds.
    Under the swap rule the first move is meant to be weak, so it is not judged.
    """
    mistakes, board = [], game.initial()
    steps = zip(game.moves, black_values, black_values[1:], strict=False)
    for number, (move, before, after) in enumerate(steps, 1):
        seat, sign = board.seat_of(board.turn), 1 if board.turn == "black" else -1
        board.play(move)
        if before is not None and after is not None and not (game.swap and number == 1):
            sign_after = 1 if board.seat_of("black") == seat else -1
            loss = chances_of(sign * before) - chances_of(sign_after * after)
            if verdict := _verdict_on(loss):
                mistakes.append(Mistake(number, loss, verdict))
    return mistakes


def _verdict_on(loss: float) -> str | None:
    return next((verdict for verdict, least in VERDICTS.items() if loss >= least), None)


def review_game(
    analyst: Analyst, game: Board, on_positions: Callable[[int], None] = lambda count: None
) -> Review:
    """Search every position. The analyst's own choice is never called a mistake."""
    moves, boards = game.moves, [game.initial()]
    for move in moves:
        boards.append(boards[-1].copy())
        boards[-1].play(move)
    analyses = analyse_all(analyst, boards, on_positions)
    if game.took_swap:  # It is the same position, so it must not get a second opinion.
        analyses[2] = analyses[1]
    values = [value_for("black", *position) for position in zip(boards, analyses, strict=True)]
    mistakes = {m.number: m for m in find_mistakes(values, game)}
    reviewed, also_good = [], {}
    for number, move in enumerate(moves, 1):
        before, chances = boards[number - 1], chances_of(values[number])
        line = _best_line(before, analyses[number - 1], move)
        entry = ReviewedMove(number, move, before.turn, chances, line[0], line)
        if number in mistakes and not _are_alike(before, move, entry.best):
            entry = replace(entry, loss=mistakes[number].loss, verdict=mistakes[number].verdict)
            also_good[number] = _also_good(before, analyses[number - 1], move)
        reviewed.append(entry)
    return Review(analyst.name, [chances_of(value) for value in values], reviewed, also_good)


def _also_good(board: Board, analysis: Analysis | None, played: str) -> tuple[str, ...]:
    """A move that the search hardly tried has no value to go by."""
    assert analysis is not None, "a move was made, so the game was not over"
    best, *others = analysis.candidates
    least = chances_of(analysis.value if best.value is None else best.value) - AS_GOOD
    tried = (move for move in others if move.proven or move.visits > best.visits / 20)
    lines = (m.line for m in tried if m.value is not None and chances_of(m.value) >= least)
    turns = (turn for line in lines for turn in whole_turns(board, line)[:1])
    known = best_line(board, analysis)[0], played
    return tuple(turn for turn in turns if not any(_are_alike(board, turn, k) for k in known))


def _are_alike(board: Board, *moves: str) -> bool:
    """The steps of a turn may come in another order."""
    if board.game.longest_turn == 1 or SWAP in moves:
        return len(set(moves)) == 1
    afters = [board.copy() for _ in moves]
    for after, move in zip(afters, moves, strict=True):
        after.play(move)
    return len({after.planes("stones").tobytes() for after in afters}) == 1


def _best_line(board: Board, analysis: Analysis | None, played: str) -> tuple[str, ...]:
    """Swap is offered only where it was played: elsewhere the players may not have had it."""
    assert analysis is not None, "a move was made, so the game was not over"
    line = best_line(board, analysis)[:LINE_LENGTH]
    return (SWAP, *line[:-1]) if played == SWAP and analysis.value < 0 else line


def annotate(record: Record, review: Review) -> Record:
    """The record with the review's comments, marks and better lines added to its tree.

    Those of an earlier review are replaced, except for a line that someone has since worked on.
    """
    record = record.copy()
    board, stages = record.board.initial(), record.root.stages()
    for node in record.root.line():
        _forget_review(node)
    _note(record.root, f"by {review.analyst}. Black's chances are {review.black_chances[0]:.0%}.")
    for move in review.moves:
        parent, node = stages[move.number - 1][-1], stages[move.number][0]
        note = f"Black's chances are {move.black_chances:.0%}."
        if move.verdict:
            cost = f"it costs {move.loss:.0%}, and {move.best} is better"
            note = f"{_judge(node, move.verdict)}; {cost}. {note}"
            better, chances = branch(board, move.best_line), review.black_chances[move.number - 1]
            _note(
                better, f"better is {' '.join(move.best_line)}. Black's chances are {chances:.0%}."
            )
            if not any(line.comment.startswith(better.comment) for line in parent.children[1:]):
                parent.add(better)
        _note(node, note)
        board.play(move.move)
    return record


def _judge(node: Node, verdict: str) -> str:
    """Mark a move that has no mark yet. The words tell a later review whose the mark is."""
    if not node.properties.keys().isdisjoint(JUDGEMENTS):
        return f"judged {verdict}"
    node.mark = verdict
    return verdict


def _note(node: Node, text: str) -> None:
    node.comment = "\n".join(filter(None, [node.comment, SIGNATURE + text]))


def _forget_review(node: Node) -> None:
    lines = node.comment.split("\n")
    if notes := set(filter(_NOTE.fullmatch, lines)):
        node.comment = "\n".join(line for line in lines if line not in notes)
        if any(note.startswith(f"{SIGNATURE}{node.mark};") for note in notes):
            node.mark = None
    node.children[1:] = [line for line in node.children[1:] if not _is_as_reviewed(line)]


def _is_as_reviewed(first: Node) -> bool:
    """Whether a variation is a review's better line, with nothing added."""
    if list(first.properties) != ["C"] or not _NOTE.fullmatch(first.comment):
        return False
    nodes = first.line()
    is_bare = not any(n.properties for n in nodes[1:]) and all(len(n.children) < 2 for n in nodes)
    moves = " ".join(str(node.move) for node in nodes)
    return is_bare and first.comment.startswith(f"{SIGNATURE}better is {moves}.")
