"""Who won, in SGF's terms."""

import re

from gonnect.games import Board
from gonnect.records.sgf_names import COLOURS, PLAYERS
from gonnect.records.tree import Node

_SCORES = {"1-0": "B", "0-1": "W", "1/2-1/2": "0", "½-½": "0", "0-0": "0", "draw": "0", "0": "0"}
_WIN = re.compile(r"(b|w|black|white)(?: (?:wins|won)\b(.*))?")
_REASONS = {"resign": "R", "time": "T", "forfeit": "F"}


def sgf_result(text: str) -> str | None:
    """`B+R` for `Black wins by resignation`, and so on. None if it is no result."""
    words = " ".join(text.lower().split())
    if score := re.fullmatch(r"([bw]) ?\+ ?([\w.]*)", words):
        return f"{score[1].upper()}+{score[2].capitalize()}"
    words = _SCORES.get(words, words).lower()
    if win := _WIN.fullmatch(words):
        reason = next((letter for word, letter in _REASONS.items() if word in (win[2] or "")), "")
        return f"{win[1][0].upper()}+{reason}"
    return "0" if words == "0" else None


def winner_in(result: str | None) -> str | None:
    return COLOURS.get(result[0].upper()) if result and result[1:2] == "+" else None


def for_other_colour(result: str) -> str:
    winner = winner_in(result)
    return ("W" if winner == "black" else "B") + result[1:] if winner else result


def exchange_players(root: Node) -> None:
    """Give each player's name, rank and result to the other colour."""
    for node in root.line():
        if node.properties:
            node.properties = {PLAYERS.get(n, n): texts for n, texts in node.properties.items()}
            if result := node.text("RE"):
                node.set("RE", for_other_colour(result))


def result_on(board: Board) -> str | None:
    """SGF's RE for a game that ended on the board."""
    if not board.is_over:
        return None
    return f"{winner[0].upper()}+{margin_on(board) or ''}" if (winner := board.winner) else "0"


def margin_on(board: Board) -> int:
    """The winner's lead where each score is one number, and else 0."""
    match board.winner, board.score("black"), board.score("white"):
        case str(winner), [black], [white]:
            return max(black - white if winner == "black" else white - black, 0)
    return 0
