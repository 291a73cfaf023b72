"""Compiled JAX training the default network on one core: 128x128, ReLU, cross-entropy and Adam.

    taskset -c 0 python3 adam_peer.py INPUTS CLASSES BATCH...

It trains on random numbers, and neither shuffles, scores nor counts. It prints CPU nanoseconds for a row of one run,
alone and packed: the tenth percentile of many short calls, as cpuref's BenchmarkDefaultNetwork does.
"""

import sys
import time
from typing import Any, Callable

import jax
import jax.numpy as jnp

Weights = list[tuple[jax.Array, jax.Array]]
State = tuple[Weights, Weights, Weights]
Rows = tuple[jax.Array, jax.Array]
PACKED_RUNS = 3


def loss(weights: Weights, x: jax.Array, y: jax.Array) -> jax.Array:
    for w, b in weights[:-1]:
        x = jax.nn.relu(x @ w + b)
    scores = jax.nn.log_softmax(x @ weights[-1][0] + weights[-1][1])
    return -jnp.take_along_axis(scores, y[:, None], 1).mean()


def step(state: State, batch: Rows) -> tuple[State, None]:
    weights, mean, square = state
    gradient = jax.grad(loss)(weights, *batch)
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
    square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, square, gradient)
    weights = jax.tree.map(lambda w, m, s: w - 1e-4 * m / (jnp.sqrt(s) + 1e-8), weights, mean, square)
    return (weights, mean, square), None


def train(state: State, batches: Rows) -> State:
    state, _ = jax.lax.scan(step, state, batches)
    return state


def timer(inputs: int, classes: int, runs: int, batch: int) -> Callable[[], float]:
    """Compiles so many packed runs. The result gives the CPU seconds for a row of one run."""
    key, sizes, steps = jax.random.key(0), [inputs, 128, 128, classes], max(2, min(200, 4096 // batch))
    pack = (runs,) if runs > 1 else ()
    weights = [(jax.random.normal(key, (*pack, i, o)) / i**0.5, jnp.zeros((*pack, o)))
               for i, o in zip(sizes, sizes[1:])]
    state = (weights, *[jax.tree.map(jnp.zeros_like, weights)] * 2)
    batches = jax.random.normal(key, (steps, batch, inputs)), jax.random.randint(key, (steps, batch), 0, classes)
    compiled = jax.jit(jax.vmap(train, (0, None)) if runs > 1 else train)
    wait: Callable[[Any], Any] = jax.block_until_ready

    def seconds() -> float:
        began = time.process_time()
        wait(compiled(state, batches))
        return (time.process_time() - began) / (steps * batch * runs)

    seconds()
    return seconds


if __name__ == "__main__":
    inputs, classes, *batches = map(int, sys.argv[1:])
    for batch in batches:
        timers = [timer(inputs, classes, runs, batch) for runs in (1, PACKED_RUNS)]
        alone, packed = [sorted(seconds() for _ in range(11))[1] * 1e9 for seconds in timers]
        print(f"batch {batch}: {alone:.0f} alone, {packed:.0f} packed", flush=True)
