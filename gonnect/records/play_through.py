"""Playing a transcript through under the rules, to make a record of it."""

from contextlib import suppress

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board
from gonnect.records.points import Points, mirror_is_a_symmetry
from gonnect.records.record import Record, Variation, result_on
from gonnect.records.transcript import PASS, RESIGN, SWAP_PIECES, SWAP_SIDES, Step, Transcript

_OTHER = {"black": "white", "white": "black"}
_SWAPS = (SWAP_SIDES, SWAP_PIECES)


def play_through(transcript: Transcript, points: Points) -> Record:
    steps, closing = _split_closing(transcript.steps, points)
    reader = _Reader(points, transcript)
    board = _first_position(transcript, points)
    record = Record(board, transcript.black, transcript.white, transcript.result)
    record.details, record.notices = dict(transcript.details), list(transcript.notices)
    record.comments = _comments(transcript, len(steps))
    for made, step in enumerate(steps):
        if variations := reader.variations(board, made, step.alternatives):
            record.variations[made] = variations
        try:
            reader.play(board, made, step)
        except IllegalMove as error:
            hint = _hint(board, made, transcript)
            raise IllegalMove(f"move {made + 1}: {error}{hint}") from None
        if step.mark:
            record.marks[made + 1] = step.mark
    if reader.swaps_pieces:
        _exchange_colours(record, reader)
    _close(record, closing, reader)
    return record


class _Reader:
    """Makes a record's moves on a board.

    Our swap leaves the first stone alone. One that mirrors it and changes its colour gives the
    same game with the colours exchanged, and with either that stone or all the others mirrored.
    """

    def __init__(self, points: Points, transcript: Transcript) -> None:
        self.points, self.swaps_pieces = points, _swaps_pieces(transcript.steps)
        is_symmetric = self.swaps_pieces and mirror_is_a_symmetry(points.game)
        # Little Golem mirrors the stone only in games that need it.
        self.mirrors_first = is_symmetric and not transcript.is_from_little_golem
        self.mirrors_rest = self.swaps_pieces and not is_symmetric

    def colour(self, board: Board, step: Step) -> str:
        if step.colour is None:
            return board.turn
        return _OTHER[step.colour] if self.swaps_pieces and board.swapped else step.colour

    def play(self, board: Board, made: int, step: Step) -> None:
        if step.move in _SWAPS:
            board.play(SWAP)
            return
        if step.move == RESIGN:
            raise IllegalMove("a player resigns, but more moves follow")
        mirrored = self.mirrors_rest if made else self.mirrors_first
        move = self.points.name(step.move, mirrored=mirrored)
        if self.colour(board, step) != board.turn and not board.is_over:
            raise IllegalMove(f"{move} is illegal: {step.colour} plays it out of turn")
        board.play(move)

    def variations(self, board: Board, made: int, lines: list[list[Step]]) -> list[Variation]:
        """Each as far as it is legal."""
        variations = []
        for steps in [] if self.swaps_pieces and made < 2 else lines:
            after = board.copy()
            with suppress(IllegalMove):
                for index, step in enumerate(steps, made):
                    self.play(after, index, step)
            if moves := after.moves[made:]:
                variations.append(Variation(tuple(moves), "\n".join(steps[0].comments)))
        return variations


def _split_closing(steps: list[Step], points: Points) -> tuple[list[Step], list[Step]]:
    """The game, and the passes and resignation with which Go programs end one."""
    closers = {RESIGN} if PASS in points.game.extra_moves else {RESIGN, PASS, "tt"}
    end = len(steps)
    while end and steps[end - 1].move in closers:
        end -= 1
    return steps[:end], steps[end:]


def _swaps_pieces(steps: list[Step]) -> bool:
    """Programs mix the two names up, so the colour of the next move has the last word."""
    if len(steps) < 2 or steps[1].move not in _SWAPS:
        return False
    if len(steps) > 2 and steps[2].colour and steps[2].move != RESIGN:
        return steps[2].colour == (steps[0].colour or "black")
    return steps[1].move == SWAP_PIECES


def _first_position(transcript: Transcript, points: Points) -> Board:
    game, steps = points.game, transcript.steps
    try:
        stones = {n: colour for area, colour in transcript.setup for n in points.names_in(area)}
    except IllegalMove as error:
        raise BadInput(f"a set-up stone is misplaced: {error}") from None
    black, white = ([n for n, colour in stones.items() if colour == c] for c in _OTHER)
    turn = (steps[0].colour if steps else None) or transcript.turn or "black"
    board = Board.from_stones(game.size, black, white, turn, game.name)
    is_usual = turn == "black" and not black and not white
    board.swap = (transcript.swap and is_usual) or any(s.move in _SWAPS for s in steps[:2])
    return board


def _hint(board: Board, made: int, transcript: Transcript) -> str:
    how = f"{board.winner} won" if board.winner else "it was drawn"
    ending = f" ({how} by {board.ending} at move {made})" if board.is_over else ""
    return ending + ("; this may be a game of Go" if transcript.may_be_go else "")


def _comments(transcript: Transcript, length: int) -> dict[int, str]:
    """Those on closing passes go to the last move."""
    texts = {0: list(transcript.comments)}
    for made, step in enumerate(transcript.steps, 1):
        texts.setdefault(min(made, length), []).extend(step.comments)
    return {made: "\n".join(parts) for made, parts in texts.items() if parts}


def _exchange_colours(record: Record, reader: _Reader) -> None:
    record.black, record.white = record.white, record.black
    if record.result and record.result[:2].upper() in ("B+", "W+", "B", "W"):
        record.result = ("W" if record.result[0] in "Bb" else "B") + record.result[1:]
    pairs = {"BR": "WR", "WR": "BR", "BT": "WT", "WT": "BT"}
    record.details = {pairs.get(name, name): text for name, text in record.details.items()}
    record.notices.append(
        "The record's swap changes the first stone's colour. Here the players change seats "
        "instead, so the colours are exchanged"
        + " and the first move is mirrored" * reader.mirrors_first
        + " and later moves are mirrored" * reader.mirrors_rest
        + "."
    )


def _close(record: Record, closing: list[Step], reader: _Reader) -> None:
    board = record.board
    if board.is_over:
        written, actual = (record.result or "").upper(), result_on(board) or ""
        if written[1:2] == "+" and written[0] != actual[0]:
            record.notices.append(f"The record's result is not the board's, which is {actual}.")
            record.result = None
    elif resignation := next((step for step in closing if step.move == RESIGN), None):
        winner = _OTHER[reader.colour(board, resignation)]
        record.result = record.result or f"{winner[0].upper()}+R"
    elif closing:
        record.notices.append(f"The closing passes are left out: {board.game.name} has no passing.")
