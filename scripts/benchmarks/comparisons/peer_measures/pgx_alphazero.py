"""AlphaZero for 7x7 Hex on pgx and mctx, after the recipe that pgx publishes (arXiv 2303.17503).

That is Gumbel search, a pre-activation ResNet with batch norm and fully connected heads, Adam, the
result as the value target, and one pass over each iteration's games. Its sizes are scaled down to
a CPU. Unlike the recipe, it opens some games at random, since matches open that way.
"""

import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from pgx.experimental import auto_reset
from pgx.hex import Hex

from gonnect import Board
from gonnect.players import Budget, Player
from peer_measures.pgx_mctx import gumbel_search

SIZE, PLANES = 7, 4
POINTS = SIZE * SIZE
MOVES_PER_ITERATION = 64
MATCH_BATCH = 64
Weights = dict[str, Any]


class Settings(NamedTuple):
    blocks: int
    channels: int
    simulations: int
    games: int
    batch: int
    rate: float


class SmallHex(Hex):
    """pgx builds its first state for 11x11 whatever the size. Swap, its last move, is left out."""

    def __init__(self) -> None:
        super().__init__(size=SIZE)

    def _init(self, key: Any) -> Any:
        state = super()._init(key)
        empty = state._x._replace(board=jnp.zeros(POINTS, jnp.int32))
        return state.replace(_x=empty, legal_action_mask=jnp.arange(POINTS + 1) < POINTS)

    def _step(self, state: Any, action: Any, key: Any) -> Any:
        after = super()._step(state, action, key)
        return after.replace(legal_action_mask=after.legal_action_mask.at[POINTS].set(False))


ENV = SmallHex()


def new_weights(settings: Settings, random: np.random.Generator) -> Weights:
    width = settings.channels
    shapes = {f"conv{n}": (3, 3, width, width) for n in range(2 * settings.blocks)} | {
        **{"stem": (3, 3, PLANES, width), "policy_conv": (width, 2), "value_conv": (width, 1)},
        **{"policy": (2 * POINTS, POINTS + 1), "hidden": (POINTS, width), "value": (width, 1)},
    }
    weights = {
        name: (random.standard_normal(s) / np.prod(s[:-1]) ** 0.5, np.zeros(s[-1]))
        for name, s in shapes.items()
    }
    widths = {f"norm{n}": width for n in range(2 * settings.blocks)}
    widths |= {"tower_norm": width, "policy_norm": 2, "value_norm": 1}
    weights |= {name: (np.ones(count), np.zeros(count)) for name, count in widths.items()}
    return jax.tree.map(jnp.float32, weights)


def forward(weights: Weights, moments: Weights | None, planes: Any) -> tuple[Any, Any, Weights]:
    """Logits, values, and the batch norms' moments: those given, or else the batch's own."""
    used = dict(moments or {})

    def activate(x: Any, name: str) -> Any:
        mean, variance = used.setdefault(name, (x.mean((0, 1, 2)), x.var((0, 1, 2))))
        scale, offset = weights[name]
        return jax.nn.relu((x - mean) * jax.lax.rsqrt(variance + 1e-5) * scale + offset)

    def convolve(x: Any, name: str) -> Any:
        kernel, bias = weights[name]
        layout = "NHWC", "HWIO", "NHWC"
        return jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", None, None, layout) + bias

    def linear(x: Any, name: str) -> Any:
        return x @ weights[name][0] + weights[name][1]

    x = convolve(planes.astype(jnp.float32), "stem")
    for n in range(0, sum(name.startswith("conv") for name in weights), 2):
        inner = convolve(activate(x, f"norm{n}"), f"conv{n}")
        x += convolve(activate(inner, f"norm{n + 1}"), f"conv{n + 1}")
    x = activate(x, "tower_norm")
    policy = activate(linear(x, "policy_conv"), "policy_norm").reshape(len(x), -1)
    value = activate(linear(x, "value_conv"), "value_norm").reshape(len(x), -1)
    value = jnp.tanh(linear(jax.nn.relu(linear(value, "hidden")), "value"))
    return linear(policy, "policy"), value[:, 0], used


@partial(jax.jit, static_argnames=("simulations", "noise"))
def search(network: Any, states: Any, key: Any, simulations: int, noise: float) -> Any:
    def evaluate(leaves: Any) -> tuple[Any, Any]:
        return forward(network[0], network[1], leaves.observation)[:2]

    return gumbel_search(ENV, evaluate, states, key, simulations, noise)


@partial(jax.jit, static_argnames="settings")
def self_play(network: Any, key: Any, settings: Settings) -> tuple[Any, ...]:
    """Planes, policies, results, and whether each result is known."""
    keys, games = jax.random.split(key, 3), settings.games
    opens_at_random = jax.random.bernoulli(keys[0], 0.5, (games,))

    def move(states: Any, key: Any) -> tuple[Any, Any]:
        searching, drawing, stepping = jax.random.split(key, 3)
        found = search(network, states, searching, settings.simulations, 1.0)
        drawn = jax.random.categorical(drawing, jnp.where(states.legal_action_mask, 0.0, -jnp.inf))
        moves = jnp.where(opens_at_random & (states._x.step_count < 2), drawn, found.action)
        step = jax.vmap(auto_reset(ENV.step, ENV.init))
        after = step(states, moves, jax.random.split(stepping, games))
        rewards = after.rewards[jnp.arange(games), states.current_player]
        return after, (states.observation, found.action_weights, rewards, after.terminated)

    def back_up(later: Any, outcome: Any) -> tuple[Any, Any]:
        value = jnp.where(outcome[1], outcome[0], -later)
        return value, value

    first = jax.vmap(ENV.init)(jax.random.split(keys[1], games))
    steps = jax.random.split(keys[2], MOVES_PER_ITERATION)
    planes, policies, *outcomes = jax.lax.scan(move, first, steps)[1]
    values = jax.lax.scan(back_up, jnp.zeros(games), outcomes, reverse=True)[1]
    return tuple(x.reshape(-1, *x.shape[2:]) for x in (planes, policies, values, values != 0))


@partial(jax.jit, static_argnames="rate")
def learn(network: Any, adam: Any, batch: Any, rate: float) -> tuple[Any, Any]:
    (weights, moments), (planes, policies, results, is_known) = network, batch

    def loss(weights: Weights) -> tuple[Any, Weights]:
        logits, values, seen = forward(weights, None, planes)
        policy = optax.softmax_cross_entropy(logits, policies)
        return (policy + optax.l2_loss(values, results) * is_known).mean(), seen

    gradients, seen = jax.grad(loss, has_aux=True)(weights)
    updates, adam = optax.adam(rate).update(gradients, adam)
    return (
        optax.apply_updates(weights, updates),
        optax.incremental_update(seen, moments, 0.1),
    ), adam


class Trainer:
    """Its clock starts once JAX has compiled everything."""

    def __init__(self, settings: Settings, seed: int = 1) -> None:
        self.settings, self.seconds, self.samples = settings, 0.0, 0
        self._random = np.random.default_rng(seed)
        weights = new_weights(settings, self._random)
        moments = forward(weights, None, self._random.random((64, SIZE, SIZE, PLANES)) < 0.3)[2]
        self.network, self._adam = (weights, moments), optax.adam(settings.rate).init(weights)
        self._iterate()

    def train_until(self, minutes: float) -> None:
        while self.seconds < 60 * minutes:
            started = time.perf_counter()
            self._iterate()
            self.seconds += time.perf_counter() - started

    def _iterate(self) -> None:
        key = jax.random.PRNGKey(self._random.integers(2**31))
        columns = jax.device_get(self_play(self.network, key, self.settings))
        for rows in self._random.permutation(len(columns[0])).reshape(-1, self.settings.batch):
            batch = [column[rows] for column in columns]
            self.network, self._adam = learn(self.network, self._adam, batch, self.settings.rate)
        jax.block_until_ready(self.network)
        self.samples += len(columns[0])

    def save(self, path: Path) -> None:
        np.savez(path, *jax.tree.leaves(self.network))


def load_network(path: Path, settings: Settings) -> Any:
    weights = new_weights(settings, np.random.default_rng(0))
    moments = {name: pair for name, pair in weights.items() if "norm" in name}
    with np.load(path) as stored:
        return jax.tree.unflatten(jax.tree.structure((weights, moments)), list(stored.values()))


class PeerPlayer(Player):
    """It searches without noise. As with our bots, the root counts as a visit."""

    def __init__(self, name: str, network: Any, visits: int) -> None:
        super().__init__(f"{name}@{visits}")
        self._network, self._visits = network, visits

    def choose(self, board: Board, budget: Budget | None = None) -> str:
        return self.choose_many([board])[0]

    def choose_many(self, boards: Iterable[Board]) -> list[str]:
        if not (boards := list(boards)):
            return []
        names = boards[0].game.move_names  # pgx numbers the cells as we do.
        played = np.full((POINTS, MATCH_BATCH), -1, np.int32)
        for column, board in enumerate(boards):
            played[: len(board.moves), column] = [names.index(move) for move in board.moves]
        states, key = _replayed(played), jax.random.PRNGKey(0)
        assert not states.terminated.any(), "pgx ends a game that we do not"
        moves = search(self._network, states, key, self._visits - 1, 0.0).action
        return [names[move] for move in moves[: len(boards)].tolist()]


@jax.jit
def _replayed(played: Any) -> Any:
    def step(state: Any, move: Any) -> tuple[Any, None]:
        return jax.lax.cond(move < 0, lambda: state, lambda: ENV.step(state, move)), None

    opening = ENV.init(jax.random.PRNGKey(0))
    return jax.vmap(lambda moves: jax.lax.scan(step, opening, moves)[0], 1)(played)
