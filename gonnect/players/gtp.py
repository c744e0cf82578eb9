"""The player `gtp:COMMAND`: an outside engine."""

from typing import Self

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board, Game
from gonnect.games.board import other_colour
from gonnect.players.gtp_process import Answer, GtpProcess
from gonnect.players.player import Budget, Forfeit, Player, Resignation, snapshot, whole_turn
from gonnect.randomness import Seed
from gonnect.system.threads import takes_turns

DEFAULT_TIMEOUT = 30.0
# To MoHex, `swap-pieces` leaves the stone where it is, as our swap does.
SWAP_WORDS = (SWAP, "swap-pieces", "swap-sides")

_Move = tuple[str, str]
"""A colour, and its move."""


class GtpPlayer(Player):
    """It starts its engine when it needs it, and again after a hang or a death."""

    forks_apart = True
    batched = False
    is_pinned = False  # One command may start another engine, or other weights, tomorrow.

    def __init__(
        self, command: str, timeout: float = DEFAULT_TIMEOUT, first: str = "black"
    ) -> None:
        """`first` is the engine's name for the colour that opens."""
        super().__init__(f"gtp:{command}")
        self._command, self._timeout, self._first = command, timeout, first
        self._process: GtpProcess | None = None
        self._has_started = False
        self._told: tuple[Game, list[_Move]] | None = None
        """What would put a new engine where this one is."""
        self._is_exchanged = False
        """Whether the engine now calls our Black White."""

    @takes_turns
    def check(self, game: Game) -> None:
        """It must take the size, and a move for each side. Later faults are forfeits."""
        try:
            self._try_out(game)
        except Forfeit as fault:
            raise BadInput(
                f"{self.name} cannot play {game}: it {fault}; try the command by itself"
            ) from None
        finally:
            self.close()  # A match plays with forks, each with its own engine.

    @takes_turns
    def choose(self, board: Board, budget: Budget | None = None) -> str:
        """The engine keeps to its own budget. Raises `Forfeit` unless it gives a legal move."""
        board = snapshot(board)
        moves, (game, known) = _moves_to_reach(board), self._told or (None, [])
        self._told = None
        if game is not board.game or moves[: len(known)] != known:
            known = []
            self._demand(f"boardsize {board.size}")
            self._clear()
        for colour, move in moves[len(known) :]:
            self._tell(colour, move)
        move = _legal_move(board, self._ask(f"genmove {self._letter(board.turn)}"))
        self._is_exchanged &= move != SWAP
        self._told = board.game, [*moves, (board.turn, move)]
        return move

    def fork(self, seed: Seed = None) -> Self:
        other = super().fork(seed)
        other._process, other._told = None, None
        return other

    @takes_turns
    def close(self) -> None:
        self._stop(politely=True)

    def _stop(self, *, politely: bool) -> None:
        process, self._process, self._told = self._process, None, None
        if process:
            process.close(politely=politely)

    def _try_out(self, game: Game) -> None:
        if not (answer := self._ask(f"boardsize {game.size}")).ok:
            raise BadInput(f"{self.name} refuses size {game.size}: {answer.text[:80]!r}")
        self._clear()
        board = Board(game.size, game.name, swap=False)
        opener, corner = self._letter(board.turn), _turn_at(board, 0)
        if not (answer := self._ask(f"play {opener} {corner}")).ok:
            other = other_colour(self._first)
            if self._ask(f"play {other[0]} {corner}").ok:
                raise BadInput(
                    f"{self.name} calls the first player {other.title()}; "
                    f"write it as gtp,first={other}:COMMAND"
                )
            raise Forfeit(f"refused the first move, {corner}: {answer.text[:80]!r}")
        board.play(corner)
        if not board.is_over:
            self._tell(board.turn, _turn_at(board, -1))

    def _clear(self) -> None:
        self._demand("clear_board")
        self._is_exchanged = self._first == "white"

    def _tell(self, colour: str, move: str) -> None:
        """Swap leaves the stones alone, so an engine that does not know it can play on."""
        play = f"play {self._letter(colour)}"
        if move != SWAP:
            self._demand(f"{play} {move}")
        elif any(self._ask(f"{play} {word}").ok for word in SWAP_WORDS):
            self._is_exchanged = False  # Castro gives White's first stone to Black.

    def _letter(self, colour: str) -> str:
        return (other_colour(colour) if self._is_exchanged else colour)[0]

    def _demand(self, command: str) -> None:
        if not (answer := self._ask(command)).ok:
            raise Forfeit(f"refused {command!r}: {answer.text[:80]!r}")

    def _ask(self, command: str) -> Answer:
        self._process = self._process or self._start()
        try:
            return self._process.ask(command)
        except (Forfeit, KeyboardInterrupt):
            self._stop(politely=False)
            raise

    def _start(self) -> GtpProcess:
        try:
            process = GtpProcess(self._command, self._timeout)
        except BadInput as error:
            if self._has_started:
                raise Forfeit(f"is gone: {error}") from None
            raise
        self._has_started = True
        return process


def allows_any_order(game: Game) -> bool:
    """Whether moves out of turn can set a position up. A game without swap opens its own way."""
    return game.has_swap and game.longest_turn == 1 and not game.has_grey


def _turn_at(board: Board, index: int) -> str:
    """The turn in which each step is that of the legal ones."""

    def step(position: Board) -> str:
        return position.legal_steps()[index]

    return whole_turn(board, step(board), step)


def _setting_up(start: Board) -> list[_Move]:
    """The stones that it has beyond those with which a game begins."""
    if not start.is_set_up:
        return []
    own, usual = (
        [(colour, point) for colour in ("black", "white") for point in board.stones(colour)]
        for board in (start, Board(start.size, start.game.name))
    )
    if not allows_any_order(start.game) or not set(usual) <= set(own):
        raise Forfeit("cannot be given this position, since no moves set it up")
    return [stone for stone in own if stone not in usual]


def _moves_to_reach(board: Board) -> list[_Move]:
    replay = board.initial()
    moves = _setting_up(replay)
    for move in board.moves:
        moves.append((replay.turn, move))
        replay.play(move)
    return moves


def _legal_move(board: Board, answer: Answer) -> str:
    if not answer.ok:
        raise Forfeit(f"could not move: {answer.text[:80]!r}")
    if answer.text.lower() == "resign":
        raise Resignation("resigned")
    after = board.copy()
    try:
        after.play(SWAP if answer.text.lower() in SWAP_WORDS else answer.text)
    except IllegalMove as reason:
        raise Forfeit(f"played illegally: {reason}") from None
    return after.moves[-1]
