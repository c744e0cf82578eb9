"""A game, with what people write about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple, Self

from gonnect.games import Board
from gonnect.games.contract import STONE_NAMES
from gonnect.records.sgf_names import COLOURS, DETAILS, SETUP
from gonnect.records.tree import Node, Tree, branch


class Variation(NamedTuple):
    moves: tuple[str, ...]
    comment: str = ""


@dataclass
class Record:
    """Each dict is keyed by the number of moves made, swap included: 0 is before the first.

    `black` and `white` name those who hold the colours at the end, as `result` counts them. After
    a swap, `black` is thus the player who swapped, and `white` the one who opened. So it is where
    the second player takes Black by a pass.
    """

    board: Board
    """The position after the main line. `board.initial()` and `board.moves` give the game."""
    black: str = ""
    white: str = ""
    result: str | None = None
    """SGF's RE, such as `B+R`. None leaves it to the board."""
    comments: dict[int, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    """What the user should hear about how the record was read."""
    variations: dict[int, list[Variation]] = field(default_factory=dict)
    """Lines that could have been played in place of the next move."""
    marks: dict[int, str] = field(default_factory=dict)
    """Verdicts on the move just made: `doubtful`, `mistake` or `blunder`."""
    details: dict[str, str] = field(default_factory=dict)
    """Other facts about the game, under their SGF names, such as DT for the date."""
    source: Tree | None = field(default=None, repr=False, compare=False)
    """The tree that the other fields were taken from. It holds all that they cannot."""

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        facts = tree.facts()
        black, white, result = facts.pop("PB", ""), facts.pop("PW", ""), facts.pop("RE", None)
        record = cls(tree.start.copy(), black, white, result, details=facts, source=tree)
        stages = tree.stages()
        for made, stage in enumerate(stages):
            if move := stage[0].move:
                record.board.play(move)
                if mark := stage[0].mark:
                    record.marks[made] = mark
            if comment := _comment(stage):
                record.comments[made] = comment
            if made < len(stages) - 1 and (side_lines := _side_lines(stage)):
                record.variations[made] = [variation for _, variation in side_lines]
        return record

    def continued(self, board: Board) -> Self:
        """A copy whose game has gone another way. Any moves that it leaves become a variation."""
        tree = self.tree()
        if board.moves != self.board.moves:
            _follow(tree, board.moves, keeps_rest=True)
            _set_facts(tree, {"RE": None})
        record = self.from_tree(tree)
        if board.swapped != self.board.swapped:
            record.black, record.white = record.white, record.black
        return record

    def tree(self) -> Tree:
        """A new tree of the whole record: its source, changed wherever a field now differs."""
        start = self.board.initial()
        is_from_source = self.source and _stones(self.source.start) == _stones(start)
        tree = Tree(start, self.source.root.copy() if self.source and is_from_source else Node())
        if not is_from_source:
            _set_up(tree)
        _follow(tree, self.board.moves)
        facts = {"PB": self.black, "PW": self.white, "RE": self.result or result_on(self.board)}
        _set_facts(tree, facts | {name: self.details.get(name) for name in DETAILS})
        board, stages = start.copy(), tree.stages()
        for made, stage in enumerate(stages):
            if move := stage[0].move:
                board.play(move)
                if stage[0].mark != self.marks.get(made):
                    stage[0].mark = self.marks.get(made)
            _set_comment(stage, self.comments.get(made, ""))
            if made < len(stages) - 1:
                _set_variations(stage, board, self.variations.get(made, []))
        return tree


def result_on(board: Board) -> str | None:
    """SGF's RE for a game that ended on the board."""
    if board.winner:
        return f"{board.winner[0].upper()}+{margin_on(board) or ''}"
    return "0" if board.is_over else None


def margin_on(board: Board) -> int:
    """The winner's lead where each score is one number, and else 0."""
    match board.winner, board.score("black"), board.score("white"):
        case str(winner), [black], [white]:
            return max(black - white if winner == "black" else white - black, 0)
    return 0


def _comment(stage: list[Node]) -> str:
    return "\n".join(filter(None, (node.comment for node in stage)))


def _side_lines(stage: list[Node]) -> list[tuple[Node, Variation]]:
    """The first node of each that has a legal move, with its own main line."""
    found = []
    for first in (child for node in stage for child in node.children[1:]):
        if played := [node for node in first.line() if node.move]:
            moves = tuple(str(node.move) for node in played)
            found.append((first, Variation(moves, played[0].comment)))
    return found


def _stones(board: Board) -> tuple[object, ...]:
    return str(board.game), board.turn, *map(board.stones, STONE_NAMES.values())


def _set_up(tree: Tree) -> None:
    """Nothing is written for the stones that a game begins with, if they stand alone."""
    start, properties = tree.start, tree.root.properties
    if not start.is_set_up:
        return
    usual = compress(start.game.move_names, start.game.opening_stones)
    for name, colour in SETUP.items():
        if points := start.stones(colour) if colour else [p for p in usual if not start[p]]:
            properties[name] = points
    properties["PL"] = [start.turn[0].upper()]


def _follow(tree: Tree, moves: list[str], *, keeps_rest: bool = False) -> None:
    """Make these the main line's moves. Where it leaves them, it is cut or becomes a variation."""
    stages, board = tree.stages(), tree.start.copy()
    if [stage[0].move for stage in stages[1:]] == moves:
        return
    shared = 0
    for move, stage in zip(moves, stages[1:], strict=False):
        if stage[0].move != move:
            break
        board.play(move)
        shared += 1
    last, *rest = stages[shared]
    for node in rest:
        if not COLOURS.keys().isdisjoint(node.properties):  # A resignation, or a closing pass.
            break
        last = node
    others = last.children if keeps_rest else last.children[1:]
    if moves[shared:]:
        last.children = [branch(board, moves[shared:]), *others]
    else:  # A node without a move ends the main line, so that no variation takes its place.
        last.children = [Node(), *others] if others else []


def _set_facts(tree: Tree, wanted: Mapping[str, str | None]) -> None:
    present = tree.facts()
    for name, text in wanted.items():
        if (text or None) != present.get(name):
            for node in tree.root.line():
                node.set(name, None)
            tree.root.set(name, text and " ".join(text.splitlines()))


def _set_comment(stage: list[Node], text: str) -> None:
    if text != _comment(stage):
        for node in stage:
            node.comment = text if node is stage[0] else ""


def _set_variations(stage: list[Node], board: Board, wanted: list[Variation]) -> None:
    """A variation whose moves are the same keeps its nodes, and so all that grows from them."""
    side_lines = _side_lines(stage)
    if wanted == [variation for _, variation in side_lines]:
        return
    removed = {first for first, _ in side_lines}
    for node in stage:
        node.children = [child for child in node.children if child not in removed]
    spare: dict[tuple[str, ...], list[Node]] = {}
    for first, variation in reversed(side_lines):
        spare.setdefault(variation.moves, []).append(first)
    for moves, comment in wanted:
        if moves:
            same = spare.get(tuple(moves))
            first = stage[-1].add(same.pop() if same else branch(board, moves))
            next(node for node in first.line() if node.move).comment = comment
