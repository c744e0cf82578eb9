"""Playing a transcript through under the rules, to make a record of it."""

from functools import cache
from itertools import compress, islice, takewhile
from typing import NamedTuple

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board, Game, load_game
from gonnect.games.board import other_colour
from gonnect.games.contract import STONE_NAMES
from gonnect.games.turns import turn_name
from gonnect.records.points import STANDARD, Points, mirror_is_a_symmetry, points_of, shares_goals
from gonnect.records.record import Record
from gonnect.records.results import exchange_players
from gonnect.records.sgf_names import LABELS, ORDER, OTHER_COLOURS, POINTS, setup_of
from gonnect.records.transcripts import handicaps
from gonnect.records.transcripts.endings import settle_result
from gonnect.records.transcripts.transcript import (
    LOSSES,
    PASS,
    PIECES,
    SWAP_PIECES,
    SWAPS,
    Transcript,
)
from gonnect.records.tree import Node

MAX_SETUP = 5000


class Stopped(IllegalMove):
    """A main line's refusal, after so many moves."""

    def __init__(self, message: str, made: int = 0) -> None:
        super().__init__(message)
        self.made = made


class Played(NamedTuple):
    record: Record
    is_as_stated: bool
    """Whether the moves give the result that is written, if both give one."""


def play_through(transcript: Transcript) -> Played:
    """The main line must be legal. A variation that is not is kept, with its problem."""
    game = load_game(str(transcript.game), transcript.size)
    reader = _Reader(transcript, points_of(game, transcript.lettering or STANDARD))
    record = Record.of_tree(*reader.read(), transcript.notices + reader.notices())
    if reader.swaps_pieces:
        exchange_players(record.root)
    names_starters = False if reader.swaps_pieces else transcript.names_starters
    return Played(record, settle_result(record, names_starters=names_starters))


class _Place(NamedTuple):
    board: Board | None
    """None from the first node on that cannot be played."""
    made: int = 0
    is_recoloured: bool = False
    """Whether the line has had a swap that changes the first stone's colour."""


_BEFORE_SETUP = _Place(None)


class _Reader:
    """Rewrites a copy of a transcript's tree in our own terms, one line after another.

    Our swap leaves the first stone alone. One that mirrors it and changes its colour gives the
    same game with the colours exchanged, and with either that stone or all the others mirrored.
    """

    def __init__(self, transcript: Transcript, points: Points) -> None:
        self._transcript, self._points, self._root = transcript, points, transcript.root.copy()
        self._closers = {*LOSSES} if PASS in points.game.extra_moves else {*LOSSES, *points.passes}
        self._setup_names = setup_of(points.game)
        self._has_handicap = points.game.name == handicaps.GAME and self._take_handicap()
        if transcript.is_bare and points.game.opening_stones.any():
            game = points.game
            self._root.properties["AE"] = [*compress(game.move_names, game.opening_stones)]
        line = self._root.line()
        moves = [*islice(self._root.moves(), 2)]
        opening = [*takewhile(lambda node: not node.move, line), *moves[:1]]
        first = next((node for node in moves[:1] if node.move not in self._closers), None)
        self._turn = (first and first.colour) or _first_turn(opening)
        self.swaps_pieces = len(moves) > 1 and self._recolours(moves[1])
        is_symmetric = mirror_is_a_symmetry(points.game)
        self._mirrors = transcript.swap_mirrors if is_symmetric else not shares_goals(points.game)
        self._mirrors_first = self.swaps_pieces and self._mirrors and is_symmetric
        set_up = self._set_up(opening)
        self._start, is_usual = set_up or _opening(points.game).copy(), not set_up
        self._start.swap = (transcript.swap and is_usual) or any(n.move in SWAPS for n in moves)
        self._opening = set(opening)
        self._last_setup = next(filter(self._sets_up, reversed(opening)), None)
        self._problems: list[str] = []
        self._waiting: list[tuple[Node, _Place]] = []

    def read(self) -> tuple[Node, Board]:
        """The root, and the position after the main line."""
        end = self._read_line(self._root, _Place(self._start), is_main=True).board
        while self._waiting:
            self._read_line(*self._waiting.pop(), is_main=False)
        assert end is not None
        return self._root, end

    def notices(self) -> list[str]:
        notices = [handicaps.NOTICE] if self._has_handicap else []
        if self.swaps_pieces:
            which = "the first move is" if self._mirrors_first else "later moves are"
            notices.append(
                "The record's swap changes the first stone's colour. Here the players change seats "
                "instead, so the colours are exchanged"
                + (f" and {which} mirrored." if self._mirrors else ".")
            )
        if self._problems:
            notices.append(
                f"Variations that cannot be played to their end ({len(self._problems)}) are kept "
                f"as they are written. The first stops at {self._problems[0]}."
            )
        return notices

    def _take_handicap(self) -> bool:
        try:
            return handicaps.set_handicap_up(self._root, self._points)
        except IllegalMove as error:
            raise Stopped(str(error)) from None

    def _areas(self, node: Node) -> list[tuple[str, str | None]]:
        return [
            (area, colour)
            for name, colour in self._setup_names.items()
            for area in node.properties.get(name, [])
            if area.strip()
        ]

    def _sets_up(self, node: Node) -> bool:
        return bool(node.properties and self._areas(node))

    def _set_up(self, opening: list[Node]) -> Board | None:
        """It changes the position with which the game begins. None if that is left as it is."""
        areas = [area for node in opening for area in self._areas(node)]
        if len(areas) > MAX_SETUP:
            raise BadInput(f"the SGF sets up more than {MAX_SETUP:,} stones")
        names_in, game = self._points.names_in, self._points.game
        if not areas and self._turn == "black":
            return None
        usual = zip(game.move_names, game.opening_stones, strict=False)
        stones = {name: STONE_NAMES.get(colour) for name, colour in usual if colour}
        try:
            stones |= {
                n: c for area, c in areas for n in names_in(area, mirrored=self._mirrors_first)
            }
            ordered = [area for node in opening for area in node.properties.get(ORDER, [])]
            order = [
                n for a in ordered[:MAX_SETUP] for n in names_in(a, mirrored=self._mirrors_first)
            ]
        except IllegalMove as error:
            raise BadInput(f"a set-up stone is misplaced: {error}") from None
        black, white, grey = ([n for n in stones if stones[n] == c] for c in STONE_NAMES.values())
        board = Board.from_stones(game.size, black, white, self._turn, game.name, grey, order)
        return board if board.is_set_up else None

    def _recolours(self, node: Node) -> bool:
        """Programs mix the two names of swap up, so the next move's colour has the last word."""
        if node.move not in SWAPS:
            return False
        following = next(islice(node.moves(), 1, None), None)
        if following and following.colour and following.move not in self._closers:
            return following.colour == self._turn
        if (usual := self._transcript.swap_recolours) is not None:
            return usual
        return (
            self._transcript.swap_kind == PIECES if node.move == SWAP else node.move == SWAP_PIECES
        )

    def _read_line(self, first: Node, place: _Place, *, is_main: bool) -> _Place:
        """The variations that leave it join those that wait. Returns the place at its end."""
        nodes, branches, at = first.line(), list[tuple[Node, _Place]](), 0
        backwards = reversed(range(len(nodes)))
        stones = (n for n in backwards if nodes[n].move and nodes[n].move not in self._closers)
        last = next(stones, -1)
        set_up_at = nodes.index(self._last_setup) if is_main and self._last_setup else 0
        while at < len(nodes):
            count, place = self._read_run(nodes, at, place)
            try:
                if not count:
                    place = self._read_node(nodes[at], place, is_closing=at > last)
            except BadInput as error:
                if is_main:
                    raise self._refusal(error, place) from None
                place = self._stop(nodes[at], place, str(error))
            at += count or 1
            start = place if at > set_up_at else _BEFORE_SETUP
            branches += ((child, start) for child in nodes[at - 1].children[1:])
        self._waiting += reversed(branches)
        return place

    def _read_run(self, nodes: list[Node], start: int, place: _Place) -> tuple[int, _Place]:
        """Plain legal moves up to the next fork, in one call of the rules. Gives how many."""
        if place.board is None or place.board.game.longest_turn > 1:
            return 0, place
        number_of, mirrored, moves = self._points.number, self._is_mirrored(place), []
        for node in map(nodes.__getitem__, range(start, len(nodes))):
            if not node.move or node.move in SWAPS or (node.properties and self._sets_up(node)):
                break
            if (move := number_of(node.move, mirrored)) is None:
                break
            moves.append(move)
            if len(node.children) > 1:
                break
        if not moves:
            return 0, place
        board, run = place.board.copy(), nodes[start : start + len(moves)]
        written = [node.colour for node in run]
        if place.is_recoloured:
            written = [colour and other_colour(colour) for colour in written]
        colours, names = board.play_many(moves, written), board.game.move_names
        for node, move, colour in zip(run, moves, colours, strict=False):
            node.move, node.colour = names[move], colour
            if node.properties:
                self._translate(node, place)
        return len(colours), _Place(board, place.made + len(colours), place.is_recoloured)

    def _read_node(self, node: Node, place: _Place, *, is_closing: bool) -> _Place:
        """Raises `BadInput`, with the node as it was, if it cannot be played."""
        if place is _BEFORE_SETUP:
            raise BadInput("it does not begin from the game's first position")
        board, made, is_recoloured = place
        if board and node not in self._opening and self._sets_up(node):
            raise BadInput(
                f"stones are added or removed by hand after move {made}; "
                "that is possible only before the game's first move"
            )
        if board is None or not node.move or is_closing:
            self._keep_unplayed(node, place)
            return place
        if node.move in LOSSES:
            raise IllegalMove("a player resigns, but more moves follow")
        after, colour = board.copy(), self._colour(node, place)
        if node.move in SWAPS:
            after.play(move := SWAP)
            is_recoloured = self._recolours(node)
            if is_recoloured and self._mirrors and not board.game.geometry.has_coordinates:
                raise IllegalMove("this swap changes the stone's colour, and cannot mirror it here")
        else:
            move = self._points.name(node.move, mirrored=self._is_mirrored(place))
            if colour != board.turn and not board.is_over:
                raise IllegalMove(f"{move} is illegal: {node.colour} plays it out of turn")
            after.play(move)
            move = turn_name(after.last_steps)  # A turn has several spellings.
        node.move, node.colour = move, board.turn
        place = _Place(after, made + 1, is_recoloured)
        self._translate(node, place)
        return place

    def _stop(self, node: Node, place: _Place, problem: str) -> _Place:
        node.problem = problem
        self._problems.append(f"move {place.made + 1}: {problem}")
        self._keep_unplayed(node, place)
        return _Place(None, place.made, place.is_recoloured)

    def _keep_unplayed(self, node: Node, place: _Place) -> None:
        self._translate(node, place)
        if node.move:
            written = PASS if node.move in self._points.passes else node.move
            name = self._points.name_or_text(written, mirrored=self._is_mirrored(place))
            node.set(self._colour(node, place)[0].upper(), name)
            node.move = node.colour = None

    def _colour(self, node: Node, place: _Place) -> str:
        if node.colour is None:
            return place.board.turn if place.board else self._turn
        return other_colour(node.colour) if place.is_recoloured else node.colour

    def _is_mirrored(self, place: _Place) -> bool:
        return self._mirrors_first != (place.is_recoloured and self._mirrors)

    def _translate(self, node: Node, place: _Place) -> None:
        """Marks and labels go where the stones go."""

        def named(written: str) -> str:
            return self._points.name_or_text(written, mirrored=self._is_mirrored(place))

        for name, values in node.properties.items():
            if name in POINTS:
                values[:] = [":".join(map(named, value.split(":", 1))) for value in values]
            elif name == LABELS:
                parts = (value.partition(":") for value in values)
                values[:] = [named(point) + colon + text for point, colon, text in parts]
        if place.is_recoloured:
            node.properties = {OTHER_COLOURS.get(n, n): v for n, v in node.properties.items()}
            if turn := _turn_at(node):
                node.set("PL", other_colour(turn)[0].upper())

    def _refusal(self, error: BadInput, place: _Place) -> BadInput:
        if not isinstance(error, IllegalMove):
            return error
        hint = ""
        if (board := place.board) and board.is_over:
            how = f"{board.winner} won" if board.winner else "it was drawn"
            hint = f" ({how} by {board.ending} at move {place.made})"
        if self._transcript.may_be_go:
            hint += "; this may be a game of Go"
        return Stopped(f"move {place.made + 1}: {error}{hint}", place.made)


@cache
def _opening(game: Game) -> Board:
    return Board(game.size, game)


def _turn_at(node: Node) -> str | None:
    if "PL" not in node.properties:
        return None
    return "white" if node.text("PL").upper()[:1] in ("W", "2") else "black"


def _first_turn(opening: list[Node]) -> str:
    """In a record without moves. A handicap is Black's first move."""
    has_handicap = any(node.text("HA").lstrip("0") for node in opening)
    usual = "white" if has_handicap and any("AB" in n.properties for n in opening) else "black"
    return next(filter(None, map(_turn_at, reversed(opening))), usual)
