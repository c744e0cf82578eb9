"""pgx under mctx's search, each compiled whole by JAX, which uses every core."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import pgx

GAMES = {"gonnect": "go_9x9", "hex": "hex"}
KEY = jax.random.PRNGKey(0)
BLOCKS, CHANNELS = 6, 64
Evaluate = Callable[[Any], tuple[Any, Any]]


def steps(game: str, seconds: float) -> float:
    env = pgx.make(GAMES[game])

    def rate(batch: int) -> float:
        return _rate(jax.jit(partial(_random_step, env)), _mid_game(env, batch), batch, seconds / 2)

    return max(rate(256), rate(1024))


def search(game: str, seconds: float) -> float:
    env = pgx.make(GAMES[game])
    peaked = 2 * jax.random.normal(KEY, (env.num_actions,))

    def evaluate(states: Any) -> tuple[Any, Any]:
        batch = len(states.terminated)
        return jnp.tile(peaked, (batch, 1)), jnp.zeros(batch)

    return max(_search_rate(env, evaluate, batch, 64, seconds / 2) for batch in (64, 256))


def selfplay(game: str, seconds: float) -> float:
    env = pgx.make(GAMES[game])
    tries = (jnp.float32, 64), (jnp.float32, 256), (jnp.bfloat16, 64)
    return max(
        _search_rate(env, _network(env, kind), batch, 16, seconds / 2) for kind, batch in tries
    )


def _rate(advance: Callable[[Any, Any], Any], states: Any, work: int, seconds: float) -> float:
    keys = list(jax.random.split(KEY, 256))
    jax.block_until_ready(advance(states, KEY))
    calls, started = 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        states = jax.block_until_ready(advance(states, keys[calls % len(keys)]))
        calls += 1
    return calls * work / (time.perf_counter() - started)


def _random_step(env: Any, states: Any, key: Any) -> Any:
    """A finished game is not restarted, which saves pgx some work."""
    moves = jax.random.categorical(key, jnp.where(states.legal_action_mask, 0.0, -jnp.inf))
    return jax.vmap(env.step)(states, moves)


def _mid_game(env: Any, batch: int) -> Any:
    states, step = (
        jax.vmap(env.init)(jax.random.split(KEY, batch)),
        jax.jit(partial(_random_step, env)),
    )
    for key in jax.random.split(KEY, 40):
        states = step(states, key)
    return states


def gumbel_search(
    env: Any, evaluate: Evaluate, states: Any, key: Any, simulations: int, noise: float = 1.0
) -> Any:
    """mctx's `PolicyOutput` for a batch of pgx's states."""

    def expand(_: Any, key: Any, moves: Any, states: Any) -> tuple[Any, Any]:
        movers, after = states.current_player, jax.vmap(env.step)(states, moves)
        logits, values = evaluate(after)
        return mctx.RecurrentFnOutput(
            reward=after.rewards[jnp.arange(len(moves)), movers],
            discount=jnp.where(after.terminated, 0.0, -1.0),
            prior_logits=jnp.where(after.legal_action_mask, logits, -1e9),
            value=jnp.where(after.terminated, 0.0, values),
        ), after

    logits, values = evaluate(states)
    root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=states)
    illegal = ~states.legal_action_mask
    return mctx.gumbel_muzero_policy(
        None, key, root, expand, simulations, invalid_actions=illegal, gumbel_scale=noise
    )


def _search_rate(
    env: Any, evaluate: Evaluate, batch: int, simulations: int, seconds: float
) -> float:
    def move(states: Any, key: Any) -> Any:
        found = gumbel_search(env, evaluate, states, key, simulations)
        return jax.vmap(env.step)(states, found.action)

    return _rate(jax.jit(move), _mid_game(env, batch), batch * (simulations + 1), seconds)


def _network(env: Any, kind: Any) -> Evaluate:
    """A plain tower with the least of heads and no normalisation: a little less work than ours."""
    inputs = [env.observation_shape[-1], *[CHANNELS] * 2 * BLOCKS]
    kernels = [
        0.03 * jax.random.normal(jax.random.fold_in(KEY, n), (3, 3, count, CHANNELS), kind)
        for n, count in enumerate(inputs)
    ]
    heads = 0.1 * jax.random.normal(KEY, (CHANNELS, 2), kind)

    def convolve(x: Any, kernel: Any) -> Any:
        layout = "NHWC", "HWIO", "NHWC"
        return jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=layout)

    def evaluate(states: Any) -> tuple[Any, Any]:
        x = jax.nn.relu(convolve(states.observation.astype(kind), kernels[0]))
        for first, second in zip(kernels[1::2], kernels[2::2], strict=True):
            x = jax.nn.relu(x + convolve(jax.nn.relu(convolve(x, first)), second))
        points = (x @ heads).reshape(len(x), -1, 2).astype(jnp.float32)
        return jnp.pad(points[..., 0], ((0, 0), (0, 1))), jnp.tanh(points[..., 1].mean(1))

    return evaluate
