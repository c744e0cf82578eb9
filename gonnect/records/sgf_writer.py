"""Records as SGF that Go editors open, or Hex editors where the cells are hexagons.

Go editors know no swap, so for them it is a named node with no move.
"""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from sgfmill import sgf_grammar

from gonnect.games import SWAP, Board
from gonnect.records.record import Record, Variation, result_on
from gonnect.records.sgf_names import DETAILS, GAME_NUMBERS, MARKS, NO_SWAP

Node = dict[str, list[bytes]]

APPLICATION = "gonnect-zero:1"  # The number is the version of our use of SGF.


def to_sgf(record: Record) -> str:
    """FF[4] text, to be saved as UTF-8."""
    board = record.board.initial()
    tree = trunk = sgf_grammar.Coarse_game_tree()
    trunk.sequence.append(_root(record, board))
    for made, move in enumerate(record.board.moves):
        if branches := [_branch(board, v) for v in record.variations.get(made, []) if v.moves]:
            trunk.children = [sgf_grammar.Coarse_game_tree(), *branches]
            trunk = trunk.children[0]
        node = _play(board, move) | _texts({"C": record.comments.get(made + 1)})
        if mark := record.marks.get(made + 1):
            name, value = MARKS[mark]
            node[name] = [value.encode()]
        trunk.sequence.append(node)
    return sgf_grammar.serialise_game_tree(tree).decode()


def _root(record: Record, start: Board) -> Node:
    numbers = {name: number for number, name in GAME_NUMBERS.items()}
    lines = {
        **{"FF": "4", "CA": "UTF-8", "AP": APPLICATION, "SZ": str(start.size)},
        "GM": str(numbers.get(start.game.name, "" if start.game.is_hexagonal else 1)),
        "RU": start.game.name.capitalize() + ("" if start.swap else f", {NO_SWAP}"),
        **{"PB": record.black, "PW": record.white},
        "RE": record.result or result_on(record.board) or "",
        **{name: record.details.get(name, "") for name in DETAILS},
    }
    root = _texts({name: " ".join(text.splitlines()) for name, text in lines.items()})
    root |= _texts({"C": record.comments.get(0)})
    for name, colour in ("AB", "black"), ("AW", "white"):
        if stones := start.stones(colour):
            root[name] = _points(start, stones)
    if start.turn != "black" or "AB" in root or "AW" in root:
        root["PL"] = [start.turn[0].upper().encode()]
    return root


def _branch(before: Board, variation: Variation) -> sgf_grammar.Coarse_game_tree:
    board, branch = before.copy(), sgf_grammar.Coarse_game_tree()
    branch.sequence = [_play(board, move) for move in variation.moves]
    branch.sequence[0] |= _texts({"C": variation.comment})
    return branch


def _play(board: Board, move: str) -> Node:
    colour = board.turn[0].upper()
    board.play(move)
    if move == SWAP:
        return {colour: [b"swap-sides"]} if board.game.is_hexagonal else {"N": [SWAP.encode()]}
    return {colour: _points(board, [move])}


def _points(board: Board, names: Sequence[str]) -> list[bytes]:
    def written(name: str) -> str:
        if name in board.game.extra_moves:
            return "" if name == "pass" else name
        if board.game.is_hexagonal:
            return name.lower()
        row, column = divmod(board.game.parse_move(name), board.game.shape[1])
        return ascii_lowercase[column] + ascii_lowercase[row]

    return [written(name).encode() for name in names]


def _texts(texts: Mapping[str, str | None]) -> Node:
    """Line ends and tabs are written as a reader would return them, so saving again is stable."""
    escaped = {
        k: sgf_grammar.escape_text(v.encode(errors="replace")) for k, v in texts.items() if v
    }
    return {k: [sgf_grammar.escape_text(sgf_grammar.text_value(v))] for k, v in escaped.items()}
