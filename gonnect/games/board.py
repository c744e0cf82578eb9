"""One game, with named moves, swap and undo."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import batch, contract
from gonnect.games.contract import BLACK, COLOUR_NAMES, EMPTY, ONGOING, WHITE
from gonnect.games.drawing import layout, svg
from gonnect.games.registry import DEFAULT_GAME, load_game
from gonnect.threads import Turns, takes_turns

SWAP = "swap"


def other_colour(colour: str) -> str:
    return "white" if colour == "black" else "black"


class Board:
    """A game in progress.

    Swap changes seats and leaves the stones alone: after it White is still to move, and is now
    the player who opened. `turn` and `winner` are colours, so read them with `swapped`.
    """

    def __init__(
        self, size: int | None = None, game: str = DEFAULT_GAME, swap: bool = True
    ) -> None:
        self.game = load_game(game, size)
        self.swap = swap
        """Whether the swap rule is in force."""
        self.swapped = False
        self._setup = np.zeros(self.game.point_count, np.int8)
        self._first_turn = BLACK
        self._played: list[int] = []
        self._state = self.game.new_state()
        self._turns = Turns()

    @classmethod
    def from_stones(
        cls,
        size: int | None = None,
        black: Iterable[str] = (),
        white: Iterable[str] = (),
        turn: str = "black",
        game: str = DEFAULT_GAME,
    ) -> Self:
        """A position set up by hand. It has no ko and offers no swap."""
        board = cls(size, game, swap=False)
        board._first_turn = _colour_number(turn)
        for colour, names in (BLACK, black), (WHITE, white):
            for name in names.split() if isinstance(names, str) else names:
                point = board.game.parse_point(name)
                if board._setup[point] not in (EMPTY, colour):
                    raise BadInput(f"{name} cannot hold both a black and a white stone")
                board._setup[point] = colour
        board._state = board.state()
        return board

    @property
    def size(self) -> int:
        return self.game.size

    @property
    def turn(self) -> str:
        return COLOUR_NAMES[contract.mover(self.game.rules, self._state)]

    @property
    def is_over(self) -> bool:
        return contract.result(self.game.rules, self._state) != ONGOING

    @property
    def winner(self) -> str | None:
        """The winning colour; None while the game goes on, and for a draw."""
        return COLOUR_NAMES.get(contract.result(self.game.rules, self._state))

    @property
    @takes_turns
    def ending(self) -> str | None:
        """How the game ended: one of `game.endings`, or None."""
        if not self.is_over:
            return None
        return self.game.endings[contract.ending(self.game.rules, self._state)]

    @property
    def can_swap(self) -> bool:
        return self.swap and len(self._played) == 1 and not self.swapped

    @property
    @takes_turns
    def moves(self) -> list[str]:
        """The moves so far, swap included."""
        names = [self.game.move_names[move] for move in self._played]
        return [*names[:1], SWAP, *names[1:]] if self.swapped else names

    @property
    def last_point(self) -> str | None:
        """The last move other than swap."""
        return self.game.move_names[self._played[-1]] if self._played else None

    @takes_turns
    def legal_moves(self) -> list[str]:
        """Column by column from A1, then swap when it is allowed."""
        moves = np.empty(self.game.move_count, np.int16)
        count = contract.legal(self.game.rules, self._state, moves)
        return self._sorted_names(moves[:count]) + [SWAP] * self.can_swap

    def stones(self, colour: str) -> list[str]:
        """The points that hold a stone of `colour`."""
        return self._sorted_names(np.flatnonzero(self._survey()[0] == _colour_number(colour)))

    def winning_chain(self) -> list[str]:
        """The stones that won the game, if stones did."""
        return self._sorted_names(np.flatnonzero(self._survey()[1]))

    @takes_turns
    def distinct_moves(self) -> list[tuple[str, ...]]:
        """The legal moves but swap, in sets that the position's symmetries turn into each other."""
        game = self.game
        states = np.array([self.state(symmetry) for symmetry in range(len(game.symmetries))])
        planes = batch.observations(game, states, game.plane_count("stones"))
        kept = game.symmetries[(planes == planes[0]).all(axis=(1, 2, 3))]
        moves = (game.parse_move(move) for move in self.legal_moves() if move != SWAP)
        orbits = {frozenset(kept[:, move].tolist()) for move in moves}
        return [tuple(game.move_names[m] for m in orbit) for orbit in sorted(map(sorted, orbits))]

    @takes_turns
    def play(self, move: str) -> None:
        """Make a move, or raise `IllegalMove` with the rule that it breaks."""
        if self.is_over:
            raise IllegalMove(f"{str(move)[:20]} is illegal: the game is over")
        if str(move).strip().lower() == SWAP:
            if not self.can_swap:
                rule = "it may only be the second move" if self.swap else "the swap rule is off"
                raise IllegalMove(f"swap is illegal: {rule}")
            self.swapped = True
            return
        if str(move).strip().lower() == "pass" and "pass" not in self.game.extra_moves:
            raise IllegalMove(f"pass is illegal: there is no passing in {self.game.name}")
        number = self.game.parse_move(move)
        if not batch.try_move(self.game.rules, self._state, number, self.game.move_count):
            rule = self.game.why_illegal(self._state, number)
            raise IllegalMove(f"{self.game.move_names[number]} is illegal: {rule}")
        self._played.append(number)

    @takes_turns
    def undo(self) -> str:
        """Take the last move back, and return it."""
        if not self._played:
            raise BadInput("there is no move to undo")
        if self.swapped and len(self._played) == 1:
            self.swapped = False
            return SWAP
        move = self._played.pop()
        self._state = self.state()
        return self.game.move_names[move]

    @takes_turns
    def copy(self) -> Self:
        board = object.__new__(type(self))
        vars(board).update(vars(self))
        board._played, board._state = self._played.copy(), self._state.copy()
        board._turns = Turns()
        return board

    def initial(self) -> Self:
        """A copy from before the first move."""
        board = self.copy()
        board._played, board.swapped = [], False
        board._state = board.state()
        return board

    @takes_turns
    def state(self, symmetry: int = 0, *, capped: bool = True) -> np.ndarray:
        """A fresh state for the game's kernels, as `game.symmetries[symmetry]` maps the board."""
        mapping = self.game.symmetries[symmetry]
        setup = np.empty_like(self._setup)
        setup[mapping[: len(setup)]] = self._setup
        state = self.game.new_state(setup, self._first_turn, capped=capped)
        batch.play_all(self.game.rules, state, np.array(self._played, np.int16), mapping)
        return state

    def moves_since(self, earlier: "Board") -> list[int] | None:
        """The numbered moves that lead here from `earlier`; None if it is another game."""
        count = len(earlier._played)
        same = (
            (self.game.name, self._first_turn) == (earlier.game.name, earlier._first_turn)
            and np.array_equal(self._setup, earlier._setup)
            and self._played[:count] == earlier._played
        )
        return self._played[count:] if same else None

    def __getitem__(self, point: str) -> str | None:
        return COLOUR_NAMES.get(self._survey()[0][self.game.parse_point(point)])

    def __str__(self) -> str:
        marks = {
            name: " " + ".XO"[colour]
            for name, colour in zip(self.game.move_names, self._survey()[0], strict=False)
        }
        return "\n".join(map("".join, layout.text_lines(self.game, 2, marks.__getitem__)))

    def __repr__(self) -> str:
        return f"<Board {self.game.name} {self.size}: {' '.join(self.moves) or 'no moves'}>"

    def _repr_svg_(self) -> str:
        stones = {p: colour for colour in COLOUR_NAMES.values() for p in self.stones(colour)}
        return svg.draw(self.game, stones, self.last_point, self.winning_chain())

    def __copy__(self) -> Self:
        return self.copy()

    @takes_turns
    def _survey(self) -> tuple[np.ndarray, np.ndarray]:
        stones, chain = np.zeros_like(self._setup), np.zeros(len(self._setup), bool)
        contract.survey(self.game.rules, self._state, stones, chain)
        return stones, chain

    def _sorted_names(self, moves: Iterable[int]) -> list[str]:
        names = (self.game.move_names[move] for move in moves)
        return sorted(names, key=lambda name: (name[0], len(name), name))


def _colour_number(name: str) -> int:
    for colour, known in COLOUR_NAMES.items():
        if str(name).lower() == known:
            return colour
    raise BadInput(f"a colour is 'black' or 'white', not {name!r}")
