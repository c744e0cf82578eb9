"""One game, with named moves, swap and undo."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Self

import numpy as np

from gonnect.errors import BadInput, IllegalMove
from gonnect.games import batch, contract, turns
from gonnect.games.contract import (
    BLACK,
    COLOUR_NAMES,
    EMPTY,
    GREY,
    ONGOING,
    STONE_NAMES,
    WHITE,
    Game,
)
from gonnect.games.drawing import svg, text
from gonnect.games.drawing.scene import Scene
from gonnect.games.kit import GraphGame
from gonnect.games.registry import DEFAULT_GAME, is_ours, load_game
from gonnect.games.trial import broken
from gonnect.system.threads import Turns, takes_turns

SWAP = "swap"


def other_colour(colour: str) -> str:
    return "white" if colour == "black" else "black"


def sets_up_in_order(game: Game) -> bool:
    return isinstance(game, GraphGame) and game.sets_up_in_order


class Board:
    """A game in progress.

    Swap changes seats and leaves the stones alone: after it White is still to move, and is now
    the player who opened. `turn` and `winner` are colours, so read them with `swapped`.

    A *move* here is a whole turn. In some games it has several *steps*, as in "A3,C2".

    `game` is a name, a file or a `Game`. Without a `size`, the board is the game's standard one.
    """

    def __init__(
        self, size: int | None = None, game: str | Game = DEFAULT_GAME, swap: bool = True
    ) -> None:
        self.game = game if isinstance(game, Game) else load_game(game, size)
        self.swap = swap
        self.swapped = False
        """Whether the opener now plays White: by swap, or by the game's own rules."""
        self._setup = self.game.opening_stones
        self.setup_order: tuple[str, ...] = ()
        """The stones that were set up, in a game whose links or cells go to the first comer."""
        self._first_turn = BLACK
        self._played: list[int] = []
        self._turn_ends = [0]  # Indices into `_played`.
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
        grey: Iterable[str] = (),
        order: Iterable[str] = (),
    ) -> Self:
        """A position set up by hand, with these stones alone. It has no ko and offers no swap.

        Where it matters, those in `order` are placed first, and the rest in reading order.
        """
        board = cls(size, game, swap=False)
        board._first_turn = _number(turn, COLOUR_NAMES)
        board._setup = np.zeros_like(board._setup)
        for colour, names in (BLACK, black), (WHITE, white), (GREY, grey):
            for name in names.split() if isinstance(names, str) else names:
                point = board.game.parse_point(name)
                if colour == GREY and not board.game.has_grey:
                    raise BadInput(f"{board.game.name} has no grey stones")
                if (held := board._setup[point]) not in (EMPTY, colour):
                    both = f"{STONE_NAMES[held]} and a {STONE_NAMES[colour]}"
                    raise BadInput(f"{name} cannot hold both a {both} stone")
                board._setup[point] = colour
        if sets_up_in_order(board.game):
            names = board.game.move_names
            points = dict.fromkeys(
                [*map(board.game.parse_point, order), *np.flatnonzero(board._setup)]
            )
            board.setup_order = tuple(names[p] for p in points if board._setup[p])
        board._state = board.state()
        return board

    @property
    def size(self) -> int:
        """Of the board, as the game counts it."""
        return self.game.size

    @property
    def swap(self) -> bool:
        """Whether the swap rule is in force. It never is in a game that has none."""
        return self._swap

    @swap.setter
    def swap(self, is_wanted: bool) -> None:
        self._swap = is_wanted and self.game.has_swap

    @property
    def took_swap(self) -> bool:
        return self.swapped and self.game.has_swap

    @property
    def is_set_up(self) -> bool:
        """Whether it began otherwise than a game does."""
        is_usual = np.array_equal(self._setup, self.game.opening_stones)
        return not is_usual or self._first_turn != BLACK

    @property
    def turn(self) -> str:
        """The colour to move: "black" or "white"."""
        return COLOUR_NAMES[self._colour_of(contract.mover(self.game.rules, self._state))]

    def seat_of(self, colour: str) -> int:
        """0 if the player who opened now has this colour, and else 1."""
        return int((_number(colour, COLOUR_NAMES) == WHITE) != self.swapped)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return contract.result(self.game.rules, self._state) != ONGOING

    @property
    def winner(self) -> str | None:
        """The winning colour; None while the game goes on, and for a draw."""
        return COLOUR_NAMES.get(self._colour_of(contract.result(self.game.rules, self._state)))

    @property
    @takes_turns
    def ending(self) -> str | None:
        """How the game ended: one of `game.endings`, or None."""
        if not self.is_over:
            return None
        return self.game.endings[contract.ending(self.game.rules, self._state)]

    @property
    @takes_turns
    def is_dead(self) -> bool:
        """Whether it goes on, but is known to end in a draw however it is played."""
        return batch.is_dead(self.game.rules, self._state)

    @property
    def is_mid_turn(self) -> bool:
        """Whether `step` has begun a turn that is not finished."""
        return len(self._played) > self._turn_ends[-1]

    @property
    def can_swap(self) -> bool:
        """Whether "swap" is legal now."""
        return self.swap and self._turn_ends[1:] == [len(self._played)] and not self.swapped

    @property
    @takes_turns
    def moves(self) -> list[str]:
        """The finished turns so far, swap included."""
        names = [self._name(self._played[start:end]) for start, end in pairwise(self._turn_ends)]
        return [*names[:1], SWAP, *names[1:]] if self.took_swap else names

    @property
    @takes_turns
    def steps(self) -> list[str]:
        """Every step so far, swap included."""
        names = [self.game.move_names[move] for move in self._played]
        if self.took_swap:
            names.insert(self._turn_ends[1], SWAP)
        return names

    @property
    @takes_turns
    def last_steps(self) -> list[str]:
        """Those of the turn that is under way, or else of the last turn other than swap."""
        start = max((end for end in self._turn_ends[-2:] if end < len(self._played)), default=0)
        return [self.game.move_names[move] for move in self._played[start:]]

    @property
    def last_point(self) -> str | None:
        """The last step other than swap."""
        return self.game.move_names[self._played[-1]] if self._played else None

    @takes_turns
    def legal_moves(self) -> list[str]:
        """Whole turns, column by column from A1, then swap when it is allowed."""
        names = map(self._name, turns.legal_turns(self.game, self._state))
        return _in_order(names) + [SWAP] * self.can_swap

    @takes_turns
    def legal_steps(self) -> list[str]:
        """As `legal_moves`, for the next step alone."""
        return self._points(turns.legal_steps(self.game, self._state)) + [SWAP] * self.can_swap

    def stones(self, colour: str) -> list[str]:
        """The points that hold a stone of `colour`, which may be grey."""
        return self._points(np.flatnonzero(self._survey()[0] == _number(colour, STONE_NAMES)))

    def winning_chain(self) -> list[str]:
        """The stones that decided the game, if stones did. In some games they are the loser's."""
        return self._points(np.flatnonzero(self._survey()[1]))

    @takes_turns
    def links(self) -> list[tuple[str, str]]:
        """The pairs of stones that are linked, in a game where only links connect."""
        ends, names = np.empty(8 * self.game.point_count, np.int16), self.game.move_names
        count = contract.links(self.game.rules, self._state, ends)
        return [(names[one], names[two]) for one, two in ends[: 2 * count].reshape(-1, 2)]

    @takes_turns
    def score(self, colour: str) -> tuple[int, ...]:
        """So far: one number, or several that are compared in turn; none in a game without."""
        values, number = np.empty(self.game.point_count, np.int16), _number(colour, COLOUR_NAMES)
        count = contract.score(self.game.rules, self._state, number, values)
        return tuple(values[:count].tolist())

    @takes_turns
    def planes(self, features: str = "all") -> np.ndarray:
        """uint8 (planes, rows, columns), as the mover sees the position; 255 stands for 1."""
        return batch.observations(self.game, self._state[None], self.game.plane_count(features))[0]

    @takes_turns
    def distinct_moves(self) -> list[tuple[str, ...]]:
        """The legal moves but swap, in sets that the position's symmetries turn into each other."""
        return self._orbits(turns.legal_turns(self.game, self._state))

    @takes_turns
    def distinct_steps(self) -> list[tuple[str, ...]]:
        return self._orbits((step,) for step in turns.legal_steps(self.game, self._state))

    @takes_turns
    def play(self, move: str) -> None:
        """Make or finish a whole turn, or raise `IllegalMove` with the rule that it breaks."""
        if self.game.longest_turn == 1:
            return self.step(move)
        after, (first, *rest) = self.copy(), self.game.steps_in(str(move))
        after.step(first)
        for step in rest:
            if not after.is_mid_turn:
                raise IllegalMove(f"{move[:40]} is illegal: the turn is over before {step[:20]}")
            after.step(step)
        if after.is_mid_turn and turns.END in after.legal_steps():
            after.step(turns.END)
        if after.is_mid_turn:
            whole = turns.turn_name([first, *rest, after.legal_moves()[0]])
            raise IllegalMove(f"{move[:40]} is illegal: it is not a whole turn, as {whole} is")
        vars(self).update(vars(after), _turns=self._turns)

    @takes_turns
    def step(self, move: str) -> None:
        """Make one step of a turn, or raise `IllegalMove` with the rule that it breaks."""
        game, word = self.game, str(move).strip().lower()
        if self.is_over:
            raise IllegalMove(f"{str(move)[:20]} is illegal: the game is over")
        if word == SWAP:
            if not self.can_swap:
                rule = "it may only be the second move" if self.swap else "the swap rule is off"
                rule = rule if game.has_swap else f"{game.name} has no swap rule"
                raise IllegalMove(f"swap is illegal: {rule}")
            self.swapped = True
            return
        if word == "pass" and "pass" not in game.extra_moves:
            raise IllegalMove(f"pass is illegal: there is no passing in {game.name}")
        number = game.parse_move(move)
        if not batch.try_move(game.rules, self._state, number, game.move_count):
            rule = game.why_illegal(self._state, number)
            raise IllegalMove(f"{game.move_names[number]} is illegal: {rule}")
        self._played.append(number)
        if game.longest_turn == 1 or not contract.is_mid_turn(game.rules, self._state):
            self._turn_ends.append(len(self._played))
        self._read_seats()
        if not (is_ours(game.name) or self.is_over or turns.legal_steps(game, self._state)):
            raise broken(game, self.steps)

    @takes_turns
    def play_many(self, moves: list[int], colours: list[str | None]) -> list[str]:
        """Quickly make numbered turns of one step, until one is illegal or not of its colour.

        Returns the colour of each that was made.
        """
        game, numbers = self.game, {name: number for number, name in COLOUR_NAMES.items()}
        movers = np.array([numbers[colour] if colour else EMPTY for colour in colours], np.int8)
        steps, before = np.array(moves, np.int16), len(self._played)
        made = batch.try_moves(game.rules, self._state, steps, movers, game.move_count)
        self._played += moves[:made]
        self._turn_ends += range(before + 1, before + made + 1)
        self._read_seats()
        return [COLOUR_NAMES[colour] for colour in movers[:made].tolist()]

    @takes_turns
    def undo(self) -> str:
        """Take the last turn back, or the steps of one that is under way, and return it."""
        if not self._played:
            raise BadInput("there is no move to undo")
        if self.took_swap and self._turn_ends[1] == len(self._played):
            self.swapped = False
            return SWAP
        if not self.is_mid_turn:
            self._turn_ends.pop()
        name = self._name(self._played[self._turn_ends[-1] :])
        del self._played[self._turn_ends[-1] :]
        self._state = self.state()
        self._read_seats()
        return name

    @takes_turns
    def copy(self) -> Self:
        """A board that can be played on apart from this one."""
        board = object.__new__(type(self))
        vars(board).update(vars(self))
        board._played, board._turn_ends = self._played.copy(), self._turn_ends.copy()
        board._state, board._turns = self._state.copy(), Turns()
        return board

    def initial(self) -> Self:
        """A copy from before the first move."""
        board = self.copy()
        board._played, board._turn_ends, board.swapped = [], [0], False
        board._state = board.state()
        return board

    @takes_turns
    def state(self, symmetry: int = 0, *, capped: bool = True) -> np.ndarray:
        """A fresh state for the game's kernels, as `game.symmetries[symmetry]` maps the board."""
        mapping = self.game.symmetries[symmetry]
        setup = np.empty_like(self._setup)
        setup[mapping[: len(setup)]] = self.game.colour_symmetries[symmetry, self._setup]
        state = self.game.new_state(setup, self._first_turn, capped=capped)
        if self.setup_order:  # The stones can stand together, and are placed again one by one.
            state[:], cap = self.game.blank_state, self.game.move_cap if capped else contract.NO_CAP
            for point in map(self.game.parse_point, self.setup_order):
                stone = setup * (np.arange(len(setup)) == mapping[point])
                contract.start(self.game.rules, state, self.size, stone, self._first_turn, cap)
        batch.play_all(self.game.rules, state, np.array(self._played, np.int16), mapping)
        return state

    def moves_since(self, earlier: "Board") -> list[int] | None:
        """The numbered steps that lead here from `earlier`; None if it is another game."""
        count = len(earlier._played)
        same = (
            (self.game.name, self._first_turn) == (earlier.game.name, earlier._first_turn)
            and np.array_equal(self._setup, earlier._setup)
            and self.setup_order == earlier.setup_order
            and self._played[:count] == earlier._played
        )
        return self._played[count:] if same else None

    def __getitem__(self, point: str) -> str | None:
        """What is on a point: "black", "white", "grey" or None."""
        return STONE_NAMES.get(self._survey()[0][self.game.parse_point(point)])

    def __str__(self) -> str:
        return text.plain(Scene.of(self.copy()))

    def __repr__(self) -> str:
        moves = self.moves + [f"{','.join(self.last_steps)},..."] * self.is_mid_turn
        return f"<Board {self.game.name} {self.size}: {' '.join(moves) or 'no moves'}>"

    def _repr_svg_(self) -> str:
        return svg.draw(Scene.of(self.copy()))

    def __copy__(self) -> Self:
        return self.copy()

    def _read_seats(self) -> None:
        if not self.game.has_swap:
            self.swapped = contract.is_reversed(self.game.rules, self._state)

    def _colour_of(self, seat: int) -> int:
        """What is no seat, such as a draw, stays as it is."""
        is_reversed = self.swapped and not self.game.has_swap and seat in COLOUR_NAMES
        return BLACK + WHITE - seat if is_reversed else seat

    @takes_turns
    def _survey(self) -> tuple[np.ndarray, np.ndarray]:
        stones, chain = np.zeros_like(self._setup), np.zeros(len(self._setup), bool)
        contract.survey(self.game.rules, self._state, stones, chain)
        return stones, chain

    def _orbits(self, choices: Iterable[turns.Turn]) -> list[tuple[str, ...]]:
        game, unordered = self.game, self.game.unordered(self._state)
        states = np.array([self.state(symmetry) for symmetry in range(len(game.symmetries))])
        planes = batch.observations(game, states, game.plane_count("stones"))
        kept = game.symmetries[(planes == planes[0]).all(axis=(1, 2, 3))].tolist()

        def image(turn: turns.Turn, mapping: list[int]) -> turns.Turn:
            free = iter(sorted(mapping[step] for step in turn if unordered[step]))
            return tuple(next(free) if unordered[step] else mapping[step] for step in turn)

        orbits = {frozenset(image(turn, mapping) for mapping in kept) for turn in choices}
        return [tuple(map(self._name, orbit)) for orbit in sorted(map(sorted, orbits))]

    def _name(self, turn: Iterable[int]) -> str:
        return turns.turn_name(map(self.game.move_names.__getitem__, turn))

    def _points(self, moves: Iterable[int]) -> list[str]:
        return _in_order(self.game.move_names[move] for move in moves)


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name[0], len(name), name))


def _number(colour: str, names: dict[int, str]) -> int:
    for number, known in names.items():
        if str(colour).lower() == known:
            return number
    raise BadInput(f"a colour is 'black' or 'white', not {colour!r}")
