"""The player `gtp:COMMAND`: an outside engine."""

from contextlib import suppress
from typing import Self

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import SWAP, Board, Game
from gonnect.players.gtp_process import Answer, GtpProcess
from gonnect.players.player import Budget, Forfeit, Player, Resignation, require_ongoing
from gonnect.randomness import Seed
from gonnect.threads import takes_turns

DEFAULT_TIMEOUT = 30.0


class GtpPlayer(Player):
    """It starts its engine when it needs it, and again after a hang or a death."""

    batched = False

    def __init__(self, command: str, timeout: float = DEFAULT_TIMEOUT) -> None:
        super().__init__(f"gtp:{command}")
        self._command, self._timeout = command, timeout
        self._process: GtpProcess | None = None
        self._told: list[str] = []
        """Commands that would put a new engine where this one is."""

    def check(self, game: Game) -> None:
        """An engine that starts and then fails is not bad input: it forfeits when it plays."""
        try:
            with suppress(Forfeit):
                answer = self._ask(f"boardsize {game.size}")
                if not answer.ok:
                    raise BadInput(f"{self.name} refuses size {game.size}: {answer.text[:80]!r}")
        finally:
            self.close()  # A match plays with forks, each with its own engine.

    @takes_turns
    def choose(self, board: Board, budget: Budget | None = None) -> str:
        """The engine keeps to its own budget. Raises `Forfeit` unless it gives a legal move."""
        require_ongoing(board)
        commands, told = _commands_to_reach(board), self._told
        self._told = []
        for command in commands[len(told) :] if commands[: len(told)] == told else commands:
            # Swap leaves the stones alone, so an engine that does not know it can play on.
            if not (answer := self._ask(command)).ok and not command.endswith(SWAP):
                raise Forfeit(f"refused {command!r}: {answer.text[:80]!r}")
        move = _legal_move(board, self._ask(f"genmove {board.turn[0]}"))
        self._told = [*commands, _play(board.turn, move)]
        return move

    def fork(self, seed: Seed = None) -> Self:
        other = super().fork(seed)
        other._process, other._told = None, []
        return other

    @takes_turns
    def close(self) -> None:
        self._stop(politely=True)

    def _stop(self, *, politely: bool) -> None:
        process, self._process, self._told = self._process, None, []
        if process:
            process.close(politely=politely)

    def _ask(self, command: str) -> Answer:
        self._process = self._process or GtpProcess(self._command, self._timeout)
        try:
            return self._process.ask(command)
        except (Forfeit, KeyboardInterrupt):
            self._stop(politely=False)
            raise


def _play(colour: str, move: str) -> str:
    return f"play {colour[0]} {move}"


def _commands_to_reach(board: Board) -> list[str]:
    replay = board.initial()
    commands = [f"boardsize {board.size}", "clear_board"]
    commands += [_play(colour, p) for colour in ("black", "white") for p in replay.stones(colour)]
    for move in board.moves:
        commands.append(_play(replay.turn, move))
        replay.play(move)
    return commands


def _legal_move(board: Board, answer: Answer) -> str:
    if not answer.ok:
        raise Forfeit(f"could not move: {answer.text[:80]!r}")
    if answer.text.lower() == "resign":
        raise Resignation("resigned")
    after = board.copy()
    try:
        after.play(SWAP if answer.text.lower() == "swap-sides" else answer.text)
    except IllegalMove as reason:
        raise Forfeit(f"played illegally: {reason}") from None
    return after.moves[-1]
