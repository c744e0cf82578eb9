"""A tree's main line as a board and as dicts. What is changed in them is changed in the tree."""

from collections.abc import Callable, Collection, Iterator, MutableMapping, Sequence
from typing import NamedTuple, TypeVar

from gonnect.errors import BadInput
from gonnect.games import Board
from gonnect.records.sgf_names import DETAILS
from gonnect.records.tree import Node, branch, follow

Key = TypeVar("Key")
Value = TypeVar("Value")


class Variation(NamedTuple):
    moves: tuple[str, ...]
    comment: str = ""


class EndOfLine(Board):
    """The position after a tree's main line. Its copies are plain boards."""

    def __init__(self, board: Board, root: Node) -> None:
        vars(self).update(vars(board.copy()))
        self.root = root

    def play(self, move: str) -> None:
        super().play(move)
        follow(self.root, self)

    def step(self, move: str) -> None:
        super().step(move)
        follow(self.root, self)

    def undo(self) -> str:
        move = super().undo()
        follow(self.root, self)
        return move

    def copy(self) -> Board:  # type: ignore[override]
        board = object.__new__(Board)
        vars(board).update(vars(super().copy()))
        del vars(board)["root"]
        return board


class View(MutableMapping[Key, Value]):
    """It holds those of its possible keys for which `read` finds something."""

    def __init__(
        self,
        possible: Collection[Key],
        read: Callable[[Key], Value | None],
        write: Callable[[Key, Value | None], None],
    ) -> None:
        self._possible, self._read, self._write = possible, read, write

    def __getitem__(self, key: Key) -> Value:
        if key in self._possible and (value := self._read(key)):
            return value
        raise KeyError(key)

    def __setitem__(self, key: Key, value: Value) -> None:
        if key not in self._possible:
            raise BadInput(f"the record has no place {key!r} for {repr(value)[:40]}")
        self._write(key, value)

    def __delitem__(self, key: Key) -> None:
        if key not in self:
            raise KeyError(key)
        self._write(key, None)

    def __iter__(self) -> Iterator[Key]:
        return filter(self._read, self._possible)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


def details(end: EndOfLine) -> View[str, str]:
    return View(DETAILS, end.root.fact, end.root.set_fact)


def comments(end: EndOfLine) -> View[int, str]:
    stages = end.root.stages()

    def read(made: int) -> str:
        return "\n".join(filter(None, (node.comment for node in stages[made])))

    def write(made: int, text: str | None) -> None:
        if text != read(made):
            for node in stages[made]:
                node.set("C", text if node is stages[made][0] else None)

    return View(range(len(stages)), read, write)


def marks(end: EndOfLine) -> View[int, str]:
    nodes = [stage[0] for stage in end.root.stages()]

    def write(made: int, mark: str | None) -> None:
        nodes[made].mark = mark

    return View(range(1, len(nodes)), lambda made: nodes[made].mark, write)


def variations(end: EndOfLine) -> View[int, Sequence[Variation]]:
    stages = end.root.stages()

    def read(made: int) -> Sequence[Variation]:
        return [*_side_lines(stages[made]).values()]

    def write(made: int, wanted: Sequence[Variation] | None) -> None:
        """A variation whose moves are the same keeps its nodes, and so all that grows from them."""
        spare, before = _side_lines(stages[made]), end.initial()
        for move in end.moves[:made]:
            before.play(move)
        firsts = []
        for moves, comment in wanted or ():
            same = next((first for first in spare if spare[first].moves == tuple(moves)), None)
            firsts.append(first := same or branch(before, moves))
            spare.pop(first, None)
            next(node for node in first.line() if node.move).comment = comment
        old = _side_lines(stages[made])
        for node in stages[made]:
            node.children = [child for child in node.children if child not in old]
        stages[made][-1].children += firsts

    return View(range(len(stages) - 1), read, write)


def _side_lines(stage: list[Node]) -> dict[Node, Variation]:
    """By its first node, each that has a legal move, with its own main line."""
    found = {}
    for first in (child for node in stage for child in node.children[1:]):
        if played := [node for node in first.line() if node.move]:
            found[first] = Variation(tuple(str(node.move) for node in played), played[0].comment)
    return found
