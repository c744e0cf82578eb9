"""The openings on which pairs of games are played.

An opening that decides the game tells nothing. Between strong 7x7 bots, Black wins 71% to 74% of
the games from random openings, and 58% from even ones (two matches of 1,000 games). Between bots of
a few minutes' training neither kind is clearly better. scripts/benchmarks/sprt_games.py compares.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from gonnect.errors import BadInput
from gonnect.games import Board, Game, contract
from gonnect.games.turns import legal_steps
from gonnect.players import Analyst, Budget, Player
from gonnect.players.rollouts import RolloutPlayer
from gonnect.randomness import Seed

EVEN, RANDOM, OWN, GIVEN = "even", "random", "own", "given"
KINDS = {
    EVEN: "from even openings",
    RANDOM: "from random openings",
    OWN: "with their own openings, under swap",
    GIVEN: "from the given openings",
}
_CANDIDATES = 8  # For each even opening.
_MOST_AT_ONCE = 32

Openings = str | Sequence[Board]
"""`EVEN`, `RANDOM`, or given positions. An empty one stands for the default."""


def kind_of(openings: Openings, swap: bool) -> str:
    if not isinstance(openings, str) and openings:
        return GIVEN
    if openings and openings not in (EVEN, RANDOM):
        raise BadInput(f"openings are {EVEN} or {RANDOM} here, not {str(openings)[:40]!r}")
    if openings and swap:
        raise BadInput(
            f"under swap the players open for themselves, and not {KINDS[str(openings)]}"
        )
    return str(openings or (OWN if swap else EVEN))


def even_openings(game: Game, players: Sequence[Player], pairs: int, seed: Seed) -> Iterator[Board]:
    """Of boards after three random turns, those that the players together find the most even.

    Each has an equal say. Rollouts speak for one that does not evaluate positions.
    """
    random = np.random.default_rng(seed)
    stand_in = RolloutPlayer("rave", Budget(1))
    judges = [(p if isinstance(p, Analyst) else stand_in).fork(*random.spawn(1)) for p in players]
    starts, count = random_openings(game, *random.spawn(1)), min(pairs, _MOST_AT_ONCE)
    while True:
        boards = [_play_up_to(3, board, random) for board in islice(starts, _CANDIDATES * count)]
        leads = np.abs(np.sum([judge.glance(boards) for judge in judges], 0))
        yield from (boards[index] for index in np.sort(leads.argsort(kind="stable")[:count]))


def random_openings(game: Game, seed: Seed) -> Iterator[Board]:
    """Boards after two random turns, distinct up to symmetry while such openings last."""
    random = np.random.default_rng(seed)
    while True:
        for code in random.permutation(_first_two_steps(game)):
            board = Board(game.size, game.name, swap=False)
            mapping = game.symmetries[random.integers(len(game.symmetries))]
            for move in divmod(code, game.move_count):
                board.step(game.move_names[mapping[move]])
            yield _play_up_to(2, board, random)


def _play_up_to(turns: int, board: Board, random: np.random.Generator) -> Board:
    """At random. On a board so small that this ends the game, it stops a turn short."""
    while len(board.moves) < turns and not board.is_over:
        steps = board.legal_steps()
        steps = [step for step in steps if step != "pass"] or steps
        board.step(steps[random.integers(len(steps))])
    if board.is_over:
        board.undo()
    return board


@cache
def _first_two_steps(game: Game) -> np.ndarray:
    """One of each set of mirror images, as first * move_count + second."""
    opening, pairs = game.new_state(), []
    for first in _without_pass(game, opening):
        contract.play(game.rules, after := opening.copy(), first)
        pairs += [(first, second) for second in _without_pass(game, after)]
    firsts, seconds = game.symmetries.astype(int)[:, np.transpose(pairs)].swapaxes(0, 1)
    return np.unique((firsts * game.move_count + seconds).min(0))


def _without_pass(game: Game, state: np.ndarray) -> list[int]:
    steps = legal_steps(game, state)
    return [step for step in steps if game.move_names[step] != "pass"] or steps
