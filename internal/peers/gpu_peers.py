#!/usr/bin/env python3
"""Times packed JAX and PyTorch trainers on the work of a sweep.

usage: gpu_peers.py DATA.csv[.gz] HIDDEN PEER[,PEER...] RUNS:BATCH:EPOCHS...
  HIDDEN such as 32, or 128x128 for two layers
  PEER   jax, torch (compiled and graph-captured) or torch-eager; append -tf32 for tensor cores, and
         -split to sum a large batch's gradient in pieces of 250 rows, which fills the GPU better,
         -adam for ReLU, cross-entropy, the mean gradient and Adam,
         and -cputime to measure the process's CPU time, and not the wall time
  BATCH  a size, or 0 for the full batch. Rows that do not fill a batch are left out, and the time is scaled up

All runs train together as batched matrix products: by default sigmoid units, squared error, summed gradient;
60% of the rows for training and the other 40% scored after every epoch. The peers get every
advantage: one split for all runs, no shuffling, no operation counts, compile time left out.
A peer that finds no GPU runs on the CPU, PyTorch without compiling, and its lines say so.
"""
import os
import sys
import time
from typing import Any, Callable

import numpy as np
import pandas as pd

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
PIECE = 250

Array = Any  # of NumPy, JAX or PyTorch
Pair = tuple[Array, Array]
Sweep = Callable[[], float]
Trainer = tuple[Sweep, str]  # and what it runs on: "gpu" or "cpu"


def load(path: str) -> Pair:
    table = pd.read_csv(path).sample(frac=1, random_state=1)
    x = np.ascontiguousarray(table.iloc[:, :-1], np.float32)
    x = (x - x.mean(0)) / np.maximum(x.std(0), 1e-9)
    return x, pd.factorize(table.iloc[:, -1])[0].astype(np.int32)


def initial(runs: int, sizes: list[int], adam: bool) -> tuple[list[Array], Array]:
    """Returns each layer's weights and biases, and the runs' rates."""
    rng = np.random.default_rng(1)
    shapes = [shape for inputs, units in zip(sizes, sizes[1:]) for shape in ((inputs, units), (1, units))]
    weights = [rng.uniform(-0.1, 0.1, (runs, *s)).astype(np.float32) for s in shapes]
    return weights, np.resize(np.array([0.001, 0.0003] if adam else [0.0001, 0.001, 0.01, 0.1], np.float32), runs)


def jax_trainer(
    batches: Pair, scored: Pair, weights: list[Array], rates: Array, epochs: int, options: list[str]
) -> Trainer:
    import jax
    import jax.numpy as jnp

    precision = "default" if "tf32" in options else "highest"

    adam = "adam" in options

    def logits(w: list[Array], x: Array) -> Array:
        for k in range(0, len(w) - 2, 2):
            x = (jax.nn.relu if adam else jax.nn.sigmoid)(jnp.dot(x, w[k], precision=precision) + w[k + 1])
        return jnp.dot(x, w[-2], precision=precision) + w[-1]

    def loss(w: list[Array], x: Array, t: Array) -> Array:
        if adam:
            return -jnp.sum(t * jax.nn.log_softmax(logits(w, x))) / len(x)
        return 0.5 * jnp.sum((jax.nn.sigmoid(logits(w, x)) - t) ** 2)

    def gradient(w: list[Array], x: Array, t: Array) -> Array:
        if "split" not in options:
            return jax.grad(loss)(w, x, t)
        pieces = [a.reshape(-1, PIECE, a.shape[1]) for a in (x, t)]
        return [g.sum(0) for g in jax.vmap(jax.grad(loss), (None, 0, 0))(w, *pieces)]

    def run(w: list[Array], rate: Array, batches: Pair, scored: Pair) -> Array:
        def step(state: Any, batch: Pair) -> tuple[Any, None]:
            w, moments = state
            g = gradient(w, *batch)
            if adam:
                moments = [(0.9 * m + 0.1 * d, 0.999 * v + 0.001 * d * d) for (m, v), d in zip(moments, g)]
                g = [m / (jnp.sqrt(v) + 1e-8) for m, v in moments]
            return ([p - rate * d for p, d in zip(w, g)], moments), None

        def epoch(state: Any, _: None) -> Pair:
            state, _ = jax.lax.scan(step, state, batches, unroll=min(10, len(batches[0])))
            return state, jnp.mean(logits(state[0], scored[0]).argmax(1) == scored[1])

        moments = [(jnp.zeros_like(p), jnp.zeros_like(p)) for p in w if adam]
        return jax.lax.scan(epoch, (w, moments), None, length=epochs)[1]

    sweep = jax.jit(jax.vmap(run, in_axes=(0, 0, None, None)))
    args = jax.device_put((weights, rates, batches, scored))
    return lambda: float(sweep(*args)[0, -1]), jax.default_backend()


def torch_trainer(
    batches: Pair, scored: Pair, weights: list[Array], rates: Array, epochs: int, options: list[str]
) -> Trainer:
    import torch

    gpu = torch.cuda.is_available()
    graph = gpu and "eager" not in options
    torch.set_float32_matmul_precision("high" if "tf32" in options else "highest")

    def placed(a: Array) -> Array:
        return torch.tensor(a, device="cuda" if gpu else "cpu")

    xs, ts = map(placed, batches)
    sx, sy = map(placed, scored)
    start = [placed(p) for p in weights]
    w = [p.clone() for p in start]
    adam = "adam" in options
    moments = [(torch.zeros_like(p), torch.zeros_like(p)) for p in w if adam]
    rate, accuracy = placed(rates).view(-1, 1, 1), placed(rates)

    def outer(a: Array, d: Array) -> Array:
        if "split" not in options:
            return a.mT @ d
        return (a.unflatten(-2, (-1, PIECE)).mT @ d.unflatten(-2, (-1, PIECE))).sum(1)

    def forward(x: Array) -> list[Array]:
        """Returns what feeds each layer, and then the output sums."""
        values = [x]
        for k in range(0, len(w) - 2, 2):
            values.append((torch.relu if adam else torch.sigmoid)(values[-1] @ w[k] + w[k + 1]))
        return values + [values[-1] @ w[-2] + w[-1]]

    def move(k: int, g: Array) -> None:
        if adam:
            m, v = moments[k]
            g = m.mul_(0.9).add_(0.1 * g) / (v.mul_(0.999).add_(0.001 * g * g).sqrt() + 1e-8)
        w[k].add_(rate * g)

    def step(x: Array, t: Array) -> None:
        *values, sums = forward(x)
        o = sums.softmax(2) if adam else sums.sigmoid()
        d = (t - o) / len(x) if adam else (t - o) * o * (1 - o)
        for k, h in reversed(list(enumerate(values))):
            weights_step, bias_step = outer(h, d), d.sum(1, True)
            if k > 0:
                d = d @ w[2 * k].mT * (h > 0 if adam else h * (1 - h))
            move(2 * k, weights_step)
            move(2 * k + 1, bias_step)

    def score() -> None:
        accuracy.copy_((forward(sx)[-1].argmax(2) == sy).float().mean(1))

    if graph:
        torch._dynamo.reset()
    take_step, take_score = (torch.compile(f, dynamic=False) if graph else f for f in (step, score))

    def epoch() -> None:
        for x, t in zip(xs, ts):
            take_step(x, t)
        take_score()

    epoch()
    if graph:
        captured = torch.cuda.CUDAGraph()
        with torch.cuda.graph(captured):
            epoch()

    def sweep() -> float:
        for p, first in zip(w, start):
            p.copy_(first)
        for _ in range(epochs):
            if graph:
                captured.replay()
            else:
                epoch()
        return float(accuracy[0])

    return sweep, "gpu" if gpu else "cpu"


PEERS = {"jax": jax_trainer, "torch": torch_trainer}


def main(path: str, hidden: str, peers: str, *cases: str) -> None:
    x, y = load(path)
    n, classes = len(x) * 6 // 10, y.max() + 1
    targets = np.eye(classes, dtype=np.float32)[y[:n]]
    for case in cases:
        runs, batch, epochs = map(int, case.split(":"))
        batch = batch or n
        used = n - n % batch
        batches = x[:used].reshape(-1, batch, x.shape[1]), targets[:used].reshape(-1, batch, classes)
        for peer in peers.split(","):
            began = time.perf_counter()
            name, *options = peer.split("-")
            if "split" in options and batch % PIECE:
                continue
            start = initial(runs, [x.shape[1], *map(int, hidden.split("x")), classes], "adam" in options)
            sweep, hardware = PEERS[name](batches, (x[n:], y[n:]), *start, epochs, options)
            sweep()
            first, times = time.perf_counter() - began, []
            clock = time.process_time if "cputime" in options else time.perf_counter
            for _ in range(3):
                began = clock()
                accuracy = sweep()
                times.append(clock() - began)
            # A scored row costs about a third of a trained one.
            whole = (3 * n + len(x) - n) / (3 * used + len(x) - n)
            print(f"{peer:16} runs {runs:4} batch {batch if batch < n else 'full':>5}"
                  f" {sorted(times)[1] * whole / epochs * 1e6:11.1f} us/epoch on {hardware}"
                  f"  (first call {first:.1f} s, accuracy of run 0 {accuracy:.3f})", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
