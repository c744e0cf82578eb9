"""What the commands of the Go Text Protocol do to a game and a player."""

import inspect
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib.metadata import version

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board, Game, load_game
from gonnect.games.board import other_colour
from gonnect.play.gtp import words
from gonnect.play.gtp.analysis import info_line, read_options
from gonnect.play.gtp.clock import Clock
from gonnect.players import Analyst, Budget, Player
from gonnect.players.gtp import SWAP_WORDS, allows_any_order
from gonnect.players.player import Forfeit
from gonnect.records import read_record
from gonnect.records.results import margin_on

# Lizzie takes the version for Leela Zero's, and objects to one whose analysis is too old.
ANALYSIS_VERSION = "0.17.0"
RESIGN = "resign"
NO_LIMIT = Budget()
PONDER_SECONDS = 60  # For each wait. A larger tree would take our own time to prune.

Chooser = Callable[[Board, Budget | None], str]


class Engine:
    """A command answers with text, or with lines that flow until `interrupted` is set."""

    def __init__(
        self,
        player: Player,
        game: Game,
        *,
        swap: bool = False,
        own_limit: Budget = NO_LIMIT,
        first: str = "black",
        swap_word: str = SWAP,
        ponders: bool = False,
        player_of: Callable[[Game], Player] | None = None,
    ) -> None:
        """Under a clock, the player also keeps within `own_limit`.

        `first` is the client's name for the colour that opens, and `swap_word` its name for swap.
        With `player_of`, each new board size gets the player that this gives.
        """
        self.interrupted = threading.Event()
        self.has_quit = False
        self._player, self._swap, self._own_limit = player, swap, own_limit
        self._boards = [Board(game.size, game.name, swap)]  # One more for each step to undo.
        self._swapped_at: int | None = None  # The place among them of the step that swapped.
        self._first, self._swap_word = first, swap_word
        self._ponders, self._player_of = ponders, player_of
        self._left_to_opponent: Board | None = None
        self._time_control: Clock | None = None
        self._clocks: dict[int, Clock] = {}  # By seat, since a player's colour may change.
        self._ignores_clocks = False
        self._commands: dict[str, Callable[..., str | Iterator[str] | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: "Gonnect Zero",
            "version": lambda: f"{ANALYSIS_VERSION} (gonnect-zero {version('gonnect-zero')})",
            "known_command": lambda name: str(name.lower() in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": self._quit,
            "boardsize": self._boardsize,
            "clear_board": lambda: self._new_game(self._board.game),
            "komi": self._komi,
            "play": self._play,
            "genmove": lambda colour: self._spoken(self._genmove(self._colour(colour))),
            "reg_genmove": self._reg_genmove,
            "undo": self._undo,
            "showboard": lambda: f"\n{self._board}",
            "final_score": self._final_score,
            "loadsgf": self._loadsgf,
            "time_settings": self._time_settings,
            "time_left": self._time_left,
        }
        if isinstance(player, Analyst):
            self._commands["lz-analyze"] = self._analyze
        if ponders and not (player.keeps_tree or player_of):
            raise BadInput(f"only a bot can ponder, since {player.name} keeps no tree")
        self._take_on(player, game)

    def execute(self, name: str, arguments: list[str]) -> str | Iterator[str]:
        """Raises `BadInput` with the message for the client, having changed nothing."""
        command = self._commands.get(name.lower())
        if command is None:
            raise BadInput("unknown command")
        signature = inspect.signature(command)
        try:
            signature.bind(*arguments)
        except TypeError:
            expected = " ".join(signature.parameters).upper() or "no arguments"
            raise BadInput(f"syntax error: {name} takes {expected}") from None
        return command(*arguments) or ""

    def ponder(self) -> None:
        """After a move of its own, think until `interrupted`. The next search keeps the tree."""
        board, ponders = self._board, self._ponders and self._player.keeps_tree
        if ponders and board is self._left_to_opponent and not board.is_over:
            assert isinstance(self._player, Analyst)
            self._player.analyse(board, Budget(None, PONDER_SECONDS, self.interrupted))

    @property
    def _board(self) -> Board:
        return self._boards[-1]

    def _colour(self, word: str) -> str:
        """Ours for the client's, or the reverse. Castro's swap gives White's stone to Black."""
        is_exchanged = self._first == "white" and self._swapped_at is None
        return other_colour(words.colour(word)) if is_exchanged else words.colour(word)

    def _seat(self, colour: str) -> int:
        """A board that was set up by moves out of turn has forgotten any swap."""
        is_reversed = self._swapped_at is not None or self._board.swapped
        return int((colour == "white") != is_reversed)

    def _spoken(self, move: str) -> str:
        return self._swap_word if move == SWAP else move

    def _turned(self, colour: str) -> Board:
        """The position with `colour` to move. Editors set stones up by playing out of turn."""
        board = self._board
        if colour == board.turn:
            return board
        if allows_any_order(board.game):
            black, white = board.stones("black"), board.stones("white")
            turned = Board.from_stones(board.size, black, white, colour, board.game.name)
            if {*map(frozenset, turned.links())} == {*map(frozenset, board.links())}:
                return turned
        if board.is_over:
            return board
        raise IllegalMove("out of turn: the stones alone do not give this position")

    def _quit(self) -> None:
        self.has_quit = True

    def _boardsize(self, size: str, rows: str | None = None) -> None:
        """Hex programs give the rows too."""
        number = words.whole_number(size)
        if words.whole_number(rows or size) != number:
            raise BadInput("unacceptable size")
        try:
            game = load_game(self._board.game.name, number)
            self._prepare_for(game)
        except BadInput:
            raise BadInput("unacceptable size") from None
        self._new_game(game)

    def _prepare_for(self, game: Game) -> None:
        if game is not self._board.game:
            self._take_on(self._player_of(game) if self._player_of else self._player, game)

    def _take_on(self, player: Player, game: Game) -> None:
        player.check(game)  # Now, while no clock is running.
        self._player = player
        self._commands.pop("lz-genmove_analyze", None)
        if player.keeps_tree:
            self._commands["lz-genmove_analyze"] = self._genmove_analyze

    def _new_game(self, game: Game) -> None:
        self._boards, self._swapped_at = [Board(game.size, game.name, self._swap)], None
        self._reset_clocks()

    def _komi(self, komi: str) -> None:
        words.number(komi)

    def _play(self, colour: str, move: str) -> None:
        mover, move, board = self._colour(colour), move.lower(), self._board
        if move == RESIGN:
            return
        try:
            if move == "pass" and move not in board.game.extra_moves:
                self._boards.append(board if board.is_over else self._turned(other_colour(mover)))
            else:
                self._push(self._turned(mover), SWAP if move in SWAP_WORDS else move)
        except IllegalMove:
            raise BadInput("illegal move") from None

    def _push(self, board: Board, move: str) -> None:
        board = board.copy()
        board.play(move)
        if move == SWAP:
            self._swapped_at = len(self._boards)
        self._boards.append(board)

    def _reg_genmove(self, colour: str) -> str:
        return self._spoken(self._choose(self._turned(self._colour(colour))))

    def _genmove(self, colour: str, choose: Chooser | None = None) -> str:
        started, board = time.monotonic(), self._turned(colour)
        move, clock = self._choose(board, choose), self._clocks.get(self._seat(colour))
        if move != RESIGN:
            self._push(board, move)
            self._left_to_opponent = self._board
        if clock:
            clock.charge(time.monotonic() - started)
        return move

    def _choose(self, board: Board, choose: Chooser | None = None) -> str:
        if board.is_over or self._board.is_over:
            return RESIGN
        try:
            return (choose or self._player.choose)(board, self._budget(board))
        except Forfeit:
            return RESIGN

    def _budget(self, board: Board) -> Budget | None:
        if not (clock := self._clocks.get(self._seat(board.turn))):
            return None
        seconds = clock.allowance(len(board.legal_steps()))
        return replace(self._own_limit, seconds=min(seconds, self._own_limit.seconds or seconds))

    def _undo(self) -> None:
        if len(self._boards) == 1:
            raise BadInput("cannot undo")
        self._boards.pop()
        if self._swapped_at == len(self._boards):
            self._swapped_at = None

    def _final_score(self) -> str:
        if not self._board.is_over:
            raise BadInput("cannot score")
        winner, margin = self._board.winner, margin_on(self._board) or 1
        return f"{self._colour(winner)[0].upper()}+{margin}" if winner else "0"

    def _loadsgf(self, file: str, *move_number: str) -> str:
        """The answer holds any notices about how the record was read."""
        path, before = [file, *move_number], None  # A file's name may hold spaces.
        if move_number and path[-1].isdecimal():
            before = max(words.whole_number(path.pop()), 1) - 1
        try:
            game = self._board.game
            record = read_record(" ".join(path), game=game.name)
            loaded = record.board
            self._prepare_for(loaded.game)
        except BadInput as error:
            raise BadInput(f"cannot load file: {error}") from None
        self._boards, self._swapped_at = [loaded.initial()], None
        for move in loaded.moves[:before]:
            self._push(self._board, move)
        for board in self._boards:
            board.swap = board.took_swap or (board.swap and self._swap)
        return " ".join(record.notices)

    def _time_settings(self, main_time: str, period: str, stones: str) -> None:
        clock = Clock(words.number(main_time), words.number(period), words.whole_number(stones))
        # A period without stones is the protocol's way to say that there is no limit.
        self._ignores_clocks = clock.period > 0 and not clock.stones
        is_timed = not self._ignores_clocks and (clock.left > 0 or clock.period > 0)
        self._time_control = clock if is_timed else None
        self._reset_clocks()

    def _reset_clocks(self) -> None:
        control = self._time_control
        self._clocks = {seat: replace(control) for seat in range(2)} if control else {}

    def _time_left(self, colour: str, seconds: str, stones: str = "0") -> None:
        """Hex programs leave the stones out."""
        owner, left = self._colour(colour), max(words.number(seconds), 0)
        stones_left = words.whole_number(stones)
        clock = replace(self._time_control or Clock(0), left=left, stones_left=stones_left)
        if not self._ignores_clocks:
            self._clocks[self._seat(owner)] = clock

    def _analyze(self, *arguments: str) -> Iterator[str]:
        assert isinstance(self._player, Analyst)
        colour, interval = read_options(arguments)
        board = self._turned(self._colour(colour) if colour else self._board.turn)
        if board.is_over or self._board.is_over:
            return iter(())
        analyses = self._player.analyse_live(board, interval, self.interrupted)
        return map(partial(info_line, board), analyses)

    def _genmove_analyze(self, *arguments: str) -> str:
        named, reports = read_options(arguments).colour, []

        def choose(board: Board, budget: Budget | None) -> str:
            assert isinstance(self._player, Analyst)
            move, analysis = self._player.choose_explained(board, budget)
            reports.append(info_line(board, analysis, self._spoken(move)))
            return move

        move = self._genmove(self._colour(named) if named else self._board.turn, choose)
        return "\n".join(["", *reports, f"play {self._spoken(move)}"])
