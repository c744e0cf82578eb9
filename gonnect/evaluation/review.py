"""Reviewing a game: its winning chances move by move, and where they were thrown away."""

from collections.abc import Sequence
from typing import NamedTuple

from gonnect.games import SWAP

# The least share of winning chances that a move must lose to earn each verdict.
VERDICTS = {"blunder": 0.3, "mistake": 0.2, "doubtful": 0.1}


class Mistake(NamedTuple):
    number: int
    """Of the move, from 1: it leads from position `number - 1` to position `number`."""
    loss: float
    """The winning chances, from 0 to 1, that it cost its player."""
    verdict: str


def chances_of(value: float) -> float:
    """A value as a share from 0 to 1, in which a draw counts half."""
    return (1 + value) / 2


def find_mistakes(
    black_values: Sequence[float | None], moves: Sequence[str], first_turn: str = "black"
) -> list[Mistake]:
    """The moves that cost their player a tenth of the winning chances or more, in order.

    `black_values[n]` is Black's value, in [-1, 1], after `n` of `moves`, or None where it is not
    known. Swap leaves the value alone, and costs what White's seat was worth over Black's.
    """
    mistakes, sign = [], 1 if first_turn == "black" else -1
    steps = zip(moves, black_values, black_values[1:], strict=False)
    for number, (move, before, after) in enumerate(steps, 1):
        next_sign = sign if move == SWAP else -sign
        if before is not None and after is not None:
            loss = chances_of(sign * before) - chances_of(-next_sign * after)
            if verdict := verdict_on(loss):
                mistakes.append(Mistake(number, loss, verdict))
        sign = next_sign
    return mistakes


def verdict_on(loss: float) -> str | None:
    return next((verdict for verdict, least in VERDICTS.items() if loss >= least), None)
