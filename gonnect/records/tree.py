"""All that a record holds: its moves, its variations, and whatever is written at each node.

A game is as deep as it is long, so nothing here recurses.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from gonnect.games import Board
from gonnect.records.sgf_names import COLOURS, MARKS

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
        self.properties = (
            {n: values.copy() for n, values in properties.items()} if properties else {}
        )
        self.problem = problem
        """Why a variation cannot be played from here on. Its moves stay properties, B and W."""
        self.children: list[Node] = []
        """The first goes on with this line, and the others are variations."""

    def add(self, child: "Node") -> "Node":
        self.children.append(child)
        return child

    def line(self) -> list["Node"]:
        """This node, its first child, and so on to the end."""
        nodes = [node := self]
        while node.children:
            nodes.append(node := node.children[0])
        return nodes

    def moves(self) -> Iterator["Node"]:
        """Those of the line that have one, as far as they are wanted."""
        node: Node | None = self
        while node:
            if node.move:
                yield node
            node = node.children[0] if node.children else None

    def stages(self) -> list[list["Node"]]:
        """The line by the number of moves made: a move's node, then any without a move."""
        stages: list[list[Node]] = [[]]
        for node in self.line():
            if node.move:
                stages.append([])
            stages[-1].append(node)
        return stages

    def rows(self) -> Iterator[tuple[int | None, "Node"]]:
        """Every node in the order of an SGF file, each with its parent's place in that order."""
        waiting: list[tuple[int | None, Node]] = [(None, self)]
        place = 0
        while waiting:
            parent, node = waiting.pop()
            yield parent, node
            for child in reversed(node.children):
                waiting.append((place, child))
            place += 1

    def copy(self) -> "Node":
        holder = Node()
        waiting = [(holder, self)]
        while waiting:
            twin, node = waiting.pop()
            while True:
                children = twin.children
                children.append(twin := Node(node.move, node.colour, node.properties, node.problem))
                if len(node.children) != 1:
                    break
                node = node.children[0]
            waiting += ((twin, child) for child in reversed(node.children))
        return holder.children[0]

    def text(self, name: str) -> str:
        """A property as one line, which is empty if the node lacks it."""
        values = self.properties.get(name)
        return " ".join(values[0].splitlines()).strip() if values else ""

    def set(self, name: str, text: str | None) -> None:
        """Without a text, the property is removed."""
        if text:
            self.properties[name] = [text]
        else:
            self.properties.pop(name, None)

    def fact(self, name: str) -> str:
        """Such as a player's name. It belongs in the root, but may be anywhere on the main line."""
        node = self
        while not (name in node.properties and node.text(name)) and node.children:
            node = node.children[0]
        return node.text(name)

    def set_fact(self, name: str, text: str | None) -> None:
        if (text or "") != self.fact(name):
            for node in self.line():
                node.properties.pop(name, None)
            self.set(name, text and " ".join(text.splitlines()))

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

    def __reduce__(self) -> tuple[Any, ...]:
        rows = [(parent, n.move, n.colour, n.properties, n.problem) for parent, n in self.rows()]
        return grown, (rows,)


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
        last = last.add(Node(colour=board.turn))
        board.play(move)
    for node, move in zip(holder.line()[1:], board.moves[len(before.moves) :], strict=True):
        node.move = move
    return holder.children[0]


def follow(root: Node, board: Board, *, keeps_rest: bool = False) -> None:
    """Make a board's moves the main line. What leaves them is cut, or becomes a variation."""
    stages, moves, before = root.stages(), board.moves, board.initial()
    if [stage[0].move for stage in stages[1:]] == moves:
        return
    shared = 0
    for move, stage in zip(moves, stages[1:], strict=False):
        if stage[0].move != move:
            break
        before.play(move)
        shared += 1
    last, *rest = stages[shared]
    for node in rest:
        if not COLOURS.keys().isdisjoint(node.properties):  # A resignation, or a closing pass.
            break
        last = node
    others = last.children if keeps_rest else last.children[1:]
    if moves[shared:]:
        last.children = [branch(before, moves[shared:]), *others]
    else:  # A node without a move ends the main line, so that no variation takes its place.
        last.children = [Node(), *others] if others else []
