"""A person's game against a player, typed a line at a time."""

import itertools
from pathlib import Path

from rich.console import Console

from gonnect.errors import BadInput
from gonnect.games import SWAP, Board, Game
from gonnect.games.board import other_colour
from gonnect.outputs import Kind, write_output
from gonnect.play.diagram import diagram, is_coloured
from gonnect.players import Analyst, Player, default_player, load_player
from gonnect.players.player import Forfeit, opens_under_swap, or_swap, whole_turn
from gonnect.records import Record, to_sgf

_COMMANDS = {
    "undo": "take your last move back",
    "hint": "ask what the bot would play",
    "resign": "give the game up",
    "save [FILE]": "write the game as SGF",
    "quit": "leave",
}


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
        self._seat = board.seat_of(colour)
        self._console = console or Console(highlight=False, markup=False, emoji=False)
        self._resigned: str | None = None
        self._saved: Path | None = None

    @property
    def colour(self) -> str:
        """The person's, which a swap or a pass may have changed."""
        return self._colour_on(self._board)

    def run(self) -> None:
        """Play until `quit` or the end of the input."""
        game = self._board.game
        letters = (
            "Black is X, White is O and grey is +" if game.has_grey else "Black is X and White is O"
        )
        stones = "" if is_coloured(self._console) else f" {letters}."
        self._say(f"You are {self.colour.title()} against {self._opponent.name}.{stones}")
        self._say(game.wording.goal)
        kind = "a point" if game.longest_turn == 1 else "a turn"
        self._say(
            f"Type {kind} such as {_example(game)}, or undo, hint, resign, save, quit or help."
        )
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
        return "black" if board.seat_of("black") == self._seat else "white"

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
                self._say(_help(self._board.game))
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
                self._move(("" if self._board.game.longest_turn == 1 else " ").join(words))

    def _move(self, move: str) -> None:
        if move.isalpha() and move not in (SWAP, "pass", *self._board.game.extra_moves):
            raise BadInput(f"{move[:20]!r} is neither a point nor a command; type help.")
        colour = self.colour
        self._board.play(move)
        if self.colour != colour:
            self._say(f"You {move}, and are now {self.colour.title()}.")
        self._advance()

    def _advance(self) -> None:
        """Let the opponent move while it is to, and show where that leaves the game."""
        while not self._is_over and self._board.turn != self.colour:
            self._reply()
        self._console.print(diagram(self._board, self._console), soft_wrap=True)
        if self._is_over:
            self._say(self._verdict())
        elif self._board.can_swap:
            opening = "stone" if self._board.game.longest_turn == 1 else "opening"
            self._say(f"You may type swap, to take over Black with this {opening}.")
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
        colour = self.colour
        self._board.play(move)
        deed = {SWAP: "swaps", "pass": "passes"}.get(move, f"plays {move}")
        change = "" if self.colour == colour else f", so you are now {self.colour.title()}"
        self._say(f"{name} {deed}{change}.")

    @property
    def _winner(self) -> str | None:
        return other_colour(self._resigned) if self._resigned else self._board.winner

    def _verdict(self) -> str:
        if self._winner is None:
            return "The game is a draw. You can undo, save or quit."
        whose = "You win" if self._winner == self.colour else "You lose"
        return (
            f"{self._winner.title()} wins{_how(self._board)} {whose}. You can undo, save or quit."
        )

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
            adviser = load_player(default_player(self._board.game.name, self._board.size))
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


def _example(game: Game) -> str:
    """A move to show how one is written."""
    if game.longest_turn == 1 and game.geometry.has_coordinates and "C3" in game.move_names:
        return "C3"

    def middle(board: Board) -> str:
        steps = board.legal_steps()
        return steps[len(steps) // 2]

    board = Board(game.size, game.name, swap=False)
    for _ in range(2):  # The first turn may be shorter than the others.
        board.play(whole_turn(board, middle(board), middle))
    return max(board.moves, key=len)


def _help(game: Game) -> str:
    """The commands, and then the rules."""
    if game.longest_turn > 1:
        moves = {"a turn": f"all its steps, such as {_example(game)}"}
    else:
        naming = ": its column, then its row" if game.geometry.has_coordinates else ""
        moves = {"a point": f"put a stone there{naming}, such as {_example(game)}"}
    if game.has_swap:
        moves[SWAP] = "take over Black, in place of the game's second move"
    if "pass" in game.extra_moves:
        moves["pass"] = "place no stone"
    commands = (f"  {name:<13}{text}" for name, text in (moves | _COMMANDS).items())
    return "\n".join([*commands, *(f"{name}: {text}" for name, text in game.wording.rules.items())])


def _how(board: Board) -> str:
    """What follows `Black wins`."""
    ending, chain = board.ending, board.winning_chain()
    if ending is None:
        return " by resignation."
    if ending == "no-move":
        return " as the other side has no legal move."
    if chain and all(board[point] == board.winner for point in chain):
        return f" by {ending}."
    return f". {board.game.wording.endings[ending]}"
