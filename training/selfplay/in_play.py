"""Self-play's compiled phase: finished searches become moves, and finished games leave."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games import Game, contract
from gonnect.games.batch import is_dead
from gonnect.games.contract import ONGOING, Rules, copy_state
from gonnect.randomness import below, uniform, weighted
from gonnect.search import Forest
from gonnect.search.outcome import conclude
from gonnect.search.puct import is_finished
from gonnect.search.settings import Pace, SearchSettings
from gonnect.search.tree import is_planted, plant

from ..replay.games import Games, encode_policy, no_games


class Book(NamedTuple):
    """Given openings, end to end."""

    moves: np.ndarray  # int16 (moves,)
    starts: np.ndarray  # int64 (openings + 1,)


def new_book(openings: Sequence[np.ndarray]) -> Book:
    moves = np.concatenate([np.zeros(0, np.int16), *openings])
    return Book(moves, np.cumsum([0, *map(len, openings)], dtype=np.int64))


class Habits(NamedTuple):
    """How self-play spends its visits and varies its games."""

    pace: Pace
    cooling_moves: int
    """The moves in which the temperature falls halfway to `late_temperature`."""
    random_start_share: float
    random_start_moves: int
    book: Book
    """If it has any openings, every game begins with one."""
    goes_on: bool
    """Whether a game that ends is followed by another."""


class GamesInPlay(NamedTuple):
    """The games in progress. The columns are those of `Games`, with a row for each game."""

    opening: np.ndarray  # int16 (state,)
    states: np.ndarray  # int16 (games, state)
    lengths: np.ndarray  # int32 (games,)
    moves: np.ndarray  # int16 (games, cap)
    values: np.ndarray  # float32 (games, cap)
    has_policy: np.ndarray  # bool (games, cap)
    positions: np.ndarray  # int32 (games,)
    policies: np.ndarray  # uint8 (games, cap, move_count); the first `positions` are in use
    is_retired: np.ndarray  # bool (games,): the row's last game has ended


GAMES, MOVES, POSITIONS = range(3)


class Outbox(NamedTuple):
    games: Games  # with room to spare
    used: np.ndarray  # int64 (3,): by GAMES, MOVES and POSITIONS

    def take(self) -> Games:
        games, moves, positions = self.used
        counts = [games] * 3 + [moves] * 3 + [positions]
        self.used[:] = 0
        columns = (column[:n].copy() for column, n in zip(self.games[1:], counts, strict=True))
        return Games(self.games.size, *columns)


def new_games(game: Game, states: np.ndarray) -> GamesInPlay:
    count = len(states)
    return GamesInPlay(
        opening=game.new_state(),
        states=states,
        lengths=np.zeros(count, np.int32),
        moves=np.zeros((count, game.move_cap), np.int16),
        values=np.zeros((count, game.move_cap), np.float32),
        has_policy=np.zeros((count, game.move_cap), bool),
        positions=np.zeros(count, np.int32),
        policies=np.zeros((count, game.move_cap, game.move_count), np.uint8),
        is_retired=np.zeros(count, bool),
    )


def new_outbox(game: Game, room: int) -> Outbox:
    """With room for so many moves."""
    return Outbox(no_games(game, room), np.zeros(3, np.int64))


@allocating_kernel
def advance(
    rules: Rules,
    forest: Forest,
    settings: SearchSettings,
    habits: Habits,
    playing: GamesInPlay,
    outbox: Outbox,
    rng: np.ndarray,
) -> bool:
    """Move in each game whose search is finished. False if the outbox must be emptied first."""
    pace, (_, cap, move_count) = habits.pace, playing.policies.shape
    weights, scratch = np.empty(move_count, np.float32), np.empty(move_count, np.int16)
    for game in range(len(playing.states)):
        if playing.is_retired[game] or not is_finished(forest, game, settings):
            continue
        if outbox.used[MOVES] + cap > len(outbox.games.moves):
            return False
        if is_planted(forest, game):
            _make_move(rules, forest, settings, habits, playing, game, weights, rng)
        while is_dead(rules, playing.states[game]):  # Any moves will do to reach the draw.
            move = scratch[below(rng, contract.legal(rules, playing.states[game], scratch))]
            _record(rules, playing, game, wide(move), 0.0, False)
        if contract.result(rules, playing.states[game]) != ONGOING:
            write_out(rules, playing, game, outbox)
            if not habits.goes_on:
                playing.is_retired[game] = True
                plant(forest, game, 0, False)
                continue
            start_next(rules, habits, playing, game, scratch, rng)
        full_share = (1 - pace.fast_share) * (1 - pace.settled_share * _certainty(playing, game))
        is_fast = uniform(rng) < 1 - full_share
        plant(forest, game, pace.fast_visits if is_fast else pace.visits, not is_fast)
    return True


@kernel
def _certainty(playing: GamesInPlay, game: int) -> float:
    """From 0 to 1. It takes two searches running, so that one blunder's value settles nothing."""
    ply, values = playing.lengths[game], playing.values[game]
    return min(abs(values[ply - 1]), abs(values[ply - 2])) ** 4 if ply >= 2 else 0.0


@kernel
def start_next(
    rules: Rules,
    habits: Habits,
    playing: GamesInPlay,
    game: int,
    scratch: np.ndarray,
    rng: np.ndarray,
) -> None:
    book = habits.book
    if len(book.moves):
        _clear(playing, game)
        opening = below(rng, len(book.starts) - 1)
        for at in range(book.starts[opening], book.starts[opening + 1]):
            _record(rules, playing, game, wide(book.moves[at]), 0.0, False)
    else:
        is_random = uniform(rng) < habits.random_start_share
        # Short openings come most often, since swap is judged after one move.
        moves = 1 + int(uniform(rng) ** 2 * habits.random_start_moves) if is_random else 0
        restart(rules, playing, game, moves, scratch, rng)


@kernel
def _clear(playing: GamesInPlay, game: int) -> None:
    copy_state(playing.opening, playing.states[game])
    playing.lengths[game] = playing.positions[game] = 0


@kernel
def _make_move(
    rules: Rules,
    forest: Forest,
    settings: SearchSettings,
    habits: Habits,
    playing: GamesInPlay,
    game: int,
    weights: np.ndarray,
    rng: np.ndarray,
) -> None:
    result, pace = conclude(forest, game, settings, weights), habits.pace
    # Even a forced step within a turn is learned: searches ask its value, and no position is alike.
    is_mid_turn = contract.is_mid_turn(rules, playing.states[game])
    move, is_target = result.move, result.is_target or (is_mid_turn and forest.trees[game].explores)
    if is_target:
        encode_policy(weights, playing.policies[game, playing.positions[game]])
        playing.positions[game] += 1
    warmth = 0.5 ** (playing.lengths[game] / habits.cooling_moves)
    temperature = warmth * pace.temperature + (1 - warmth) * pace.late_temperature
    if temperature > 0 and not (result.proof or result.is_sampled):
        top = max(weights)
        for other in range(len(weights)):
            if weights[other] > 0:
                weights[other] = (weights[other] / top) ** (1 / temperature)
        move = weighted(rng, weights)
    _record(rules, playing, game, move, result.value, is_target)


@kernel
def _record(
    rules: Rules, playing: GamesInPlay, game: int, move: int, value: float, has_policy: bool
) -> None:
    ply = playing.lengths[game]
    playing.moves[game, ply], playing.values[game, ply] = move, value
    playing.has_policy[game, ply] = has_policy
    playing.lengths[game] += 1
    contract.play(rules, playing.states[game], move)


@kernel
def restart(
    rules: Rules, playing: GamesInPlay, game: int, moves: int, scratch: np.ndarray, rng: np.ndarray
) -> None:
    """Begin a game with so many random moves, or with fewer if they would end it."""
    state = playing.states[game]
    while True:
        _clear(playing, game)
        while playing.lengths[game] < moves and contract.result(rules, state) == ONGOING:
            move = scratch[below(rng, contract.legal(rules, state, scratch))]
            _record(rules, playing, game, wide(move), 0.0, False)
        if contract.result(rules, state) == ONGOING:
            return
        moves = playing.lengths[game] - 1


@kernel
def write_out(rules: Rules, playing: GamesInPlay, game: int, outbox: Outbox) -> None:
    out, used, state = outbox.games, outbox.used, playing.states[game]
    out.lengths[used[GAMES]] = playing.lengths[game]
    out.results[used[GAMES]] = contract.result(rules, state)
    out.endings[used[GAMES]] = contract.ending(rules, state)
    used[GAMES] += 1
    for ply in range(playing.lengths[game]):
        out.moves[used[MOVES]] = playing.moves[game, ply]
        out.values[used[MOVES]] = playing.values[game, ply]
        out.has_policy[used[MOVES]] = playing.has_policy[game, ply]
        used[MOVES] += 1
    for position in range(playing.positions[game]):
        for move in range(out.policies.shape[1]):
            out.policies[used[POSITIONS], move] = playing.policies[game, position, move]
        used[POSITIONS] += 1


@kernel
def read_in(rules: Rules, playing: GamesInPlay, games: Games, first: int) -> None:
    """Take up unfinished games, from number `first` on, as far as there are rows for them."""
    at = position = 0
    for number in range(min(len(games.lengths), first + len(playing.states))):
        game = number - first
        if game >= 0:
            _clear(playing, game)
        for _ in range(games.lengths[number]):
            has_policy = games.has_policy[at]
            if game >= 0:
                _record(rules, playing, game, games.moves[at], games.values[at], has_policy)
                for move in range(games.policies.shape[1] if has_policy else 0):
                    code = games.policies[position, move]
                    playing.policies[game, playing.positions[game], move] = code
                playing.positions[game] += has_policy
            at += 1
            position += has_policy
