"""Moves as people type and paste them: numbered or not, with or without colours and a heading."""

from functools import partial

from gonnect.errors import BadInput
from gonnect.games import Board, load_game
from gonnect.games.board import other_colour
from gonnect.games.registry import DEFAULT_GAME, game_names
from gonnect.records.formats.list_heading import without_heading
from gonnect.records.formats.list_turns import in_turns
from gonnect.records.formats.list_words import (
    COLOURS,
    FILLERS,
    Items,
    Lexicon,
    Word,
    check_length,
    flat,
    has_move,
    lines_of,
    nested,
)
from gonnect.records.points import POINT, step_pattern
from gonnect.records.results import sgf_result, winner_in
from gonnect.records.transcripts.transcript import LOSSES, Entry, Transcript, action
from gonnect.records.tree import Node


def read_move_list(text: str, game: str | None, size: int | None) -> list[Entry]:
    """`game` and `size` serve a list whose heading gives none."""
    check_length(text)
    return [partial(_transcribe, text, (game or DEFAULT_GAME).lower(), size)]


def _words(text: str, steps: str) -> tuple[Transcript, list[Word]]:
    transcript, lexicon = Transcript(), Lexicon(steps)
    return transcript, list(without_heading(lines_of(text, lexicon), lexicon, transcript))


def _transcribe(text: str, usual_game: str, size: int | None) -> Transcript:
    transcript, words = _words(text, POINT)
    name = transcript.game or usual_game
    game = load_game(name) if name in game_names() else None
    if game and step_pattern(game) != POINT:  # The heading tells how to read the rest.
        transcript, words = _words(text, step_pattern(game))
    if not has_move(words):
        raise BadInput("it is neither SGF nor a list of moves such as `G7 swap F8`")
    items = nested(words)
    if not has_move([item for item in items if isinstance(item, Word)]):
        items = list(words)  # Then the brackets are only punctuation.
    if game and game.longest_turn > 1:
        items = in_turns(items, Board(transcript.size or size, game.name))
    elif (
        game and not game.geometry.has_coordinates and any(w.gap == "/" for w in words if w.is_move)
    ):
        transcript.notice("Points joined by / are read as two moves, and not as one between them.")
    last = _Line(transcript, transcript.root, 0).read(items)
    winner = winner_in(transcript.root.text("RE"))
    if winner and last.move in LOSSES and not last.colour:
        last.colour = other_colour(winner)  # A player may resign out of turn.
    for _, node in transcript.root.rows():
        for name in node.properties.keys() & {"C", "GC"}:
            node.set(name, "\n".join(node.properties[name]))
    return transcript


class _Line:
    """Hangs the moves of the game, or of a side line, one below another."""

    def __init__(self, transcript: Transcript, start: Node, made: int) -> None:
        self._transcript, self._start, self._made = transcript, start, made
        self._before_last = self._last = start
        self._colour: str | None = None
        self._numbering = _Numbering()

    def read(self, items: Items) -> Node:
        """Returns the last node."""
        for item in items:
            if isinstance(item, Word):
                self._take(item)
            else:
                self._take_brackets(item)
        if self._colour:
            raise BadInput(f"move {self._made + 1} is cut short: it has only a colour")
        return self._last

    def _take(self, word: Word) -> None:
        line, text = word.line, word.text
        if word.is_remark:
            self._last.properties.setdefault("C", []).append(text)
        elif text in COLOURS and self._colour is None:
            self._colour = COLOURS[text]
        elif text.isdecimal() and len(text) < 6 and self._colour is None:
            if self._numbering.is_unused and int(text) > self._made + 1:
                self._transcript.notice(
                    f"The move numbers begin at {text}, so earlier moves may be missing."
                )
            self._numbering.check(int(text), self._made, line)
        elif word.is_move or action(text):
            self._before_last = self._last
            self._last = self._last.add(Node(action(text) or text, self._colour))
            self._colour, self._made = None, self._made + 1
        elif text not in COLOURS and (result := sgf_result(text)):
            self._transcript.root.set("RE", result)
        elif text in "{}":
            raise BadInput(f"on line {line} a remark's {text} has no partner")
        elif text not in (*FILLERS, *"()[]"):
            raise BadInput(
                f"move {self._made + 1}, on line {line}: {text[:20]!r} is not a move; "
                "write a point as in G7, or swap, or resign, and a remark in { }"
            )

    def _take_brackets(self, items: Items) -> None:
        """Moves in brackets replace the one before them, as in chess. Other words are a remark."""
        words = [item for item in items if isinstance(item, Word)]
        are_moves = all(word.is_remark or word.is_known for word in words)
        if are_moves and not has_move(flat(items)):
            for word in flat(items):
                self._take(word)
        elif are_moves and self._last is not self._start:
            _Line(self._transcript, self._before_last, self._made - 1).read(items)
            self._transcript.notice(
                "Moves in brackets are kept apart, as a variation on the move before them."
            )
        else:
            if remark := "".join(word.written for word in flat(items)[:-1])[1:].strip():
                self._last.properties.setdefault("C", []).append(remark)
            if has_move(flat(items)):
                self._transcript.notice(
                    "Points in brackets are kept as a remark, and are not played."
                )


class _Numbering:
    """Numbers count moves or pairs of them. One that jumps betrays a lost or repeated line."""

    def __init__(self) -> None:
        self._last: tuple[int, int] | None = None
        self._counts = {"moves", "lines"}

    @property
    def is_unused(self) -> bool:
        return self._last is None

    def check(self, number: int, moves_made: int, line: int) -> None:
        if self._last and (step := number - self._last[0]):
            fitting = {"moves": moves_made - self._last[1], "lines": 1}
            self._counts = {counted for counted in self._counts if fitting[counted] == step}
            if not self._counts:
                raise BadInput(
                    f"on line {line} the move numbers jump from {self._last[0]} to {number}"
                )
        self._last = number, moves_made
