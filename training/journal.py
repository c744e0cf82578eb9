"""Self-play's compiled phase: finished searches become moves, and finished games leave."""

from typing import NamedTuple

import numpy as np

from gonnect.compiled import allocating_kernel, kernel, wide
from gonnect.games import Game, contract
from gonnect.games.contract import ONGOING, Rules, copy_state
from gonnect.randomness import below, uniform, weighted
from gonnect.search import Forest, Policy
from gonnect.search.outcome import conclude
from gonnect.search.puct import is_finished
from gonnect.search.tree import ROOT, UNPROVEN, plant
from gonnect.training.games import Games, encode_policy, no_games


class Plan(NamedTuple):
    """How self-play spends its visits and varies its games."""

    visits: int
    fast_visits: int
    fast_share: float
    settled_share: float
    temperature: float
    late_temperature: float
    cooling_moves: int
    """The moves in which the temperature falls halfway to `late_temperature`."""
    random_start_share: float
    random_start_moves: int
    drill_share: float


class Journal(NamedTuple):
    """The games in progress. The columns are those of `Games`, with a row for each game."""

    opening: np.ndarray  # int16 (state,)
    states: np.ndarray  # int16 (games, state)
    lengths: np.ndarray  # int32 (games,)
    moves: np.ndarray  # int16 (games, cap)
    values: np.ndarray  # float32 (games, cap)
    has_policy: np.ndarray  # bool (games, cap)
    positions: np.ndarray  # int32 (games,)
    policies: np.ndarray  # uint8 (games, cap, move_count); the first `positions` are in use
    drills: np.ndarray  # int16 (games, points): the moves of each row's next drill
    drill_lengths: np.ndarray  # int32 (games,): zero where it has none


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


def new_journal(game: Game, states: np.ndarray) -> Journal:
    count = len(states)
    return Journal(
        opening=game.new_state(),
        states=states,
        lengths=np.zeros(count, np.int32),
        moves=np.zeros((count, game.move_cap), np.int16),
        values=np.zeros((count, game.move_cap), np.float32),
        has_policy=np.zeros((count, game.move_cap), bool),
        positions=np.zeros(count, np.int32),
        policies=np.zeros((count, game.move_cap, game.move_count), np.uint8),
        drills=np.zeros((count, game.point_count), np.int16),
        drill_lengths=np.zeros(count, np.int32),
    )


def new_outbox(game: Game, room: int) -> Outbox:
    """With room for so many moves."""
    return Outbox(no_games(game, room), np.zeros(3, np.int64))


@allocating_kernel
def advance(
    rules: Rules,
    forest: Forest,
    policy: Policy,
    plan: Plan,
    journal: Journal,
    outbox: Outbox,
    rng: np.ndarray,
) -> bool:
    """Move in each game whose search is finished. False if the outbox must be emptied first."""
    _, cap, move_count = journal.policies.shape
    weights, scratch = np.empty(move_count, np.float32), np.empty(move_count, np.int16)
    for game in range(len(journal.states)):
        if not is_finished(forest, game, policy):
            continue
        if outbox.used[MOVES] + cap > len(outbox.games.moves):
            return False
        if forest.trees[game].budget > 0:
            _make_move(rules, forest, policy, plan, journal, game, weights, rng)
        if contract.result(rules, journal.states[game]) != ONGOING:
            write_out(rules, journal, game, outbox)
            _start_next(rules, plan, journal, game, scratch, rng)
        full_share = (1 - plan.fast_share) * (1 - plan.settled_share * _certainty(journal, game))
        is_fast = uniform(rng) < 1 - full_share
        plant(forest, game, plan.fast_visits if is_fast else plan.visits, not is_fast)
    return True


@kernel
def _start_next(
    rules: Rules, plan: Plan, journal: Journal, game: int, scratch: np.ndarray, rng: np.ndarray
) -> None:
    if journal.drill_lengths[game] > 0 and uniform(rng) < plan.drill_share:
        _clear(journal, game)
        for ply in range(journal.drill_lengths[game]):
            _record(rules, journal, game, wide(journal.drills[game, ply]), 0.0, False)
        journal.drill_lengths[game] = 0
    else:
        is_random = uniform(rng) < plan.random_start_share
        # Short openings come most often, since swap is judged after one move.
        moves = 1 + int(uniform(rng) ** 2 * plan.random_start_moves) if is_random else 0
        restart(rules, journal, game, moves, scratch, rng)


@kernel
def _clear(journal: Journal, game: int) -> None:
    copy_state(journal.opening, journal.states[game])
    journal.lengths[game] = journal.positions[game] = 0


@kernel
def _certainty(journal: Journal, game: int) -> float:
    """From 0 to 1, how sure both of the last two searches were of the result."""
    values, ply = journal.values[game], journal.lengths[game]
    return min(abs(values[ply - 1]), abs(values[ply - 2])) ** 4 if ply > 1 else 0.0


@kernel
def _make_move(
    rules: Rules,
    forest: Forest,
    policy: Policy,
    plan: Plan,
    journal: Journal,
    game: int,
    weights: np.ndarray,
    rng: np.ndarray,
) -> None:
    root, explores = forest.nodes[game, ROOT], forest.trees[game].explores
    move, value = conclude(forest, game, policy, weights)
    has_policy = explores and root.edges > 1
    if has_policy:
        encode_policy(weights, journal.policies[game, journal.positions[game]])
        journal.positions[game] += 1
    warmth = 0.5 ** (journal.lengths[game] / plan.cooling_moves)
    temperature = warmth * plan.temperature + (1 - warmth) * plan.late_temperature
    is_drawn_already = explores and policy.candidates > 0
    if temperature > 0 and root.proof == UNPROVEN and not is_drawn_already:
        top = max(weights)
        for other in range(len(weights)):
            if weights[other] > 0:
                weights[other] = (weights[other] / top) ** (1 / temperature)
        move = weighted(rng, weights)
    _record(rules, journal, game, move, value, has_policy)


@kernel
def _record(
    rules: Rules, journal: Journal, game: int, move: int, value: float, has_policy: bool
) -> None:
    ply = journal.lengths[game]
    journal.moves[game, ply], journal.values[game, ply] = move, value
    journal.has_policy[game, ply] = has_policy
    journal.lengths[game] += 1
    contract.play(rules, journal.states[game], move)


@kernel
def restart(
    rules: Rules, journal: Journal, game: int, moves: int, scratch: np.ndarray, rng: np.ndarray
) -> None:
    """Begin a game with so many random moves, or with fewer if they would end it."""
    state = journal.states[game]
    while True:
        _clear(journal, game)
        while journal.lengths[game] < moves and contract.result(rules, state) == ONGOING:
            move = scratch[below(rng, contract.legal(rules, state, scratch))]
            _record(rules, journal, game, wide(move), 0.0, False)
        if contract.result(rules, state) == ONGOING:
            return
        moves = journal.lengths[game] - 1


@kernel
def write_out(rules: Rules, journal: Journal, game: int, outbox: Outbox) -> None:
    out, used, state = outbox.games, outbox.used, journal.states[game]
    out.lengths[used[GAMES]] = journal.lengths[game]
    out.results[used[GAMES]] = contract.result(rules, state)
    out.endings[used[GAMES]] = contract.ending(rules, state)
    used[GAMES] += 1
    for ply in range(journal.lengths[game]):
        out.moves[used[MOVES]] = journal.moves[game, ply]
        out.values[used[MOVES]] = journal.values[game, ply]
        out.has_policy[used[MOVES]] = journal.has_policy[game, ply]
        used[MOVES] += 1
    for position in range(journal.positions[game]):
        for move in range(out.policies.shape[1]):
            out.policies[used[POSITIONS], move] = journal.policies[game, position, move]
        used[POSITIONS] += 1


@kernel
def read_in(rules: Rules, journal: Journal, games: Games, first: int) -> None:
    """Take up unfinished games, from number `first` on, as far as there are rows for them."""
    at = position = 0
    for number in range(min(len(games.lengths), first + len(journal.states))):
        game = number - first
        if game >= 0:
            _clear(journal, game)
        for _ in range(games.lengths[number]):
            has_policy = games.has_policy[at]
            if game >= 0:
                _record(rules, journal, game, games.moves[at], games.values[at], has_policy)
                for move in range(games.policies.shape[1] if has_policy else 0):
                    code = games.policies[position, move]
                    journal.policies[game, journal.positions[game], move] = code
                journal.positions[game] += has_policy
            at += 1
            position += has_policy
