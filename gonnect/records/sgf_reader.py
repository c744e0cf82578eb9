"""SGF as editors and servers write it. sgfmill parses it, once the common slips are mended."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from sgfmill import sgf_grammar

from gonnect.errors import BadInput
from gonnect.games.board import other_colour
from gonnect.records.sgf_names import (
    COLOURS,
    DETAILS,
    GAME_NUMBERS,
    GO,
    MARKS,
    NO_SWAP,
    SETUP,
    known_games,
)
from gonnect.records.transcript import SWAP_PIECES, SWAP_SIDES, Step, Transcript, action

Node = dict[str, list[bytes]]
Tree: TypeAlias = sgf_grammar.Coarse_game_tree

MAX_DELIMITERS = 500_000  # Each becomes an object, far larger than its one byte.
MAX_SETUP = 5000

_NAME = r"[A-Za-z]{1,64}+\s*+\["
_START = re.compile(rf"\(\s*+(?:;\s*+)*+{_NAME}|\(\s*+;[\s;]*+[()]|\A\s*+;\s*+{_NAME}")
_SLIPS = re.compile(
    r"\[(?:[^\\\]]++|\\.)*+\]?"  # A value, which is left alone.
    rf"|(?P<no_node>\((?=\s*+{_NAME}))|(?P<lower_case>\b[a-z]{{1,2}}(?=\s*+\[))",
    re.DOTALL,
)


def is_sgf(text: str) -> bool:
    return _START.search(text) is not None


def read_sgf(text: str, number: int | None) -> Transcript:
    """Game `number` of a collection, from 1."""
    games = _parse(text)
    if not 1 <= (1 if number is None else number) <= len(games):
        raise BadInput(f"there is no game {number}: the file holds {len(games)}")
    tree = games[(number or 1) - 1]
    transcript = _header(tree.sequence[0])
    if number is None and len(games) > 1:
        transcript.notices.append(
            f"The file holds {len(games)} games, and this is the first; "
            "`gonnect analyze --number N` reads another."
        )
    _follow_main_line(tree, transcript)
    if transcript.is_from_little_golem and [s.colour for s in transcript.steps[:1]] == ["white"]:
        for step in transcript.steps:  # It names the opener as Black, but writes their moves as W.
            step.colour = step.colour and other_colour(step.colour)
    return transcript


def _parse(text: str) -> list[Tree]:
    if sum(map(text.count, "(;[")) > MAX_DELIMITERS:
        raise BadInput(f"the SGF has more than {MAX_DELIMITERS:,} brackets and semicolons")
    start = found.start() if (found := _START.search(text)) else 0
    body = text[start:] if text[start] == "(" else f"({text})"
    data = _SLIPS.sub(_mend, body).encode(errors="replace")
    try:
        return sgf_grammar.parse_sgf_collection(data)
    except ValueError as error:
        raise BadInput(_damage(data, text.count("\n", 0, start), error)) from None


def _mend(found: re.Match[str]) -> str:
    return "(;" if found["no_node"] else found[0].upper() if found["lower_case"] else found[0]


def _damage(data: bytes, lines_before: int, error: ValueError) -> str:
    """sgfmill calls whatever stops it the end of the data, so find out what it was."""
    end = 0
    while (scanned := sgf_grammar.tokenise(data, end))[0]:
        tokens, end = scanned
        if tokens.count(("D", b"(")) > tokens.count(("D", b")")):
            rest = data[end:].lstrip()
            if not rest:
                return "the SGF is cut short: a closing bracket is missing"
            line = 1 + lines_before + data.count(b"\n", 0, len(data) - len(rest))
            return f"the SGF is damaged on line {line}, at {rest[:20].decode(errors='replace')!r}"
    return f"the SGF is damaged: {str(error).rpartition(': ')[2]}"


def _header(root: Node) -> Transcript:
    game, rules = _game(root), _line(root, "RU").lower()
    return Transcript(
        game=None if game == GO else game,
        size=_size(_line(root, "SZ")),
        usual_size=19 if game == GO or _line(root, "GM") == "1" else None,
        swap=NO_SWAP not in rules,
        may_be_go=game == GO,
        is_from_little_golem=_is_from_little_golem(root),
    )


def _is_from_little_golem(root: Node) -> bool:
    return "littlegolem" in _line(root, "SO").lower()


def _game(root: Node) -> str:
    """A game that has no number is recorded as Go, perhaps with its name for the rules."""
    number = _line(root, "GM").lower() or "1"
    if number.isdecimal() and len(number) < 9:
        name = GAME_NUMBERS.get(int(number), f"game GM[{number}]")
    else:
        name = number[:30]
    if name != GO:
        return name
    if _is_from_little_golem(root):  # Only the event names its games.
        event = re.match(r"([a-z]{1,20})\d*\.", _line(root, "EV"))  # Casual games have none.
        return event[1] if event else GO
    rules = re.split(r"\W+", _line(root, "RU").lower())[0]
    return rules if rules in known_games() else GO


def _size(text: str) -> int | None:
    found = re.fullmatch(r"(\d{1,4})(?:\s*[:x]\s*\1)?", text)
    if text and not found:
        raise BadInput(f"the board's size is {text[:20]!r}, but it must be one whole number")
    return int(found[1]) if found else None


def _follow_main_line(tree: Tree, transcript: Transcript) -> None:
    alternatives: list[list[Step]] = []
    for node, siblings in _main_line(tree):
        alternatives += filter(None, map(_variation, siblings))
        _note_details(node, transcript)
        _note_setup(node, transcript)
        if steps := _steps(node):
            steps[0].alternatives, alternatives = alternatives, []
            for step in steps:
                transcript.add(step)
        else:
            (transcript.steps[-1] if transcript.steps else transcript).comments += _comments(node)


def _main_line(tree: Tree) -> Iterator[tuple[Node, list[Tree]]]:
    """Each node, with the variations that begin beside it."""
    siblings: list[Tree] = []
    while True:
        for node in tree.sequence:
            yield node, siblings
            siblings = []
        if not tree.children:
            return
        tree, *siblings = tree.children


def _variation(tree: Tree) -> list[Step]:
    """Its own main line, up to any change of stones by hand."""
    steps: list[Step] = []
    for node in sgf_grammar.main_sequence_iter(tree):
        if not SETUP.keys().isdisjoint(node):
            break
        steps += _steps(node)
    return steps


def _steps(node: Node) -> list[Step]:
    """The moves of a node. There should be one at most, but semicolons get left out."""
    steps = [
        Step(action(move) or move, COLOURS[name])
        for name in node
        if name in COLOURS
        for move in _words(node, name)
    ]
    if not steps and (named := action(_line(node, "N"))) in (SWAP_SIDES, SWAP_PIECES):
        steps = [Step(named)]
    if steps:
        steps[-1].comments = _comments(node)
        marks = (m for m, (name, value) in MARKS.items() if _words(node, name) == [value])
        steps[-1].mark = next(marks, None)
    return steps


def _note_details(node: Node, transcript: Transcript) -> None:
    """They belong in the root, but SGF allows them anywhere on the way to the end."""
    transcript.black = transcript.black or _line(node, "PB")
    transcript.white = transcript.white or _line(node, "PW")
    transcript.result = transcript.result or _line(node, "RE") or None
    transcript.details |= {n: _line(node, n) for n in node if n in DETAILS and _line(node, n)}


def _note_setup(node: Node, transcript: Transcript) -> None:
    stones = [(p, colour) for name, colour in SETUP.items() for p in _words(node, name) if p]
    if stones and transcript.steps:
        raise BadInput(
            f"stones are added or removed by hand after move {len(transcript.steps)}; "
            "that is possible only before the first move"
        )
    transcript.setup += stones
    if len(transcript.setup) > MAX_SETUP:
        raise BadInput(f"the SGF sets up more than {MAX_SETUP:,} stones")
    if "PL" in node and not transcript.steps:
        transcript.turn = "white" if _line(node, "PL").upper()[:1] in ("W", "2") else "black"


def _words(node: Node, name: str) -> list[str]:
    return ["".join(value.decode().lower().split()) for value in node.get(name, [])]


def _line(node: Node, name: str) -> str:
    return sgf_grammar.simpletext_value(node[name][0]).decode().strip() if name in node else ""


def _comments(node: Node) -> list[str]:
    return [sgf_grammar.text_value(value).decode() for value in node.get("C", []) if value]
