"""What the bot thinks of a position, and of a whole game."""

import threading
from collections.abc import Callable, Sequence

from gonnect.evaluation.analysis.positions import value_for
from gonnect.evaluation.analysis.review import find_mistakes
from gonnect.games import SWAP, Board, batch
from gonnect.games.drawing.layout import layout_of
from gonnect.inference.runtime import Session
from gonnect.play.web.levels import Level
from gonnect.play.web.views import View
from gonnect.players import Analysis, Analyst, Budget
from gonnect.players.player import opens_under_swap

HINT = Level("hint", "Hint", 1, visits=2000)
REVIEW = Level("review", "Review", 0.5, visits=100)
POSITIONS_PER_REVIEW = 8  # The page asks again for the rest, so its graph fills as they come.
LINE_LENGTH = 10


def analyse(player: Analyst, board: Board, budget: Budget) -> View:
    """The moves that the search tried, best first. Their values are for the player to move."""
    analysis = player.analyse(board, budget)
    candidates: list[View] = [
        {"move": c.move, "visits": c.visits, "value": c.value, "line": c.line[:LINE_LENGTH]}
        for c in analysis.candidates
        if c.visits
    ]
    if board.can_swap and analysis.value < 0:
        candidates.insert(0, {"move": SWAP, "visits": 0, "value": -analysis.value, "line": []})
    for candidate in candidates:
        candidate["colours"] = colours_along(board, candidate["line"])
    summary = {"visits": analysis.visits, "proven": analysis.proven, "candidates": candidates}
    return _verdict(board, analysis) | summary


def ownership_by(player: Analyst) -> Callable[[Board], dict[str, float] | None]:
    """For each point, from 1 if a black stone should end there to -1 for a white one.

    None, unless the player has a network with that output.
    """
    if player.file is None:
        return lambda board: None
    model, plane_count = player.file.model, len(player.file.info.planes)
    if all(output.name != "ownership" for output in model.graph.output):
        return lambda board: None
    session = Session(model, ["ownership"])

    def ownership(board: Board) -> dict[str, float]:
        (answer,) = session(batch.observations(board.game, board.state()[None], plane_count))
        shares = answer[0, 0].reshape(board.game.shape) * (1 if board.turn == "black" else -1)
        return {name: float(shares[place]) for place, name in layout_of(board.game).names.items()}

    return ownership


def review(player: Analyst, game: Board, values: list[float | None], stop: threading.Event) -> View:
    """Black's value in the first few positions that lack one, and all mistakes known so far."""
    board, moves, found = game.initial(), game.moves, {}
    for made in range(len(values)):
        if values[made] is None:
            found[made] = _assess(player, board, REVIEW.budget(player, stop))
            values[made] = found[made]["value"]
        if made == len(moves) or len(found) == POSITIONS_PER_REVIEW or stop.is_set():
            break
        board.play(moves[made])
    mistakes = find_mistakes(values, game)
    return {"positions": found, "mistakes": {m.number: m._asdict() for m in mistakes}}


def colours_along(start: Board, line: Sequence[str]) -> list[str]:
    """Of the stone on each step's point when its turn is over, or else of its mover."""
    board, colours, turn = start.copy(), list[str](), []
    points = layout_of(start.game).spots
    for made, step in enumerate(line, 1):
        mover = board.turn
        board.step(step)
        turn.append(step)
        if not board.is_mid_turn or made == len(line):
            colours += ((board[each] if each in points else None) or mover for each in turn)
            turn = []
    return colours


def _assess(player: Analyst, board: Board, budget: Budget) -> View:
    if board.is_over:
        return {"value": {"black": 1.0, "white": -1.0, None: 0.0}[board.winner], "best": None}
    return _verdict(board, player.analyse(board, budget))


def _verdict(board: Board, analysis: Analysis) -> View:
    if opens_under_swap(board):  # Too good a first move is taken over, so fair is best.
        return {"value": 0.0, "best": None}
    return {"value": value_for("black", board, analysis), "best": analysis.move}
