"""All that a record holds: its moves, its variations, and whatever is written at each node.

A game is as deep as it is long, so nothing here recurses.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gonnect.games import Board
from gonnect.records.sgf_names import FACTS, MARKS

Properties = dict[str, list[str]]
"""By their SGF names. The values are plain text, and points have the game's own names."""


class Node:
    __slots__ = ("children", "colour", "move", "problem", "properties")

    def __init__(
        self,
        move: str | None = None,
        colour: str | None = None,
        properties: Properties | None = None,
        problem: str | None = None,
    ) -> None:
        self.move, self.colour = move, colour
        self.properties = {name: values.copy() for name, values in (properties or {}).items()}
        self.problem = problem
        """Why a variation cannot be played from here on. Its moves stay properties, B and W."""
        self.children: list[Node] = []
        """The first goes on with this line, and the others are variations."""

    def add(self, child: "Node") -> "Node":
        self.children.append(child)
        return child

    def line(self) -> list["Node"]:
        """This node, its first child, and so on to the end."""
        nodes = [self]
        while nodes[-1].children:
            nodes.append(nodes[-1].children[0])
        return nodes

    def rows(self) -> Iterator[tuple[int | None, "Node"]]:
        """Every node in the order of an SGF file, each with its parent's place in that order."""
        waiting: list[tuple[int | None, Node]] = [(None, self)]
        place = 0
        while waiting:
            parent, node = waiting.pop()
            yield parent, node
            waiting += ((place, child) for child in reversed(node.children))
            place += 1

    def copy(self) -> "Node":
        return grown(self._flat())

    def text(self, name: str) -> str:
        """A property as one line, which is empty if the node lacks it."""
        return " ".join(self.properties.get(name, [""])[0].splitlines()).strip()

    def set(self, name: str, text: str | None) -> None:
        """Without a text, the property is removed."""
        if text:
            self.properties[name] = [text]
        else:
            self.properties.pop(name, None)

    @property
    def comment(self) -> str:
        return "\n".join(filter(None, self.properties.get("C", [])))

    @comment.setter
    def comment(self, text: str) -> None:
        self.set("C", text)

    @property
    def mark(self) -> str | None:
        has = self.properties
        return next(
            (m for m, (n, value) in MARKS.items() if n in has and self.text(n) == value), None
        )

    @mark.setter
    def mark(self, mark: str | None) -> None:
        for name, _ in MARKS.values():
            self.properties.pop(name, None)
        if mark:
            name, value = MARKS[mark]
            self.properties[name] = [value]

    def _flat(self) -> list[tuple[Any, ...]]:
        return [(parent, n.move, n.colour, n.properties, n.problem) for parent, n in self.rows()]

    def __reduce__(self) -> tuple[Any, ...]:
        return grown, (self._flat(),)


class Tree(NamedTuple):
    start: Board
    """The position before the first move."""
    root: Node

    def stages(self) -> list[list[Node]]:
        """The main line by the number of moves made: a move's node, then any without a move."""
        stages: list[list[Node]] = [[]]
        for node in self.root.line():
            if node.move:
                stages.append([])
            stages[-1].append(node)
        return stages

    def facts(self) -> dict[str, str]:
        """Such as the players' names. They belong in the root, but may be on the main line."""
        nodes = reversed(self.root.line())
        return {
            n: node.text(n)
            for node in nodes
            for n in node.properties
            if n in FACTS and node.text(n)
        }


def grown(rows: Iterable[tuple[Any, ...]]) -> Node:
    """The root of nodes that are each given as a parent's place, and then `Node`'s arguments."""
    nodes: list[Node] = []
    for parent, *arguments in rows:
        nodes.append(Node(*arguments))
        if parent is not None:
            nodes[parent].add(nodes[-1])
    return nodes[0]


def branch(before: Board, moves: Iterable[str]) -> Node:
    """The first node of a new line of one move or more."""
    board, holder = before.copy(), Node()
    last = holder
    for move in moves:
        colour = board.turn
        board.play(move)
        last = last.add(Node(board.moves[-1], colour))
    return holder.children[0]
