"""A game, with what people write about it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from typing import Generic, Self

from gonnect.games import Board
from gonnect.records import views
from gonnect.records.results import exchange_players, result_on
from gonnect.records.sgf_names import FACTS, ORDER, SETUP
from gonnect.records.tree import Node, follow
from gonnect.records.views import EndOfLine, Key, Value, Variation, View


class _Name:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, record: "Record", _: type) -> str:
        return record.root.fact(self._name)

    def __set__(self, record: "Record", text: str) -> None:
        record.root.set_fact(self._name, text)


class _Dict(Generic[Key, Value]):
    def __init__(self, view_of: Callable[[EndOfLine], View[Key, Value]]) -> None:
        self._view_of = view_of

    def __get__(self, record: "Record", _: type) -> View[Key, Value]:
        return self._view_of(record._end)

    def __set__(self, record: "Record", values: Mapping[Key, Value]) -> None:
        view, values = self._view_of(record._end), dict(values)
        for key in view.keys() - values.keys():
            del view[key]
        view.update(values)


class Record:
    """A tree of nodes below `root`. All else but the `notices` is a view of that tree.

    `black` and `white` name those who hold the colours at the end, as `result` counts them. After
    a swap, `black` is thus the player who swapped, and `white` the one who opened. So it is where
    the second player takes Black by a pass.
    """

    black, white = _Name("PB"), _Name("PW")
    comments = _Dict(views.comments)
    """By the number of moves made, swap included: 0 is before the first."""
    marks = _Dict(views.marks)
    """Verdicts on the move just made: `doubtful`, `mistake` or `blunder`."""
    variations = _Dict(views.variations)
    """Lines that could have been played in place of the next move."""
    details = _Dict(views.details)
    """Other facts about the game, under their SGF names, such as DT for the date."""

    def __init__(
        self,
        board: Board,
        black: str = "",
        white: str = "",
        result: str | None = None,
        comments: Mapping[int, str] | None = None,
        notices: Iterable[str] = (),
        variations: Mapping[int, Sequence[Variation]] | None = None,
        marks: Mapping[int, str] | None = None,
        details: Mapping[str, str] | None = None,
    ) -> None:
        self._end = EndOfLine(board, _tree_of(board))
        self.notices = list(notices)
        """What the user should hear about how the record was read."""
        self.black, self.white, self.result, self.details = black, white, result, details or {}
        self.comments, self.variations, self.marks = comments or {}, variations or {}, marks or {}

    @classmethod
    def of_tree(cls, root: Node, board: Board, notices: Iterable[str] = ()) -> Self:
        """`board` is the position after the tree's main line."""
        record = cls.__new__(cls)
        record._end, record.notices = EndOfLine(board, root), list(notices)
        return record

    @property
    def root(self) -> Node:
        return self._end.root

    @property
    def board(self) -> Board:
        """The position after the main line. A move that is made on it is made in the record."""
        return self._end

    @board.setter
    def board(self, board: Board) -> None:
        if board.size == self.board.size and board.moves_since(self.board.initial()) is not None:
            follow(root := self.root, board)
        else:
            root = _tree_of(board)
            for name in FACTS:
                root.set(name, self.root.fact(name))
        self._end = EndOfLine(board, root)

    @property
    def result(self) -> str | None:
        """SGF's RE, such as `B+R`: what is written, or else what the board shows."""
        return self.root.fact("RE") or result_on(self.board)

    @result.setter
    def result(self, result: str | None) -> None:
        self.root.set_fact("RE", result)

    def copy(self) -> Self:
        return self.of_tree(self.root.copy(), self.board, self.notices)

    def continued(self, board: Board) -> Self:
        """A copy whose game has gone another way. Any moves that it leaves become a variation."""
        root = self.root.copy()
        if board.moves != self.board.moves:
            follow(root, board, keeps_rest=True)
            root.set_fact("RE", None)
        if board.swapped != self.board.swapped:
            exchange_players(root)
        return self.of_tree(root, board)

    def __repr__(self) -> str:
        return f"Record({self.board!r}, {self.black!r}, {self.white!r}, {self.result!r})"


def _tree_of(board: Board) -> Node:
    """Nothing is written for the stones that a game begins with, if they stand alone."""
    root, start = Node(), board.initial()
    if start.is_set_up:
        usual = compress(start.game.move_names, start.game.opening_stones)
        for name, colour in SETUP.items():
            if points := start.stones(colour) if colour else [p for p in usual if not start[p]]:
                root.properties[name] = points
        if start.setup_order:
            root.properties[ORDER] = [*start.setup_order]
        root.set("PL", start.turn[0].upper())
    follow(root, board)
    return root
