"""What a record says of its result, against what its moves show."""

from gonnect.records.record import Record
from gonnect.records.results import exchange_players, result_on, winner_in
from gonnect.records.sgf_names import COLOURS
from gonnect.records.transcripts.transcript import LOSSES, PASS


def settle_result(record: Record, *, names_starters: bool | None) -> bool:
    """Whether they agreed. `names_starters` is as in `Transcript`; if None, the result shows it."""
    board, root, closing = record.board, record.root, _closing_moves(record)
    losses = (f"{'W' if c == 'B' else 'B'}+{LOSSES[move]}" for c, move in closing if move in LOSSES)
    on_board = result_on(board)
    shown = on_board or next(losses, None)
    differs = _differ(root.fact("RE"), shown)
    if board.swapped and (differs if names_starters is None else names_starters):
        exchange_players(root)
        change = "the swap" if board.took_swap else "the second player took Black"
        record.notices.append(
            f"The record's names and result go by the colours before {change}, "
            "so they are exchanged."
        )
    written = root.fact("RE")
    if _differ(written, shown) and on_board:
        record.notices.append(f"The record's result is not the board's, which is {shown}.")
        record.result = None
    elif _differ(written, shown):
        record.notices.append(f"The record's result is kept, but its last move gives {shown}.")
    elif shown and not on_board and written in ("", shown[:2]):
        record.result = shown
    elif not shown and any(move == PASS for _, move in closing):
        record.notices.append(
            f"The closing passes are not played: {board.game.name} has no passing."
        )
    return not differs


def _differ(written: str | None, shown: str | None) -> bool:
    return bool(shown and winner_in(written)) and winner_in(written) != winner_in(shown)


def _closing_moves(record: Record) -> list[tuple[str, str]]:
    """The resignation and the passes that follow the last move, each after its B or W."""
    nodes = record.root.line()
    last = next((at for at in reversed(range(len(nodes))) if nodes[at].move), 0)
    return [(c, node.text(c)) for node in nodes[last:] for c in COLOURS if c in node.properties]
