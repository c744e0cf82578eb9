"""Self-play games as they travel and are stored: moves and compact targets, never planes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gonnect.compiled import allocating_kernel, inline_kernel
from gonnect.games import Game, contract
from gonnect.games.contract import CAPPED, ONGOING, Rules, copy_state, value_of

COLUMN_KINDS = np.int32, np.int8, np.int8, np.int16, np.float32, np.bool_, np.uint8


class Games(NamedTuple):
    """Games of one size, end to end. A *position* is a move that has a policy target."""

    size: int
    lengths: np.ndarray  # int32 (games,)
    results: np.ndarray  # int8 (games,)
    endings: np.ndarray  # int8 (games,)
    moves: np.ndarray  # int16 (moves,)
    values: np.ndarray  # float32 (moves,): what the search made of each, for its mover
    has_policy: np.ndarray  # bool (moves,)
    policies: np.ndarray  # uint8 (positions, move_count): see `encode_policy`

    @property
    def positions(self) -> int:
        return len(self.policies)


def joined(parts: Sequence[Games]) -> Games:
    columns = list(zip(*parts, strict=True))[1:]
    return Games(parts[0].size, *(np.concatenate(column) for column in columns))


def no_games(game: Game, room: int = 0) -> Games:
    """With zeroed room for so many games, moves and positions."""
    columns: list[np.ndarray] = [np.zeros(room, kind) for kind in COLUMN_KINDS[:-1]]
    columns.append(np.zeros((room, game.move_count), COLUMN_KINDS[-1]))
    return Games(game.size, *columns)


def unsearched(game: Game, moves: np.ndarray, result: int = ONGOING) -> Games:
    """One game, with neither values nor policies."""
    return no_games(game)._replace(
        lengths=np.array([len(moves)], np.int32),
        results=np.array([result], np.int8),
        endings=np.zeros(1, np.int8),
        moves=moves,
        values=np.zeros(len(moves), np.float32),
        has_policy=np.zeros(len(moves), bool),
    )


def each_game(games: Games) -> Iterator[Games]:
    """As copies, so that one which is kept does not keep the rest in memory."""
    move = position = 0
    for number, length in enumerate(games.lengths.tolist()):
        moves = slice(move, move := move + length)
        positions = slice(position, position := position + int(games.has_policy[moves].sum()))
        rows = [slice(number, number + 1)] * 3 + [moves] * 3 + [positions]
        yield Games(games.size, *(c[r].copy() for c, r in zip(games[1:], rows, strict=True)))


def split(games: Games, count: int) -> list[Games]:
    """Into so many parts, of nearly equal numbers of games."""
    by_game = np.arange(1, count) * len(games.lengths) // count
    by_move = np.append(0, games.lengths.cumsum())[by_game]
    by_position = np.append(0, games.has_policy.cumsum())[by_move]
    cuts = [by_game] * 3 + [by_move] * 3 + [by_position]
    columns = (np.split(column, at) for column, at in zip(games[1:], cuts, strict=True))
    return [Games(games.size, *part) for part in zip(*columns, strict=True)]


@inline_kernel
def encode_policy(weights: np.ndarray, codes: np.ndarray) -> None:
    """A byte a move: the square root of its weight, which keeps small weights, scaled to 255."""
    top = max(weights)
    for move in range(len(weights)):
        codes[move] = np.uint8(255 * np.sqrt(weights[move] / top) + 0.5)


@inline_kernel
def decode_policy(codes: np.ndarray, symmetry: np.ndarray, policy: np.ndarray) -> None:
    total = np.float32(0)
    for code in codes:
        total += np.float32(code) ** 2
    for move in range(len(codes)):
        policy[symmetry[move]] = np.float32(codes[move]) ** 2 / total


@allocating_kernel
def value_targets(
    rules: Rules, opening: np.ndarray, games: Games, decay: float, discount: float
) -> np.ndarray:
    """The λ-return of every move, for its mover, with λ = `decay`."""
    targets, movers = np.empty_like(games.values), np.empty(len(games.moves), np.int8)
    state, end = opening.copy(), 0
    for game in range(len(games.lengths)):
        start, end = end, end + games.lengths[game]
        copy_state(opening, state)
        for at in range(start, end):
            movers[at] = contract.mover(rules, state)
            contract.play(rules, state, games.moves[at])
        mover = movers[end - 1]
        is_capped = games.results[game] == CAPPED
        future = games.values[end - 1] if is_capped else value_of(games.results[game], mover)
        for at in range(end - 1, start - 1, -1):
            future = future if movers[at] == mover else -future
            targets[at] = (1 - decay) * games.values[at] + decay * future
            future, mover = discount * targets[at], movers[at]
    return targets
