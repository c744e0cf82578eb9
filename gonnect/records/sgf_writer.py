"""Records as SGF that Go editors open, or with named points where the board is not Go's.

Go editors know neither swap nor resignation, so for them each is a named node with no move.
"""

from string import ascii_lowercase

from sgfmill import sgf_grammar

from gonnect.games import SWAP, Game
from gonnect.records.game_names import GAME_NUMBERS
from gonnect.records.points import is_like_go
from gonnect.records.record import Record
from gonnect.records.sgf_names import COLOURS, LABELS, NO_SWAP, POINTS
from gonnect.records.transcripts.transcript import LOSSES, PASS
from gonnect.records.tree import Node, Properties

APPLICATION = "gonnect-zero:1"  # The number is the version of our use of SGF.


def to_sgf(record: Record) -> str:
    """FF[4] text, to be saved as UTF-8."""
    root, notation = record.root.copy(), _Notation(record.board.game)
    root.set_fact("RE", record.result)
    root.properties |= _header(record)
    for _, node in list(root.rows()):
        notation.rewrite(node)
    coarse = sgf_grammar.make_coarse_game_tree(root, lambda node: node.children, _escaped)
    return sgf_grammar.serialise_game_tree(coarse).decode()


def game_number(game: Game) -> str:
    """Its GM, which may be empty. A variant that is named after a game has that game's."""
    numbers = {name: str(number) for number, name in GAME_NUMBERS.items()}
    if is_like_go(game):
        return numbers.get(game.name, "1")
    return numbers.get(game.name.partition("-")[0], "")


def _header(record: Record) -> Properties:
    game = record.board.game
    is_swap_off = game.has_swap and not record.board.swap
    rules = game.name.capitalize(), NO_SWAP if is_swap_off else "", record.root.text("RU")
    lines = {
        **{"FF": "4", "CA": "UTF-8", "AP": APPLICATION, "SZ": str(game.size)},
        "GM": game_number(game),
        "RU": ", ".join(filter(None, rules)),
    }
    return {name: [text] for name, text in lines.items() if text}


class _Notation:
    def __init__(self, game: Game) -> None:
        self._is_like_go, width = is_like_go(game), game.shape[1]
        self._points = {
            name: ascii_lowercase[point % width] + ascii_lowercase[point // width]
            if self._is_like_go
            else name.lower()
            for point, name in enumerate(game.move_names[: game.point_count])
        }
        self._moves = self._points | ({PASS: ""} if self._is_like_go else {SWAP: "swap-sides"})

    def rewrite(self, node: Node) -> None:
        """Leave the node with properties alone, as SGF writes them."""
        if node.move and node.colour:
            node.set(node.colour[0].upper(), node.move)
        for name, values in list(node.properties.items()):
            if name in COLOURS and self._is_like_go and values[0] in (SWAP, *LOSSES):
                _name(node, node.properties.pop(name)[0])
            elif name in COLOURS:
                values[:] = map(self._move, values)
            elif name in POINTS:
                values[:] = [":".join(map(self._point, value.split(":", 1))) for value in values]
            elif name == LABELS:
                parts = (value.partition(":") for value in values)
                values[:] = [self._point(point) + colon + text for point, colon, text in parts]

    def _move(self, name: str) -> str:
        return self._moves.get(name, ",".join(map(self._point, name.split(","))))

    def _point(self, name: str) -> str:
        return self._points.get(name, name)


def _name(node: Node, name: str) -> None:
    """A name that the node has already goes to a new one after it."""
    if node.text("N") not in ("", name):
        following = Node(properties={"N": node.properties["N"]})
        following.children, node.children = node.children, [following]
    node.set("N", name)


def _escaped(node: Node) -> dict[str, list[bytes]]:
    """Line ends and tabs are written as a reader would return them, so saving again is stable."""

    def escaped(text: str) -> bytes:
        raw = sgf_grammar.escape_text(text.encode(errors="replace"))
        return sgf_grammar.escape_text(sgf_grammar.text_value(raw))

    return {name: list(map(escaped, values)) for name, values in node.properties.items()}
