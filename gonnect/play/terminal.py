"""A person's game against a player, typed a line at a time."""

import itertools
from pathlib import Path

from rich.console import Console

from gonnect.errors import BadInput
from gonnect.games import SWAP, Board
from gonnect.games.board import other_colour
from gonnect.outputs import Kind, write_output
from gonnect.play.diagram import diagram, is_coloured
from gonnect.players import Analyst, Player, default_player, load_player
from gonnect.players.player import Forfeit, opens_under_swap, or_swap
from gonnect.records import Record, to_sgf

HELP = """\
  a point      put a stone there: its column, then its row, such as C3
  swap         take over Black, in place of the game's second move
  undo         take your last move back
  hint         ask what the bot would play
  resign       give the game up
  save [FILE]  write the game as SGF
  quit         leave"""
_ENDINGS = {"connection": "by connection", "no-move": "as the other side has no legal move"}


class TerminalGame:
    def __init__(
        self,
        board: Board,
        opponent: Player,
        colour: str,
        console: Console | None = None,
        loaded: Record | None = None,
    ) -> None:
        """`loaded` is the record that the board comes from, whose tree a save keeps."""
        self._loaded = loaded
        self._board, self._opponent = board, opponent
        self._began_as_black = (colour == "black") != board.swapped
        self._console = console or Console(highlight=False, markup=False, emoji=False)
        self._resigned: str | None = None
        self._saved: Path | None = None

    @property
    def colour(self) -> str:
        """The person's, after any swap."""
        return self._colour_on(self._board)

    def run(self) -> None:
        """Play until `quit` or the end of the input."""
        stones = "" if is_coloured(self._console) else " Black is X and White is O."
        self._say(f"You are {self.colour.title()} against {self._opponent.name}.{stones}")
        self._say(self._board.game.wording.goal)
        self._say("Type a point such as C3, or undo, hint, resign, save, quit or help.")
        try:
            self._advance()
            while (line := self._read()).lower() not in ("quit", "exit", "q"):
                try:
                    self._obey(line)
                except BadInput as error:
                    self._say(str(error))
        finally:
            if self._board.moves:
                self._say(f"Moves: {' '.join(self._board.moves)}")

    @property
    def _is_over(self) -> bool:
        return self._board.is_over or self._resigned is not None

    def _colour_on(self, board: Board) -> str:
        return "black" if self._began_as_black != board.swapped else "white"

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def _read(self) -> str:
        try:
            line = input("> " if self._is_over else f"{self.colour.title()}> ")
        except EOFError:
            self._say("")
            return "quit"
        return line.strip("\ufeff").strip()

    def _obey(self, line: str) -> None:
        match line.lower().split():
            case []:
                pass
            case ["help" | "?"]:
                self._say("\n  ".join([HELP, *self._board.game.extra_moves]))
            case ["undo"]:
                self._undo()
            case ["save", *_]:
                self._save(line[len("save") :].strip().strip("\"'"))
            case _ if self._is_over:
                raise BadInput("The game is over. You can undo, save or quit.")
            case ["hint"]:
                self._hint()
            case ["resign"]:
                self._resigned = self.colour
                self._say(self._verdict())
            case words:
                self._move("".join(words))

    def _move(self, move: str) -> None:
        if move.isalpha() and move not in (SWAP, "pass", *self._board.game.extra_moves):
            raise BadInput(f"{move[:20]!r} is neither a point nor a command; type help.")
        self._board.play(move)
        if move == SWAP:
            self._say("You swap, and are now Black.")
        self._advance()

    def _advance(self) -> None:
        """Let the opponent move while it is to, and show where that leaves the game."""
        while not self._is_over and self._board.turn != self.colour:
            self._reply()
        self._console.print(diagram(self._board, self._console), soft_wrap=True)
        if self._is_over:
            self._say(self._verdict())
        elif self._board.can_swap:
            self._say("You may type swap, to take over Black with this stone.")
        elif opens_under_swap(self._board):
            self._say("Open modestly: your opponent may swap, and take your first stone over.")

    def _reply(self) -> None:
        name = self._opponent.name
        try:
            with self._console.status("Thinking", spinner="line"):
                move = self._opponent.choose(self._board)
        except Forfeit as reason:
            self._resigned = self._board.turn
            self._say(f"{name} {reason}.")
            return
        self._board.play(move)
        self._say(
            f"{name} swaps, so you are now White." if move == SWAP else f"{name} plays {move}."
        )

    @property
    def _winner(self) -> str | None:
        return other_colour(self._resigned) if self._resigned else self._board.winner

    def _verdict(self) -> str:
        if self._winner is None:
            return "The game is a draw. You can undo, save or quit."
        ending = self._board.ending
        how = _ENDINGS.get(ending, f"by {ending}") if ending else "by resignation"
        whose = "You win" if self._winner == self.colour else "You lose"
        return f"{self._winner.title()} wins {how}. {whose}. You can undo, save or quit."

    def _undo(self) -> None:
        if self._resigned != self.colour:
            self._board = self._before_own_move()
        self._resigned = None
        self._advance()

    def _before_own_move(self) -> Board:
        board = self._board.copy()
        while board.moves:
            board.undo()
            if board.turn == self._colour_on(board):
                return board
        raise BadInput("You have no move to undo.")

    def _hint(self) -> None:
        adviser = self._opponent
        if not isinstance(adviser, Analyst):
            adviser = load_player(default_player(self._board.game.name))
        assert isinstance(adviser, Analyst)
        if opens_under_swap(self._board):
            self._say(f"Hint: {adviser.choose(self._board)}, which leaves the chances most even.")
            return
        analysis = adviser.analyse(self._board)
        move = or_swap(self._board, analysis.move, analysis.value)
        value = -analysis.value if move == SWAP else analysis.value
        self._say(f"Hint: {move}, with winning chances of {(1 + value) / 2:.0%}.")

    def _save(self, name: str) -> None:
        this_game = Kind("this game", (".sgf",), lambda _: path == self._saved)
        try:
            path = self._save_path(name)
            write_output(path, this_game, to_sgf(self._record()).encode())
        except (OSError, ValueError) as error:
            raise BadInput(f"Not saved: {getattr(error, 'strerror', None) or error}") from None
        self._saved = path
        self._say(f"Saved {path}.")

    def _record(self) -> Record:
        record = self._loaded.continued(self._board) if self._loaded else Record(self._board)
        names = {self.colour: "Human", other_colour(self.colour): self._opponent.name}
        record.black, record.white = record.black or names["black"], record.white or names["white"]
        if self._resigned:
            record.result = f"{other_colour(self._resigned)[0].upper()}+R"
        return record

    def _save_path(self, name: str) -> Path:
        """Without a name, a new file, or the one that this game was last saved to."""
        if not name:
            numbered = (Path(f"{self._board.game.name}-{n}.sgf") for n in itertools.count(1))
            return self._saved or next(path for path in numbered if not path.exists())
        path = Path(name)
        return path if path.suffix or path.is_dir() else path.with_suffix(".sgf")
