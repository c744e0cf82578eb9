"""pgx's 9x9 Go under mctx's search, each compiled whole by JAX, which uses every core."""

import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import pgx

ENV = pgx.make("go_9x9")
KEY = jax.random.PRNGKey(0)
BLOCKS, CHANNELS = 6, 64
Evaluate = Callable[[Any], tuple[Any, Any]]


def steps(seconds: float) -> float:
    def rate(batch: int) -> float:
        return _rate(jax.jit(_random_step), _mid_game(batch), batch, seconds / 2)

    return max(rate(256), rate(1024))


def search(seconds: float) -> float:
    peaked = 2 * jax.random.normal(KEY, (ENV.num_actions,))

    def evaluate(states: Any) -> tuple[Any, Any]:
        batch = len(states.terminated)
        return jnp.tile(peaked, (batch, 1)), jnp.zeros(batch)

    return max(_search_rate(evaluate, batch, 64, seconds / 2) for batch in (64, 256))


def selfplay(seconds: float) -> float:
    tries = (jnp.float32, 64), (jnp.float32, 256), (jnp.bfloat16, 64)
    return max(_search_rate(_network(kind), batch, 16, seconds / 2) for kind, batch in tries)


def _rate(advance: Callable[[Any, Any], Any], states: Any, work: int, seconds: float) -> float:
    keys = list(jax.random.split(KEY, 256))
    jax.block_until_ready(advance(states, KEY))
    calls, started = 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        states = jax.block_until_ready(advance(states, keys[calls % len(keys)]))
        calls += 1
    return calls * work / (time.perf_counter() - started)


def _random_step(states: Any, key: Any) -> Any:
    """A finished game is not restarted, which saves pgx some work."""
    moves = jax.random.categorical(key, jnp.where(states.legal_action_mask, 0.0, -jnp.inf))
    return jax.vmap(ENV.step)(states, moves)


def _mid_game(batch: int) -> Any:
    states, step = jax.vmap(ENV.init)(jax.random.split(KEY, batch)), jax.jit(_random_step)
    for key in jax.random.split(KEY, 40):
        states = step(states, key)
    return states


def _search_rate(evaluate: Evaluate, batch: int, simulations: int, seconds: float) -> float:
    def expand(_: Any, key: Any, moves: Any, states: Any) -> tuple[Any, Any]:
        movers, after = states.current_player, jax.vmap(ENV.step)(states, moves)
        logits, values = evaluate(after)
        return mctx.RecurrentFnOutput(
            reward=after.rewards[jnp.arange(batch), movers],
            discount=jnp.where(after.terminated, 0.0, -1.0),
            prior_logits=jnp.where(after.legal_action_mask, logits, -1e9),
            value=jnp.where(after.terminated, 0.0, values),
        ), after

    def move(states: Any, key: Any) -> Any:
        logits, values = evaluate(states)
        root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=states)
        found = mctx.gumbel_muzero_policy(
            None, key, root, expand, simulations, invalid_actions=~states.legal_action_mask
        )
        return jax.vmap(ENV.step)(states, found.action)

    return _rate(jax.jit(move), _mid_game(batch), batch * (simulations + 1), seconds)


def _network(kind: Any) -> Evaluate:
    """A plain tower with the least of heads and no normalisation: a little less work than ours."""
    inputs = [ENV.observation_shape[-1], *[CHANNELS] * 2 * BLOCKS]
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
