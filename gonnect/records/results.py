"""Who won: what a record says, in SGF's terms, against what its moves show."""

import re

from gonnect.records.record import Record, result_on
from gonnect.records.sgf_names import COLOURS, RANKS_AND_TEAMS
from gonnect.records.transcript import LOSSES, PASS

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


def exchange_players(record: Record) -> None:
    """Give each player's name, rank and result to the other colour."""
    record.black, record.white = record.white, record.black
    record.details = {RANKS_AND_TEAMS.get(n, n): text for n, text in record.details.items()}
    record.result = record.result and for_other_colour(record.result)


def settle_result(record: Record, *, names_starters: bool | None) -> None:
    """`names_starters` is as in `Transcript`. Where it is None, the result shows it."""
    board, closing = record.board, _closing_moves(record)
    losses = (f"{'W' if c == 'B' else 'B'}+{LOSSES[move]}" for c, move in closing if move in LOSSES)
    shown = result_on(board) or next(losses, None)
    if board.swapped and (
        _differ(record.result, shown) if names_starters is None else names_starters
    ):
        exchange_players(record)
        change = "the swap" if board.took_swap else "the second player took Black"
        record.notices.append(
            f"The record's names and result go by the colours before {change}, "
            "so they are exchanged."
        )
    if _differ(record.result, shown) and board.is_over:
        record.notices.append(f"The record's result is not the board's, which is {shown}.")
        record.result = None
    elif _differ(record.result, shown):
        record.notices.append(f"The record's result is kept, but its last move gives {shown}.")
    elif shown and not board.is_over and record.result in (None, shown[:2]):
        record.result = shown
    elif not shown and any(move == PASS for _, move in closing):
        record.notices.append(
            f"The closing passes are not played: {board.game.name} has no passing."
        )


def _differ(written: str | None, shown: str | None) -> bool:
    return bool(shown and winner_in(written)) and winner_in(written) != winner_in(shown)


def _closing_moves(record: Record) -> list[tuple[str, str]]:
    """The resignation and the passes that follow the last move, each after its B or W."""
    nodes = record.source.stages()[-1] if record.source else []
    return [
        (name, node.text(name)) for node in nodes for name in COLOURS if name in node.properties
    ]
