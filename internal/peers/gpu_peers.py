#!/usr/bin/env python3
"""Times packed JAX and PyTorch trainers on the work of a sweep.

usage: gpu_peers.py DATA.csv[.gz] HIDDEN PEER[,PEER...] RUNS:BATCH:EPOCHS...
  PEER   jax, torch (compiled and graph-captured) or torch-eager; append -tf32 for tensor cores, and
         -split to sum a large batch's gradient in pieces of 250 rows, which fills the GPU better,
         and -cputime to measure the process's CPU time, and not the wall time
  BATCH  a size that divides the training rows, or 0 for the full batch

All runs train together as batched matrix products: sigmoid units, squared error, summed gradient,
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


def initial(runs: int, inputs: int, hidden: int, classes: int) -> tuple[list[Array], Array]:
    rng = np.random.default_rng(1)
    shapes = [(inputs, hidden), (1, hidden), (hidden, classes), (1, classes)]
    weights = [rng.uniform(-0.1, 0.1, (runs, *s)).astype(np.float32) for s in shapes]
    return weights, np.resize(np.array([0.0001, 0.001, 0.01, 0.1], np.float32), runs)


def jax_trainer(
    batches: Pair, scored: Pair, weights: list[Array], rates: Array, epochs: int, options: list[str]
) -> Trainer:
    import jax
    import jax.numpy as jnp

    precision = "default" if "tf32" in options else "highest"

    def logits(w: list[Array], x: Array) -> Array:
        h = jax.nn.sigmoid(jnp.dot(x, w[0], precision=precision) + w[1])
        return jnp.dot(h, w[2], precision=precision) + w[3]

    def loss(w: list[Array], x: Array, t: Array) -> Array:
        return 0.5 * jnp.sum((jax.nn.sigmoid(logits(w, x)) - t) ** 2)

    def gradient(w: list[Array], x: Array, t: Array) -> Array:
        if "split" not in options:
            return jax.grad(loss)(w, x, t)
        pieces = [a.reshape(-1, PIECE, a.shape[1]) for a in (x, t)]
        return [g.sum(0) for g in jax.vmap(jax.grad(loss), (None, 0, 0))(w, *pieces)]

    def run(w: list[Array], rate: Array, batches: Pair, scored: Pair) -> Array:
        def step(w: list[Array], batch: Pair) -> tuple[list[Array], None]:
            return [p - rate * g for p, g in zip(w, gradient(w, *batch))], None

        def epoch(w: list[Array], _: None) -> Pair:
            w, _ = jax.lax.scan(step, w, batches, unroll=min(10, len(batches[0])))
            return w, jnp.mean(logits(w, scored[0]).argmax(1) == scored[1])

        return jax.lax.scan(epoch, w, None, length=epochs)[1]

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
    rate, accuracy = placed(rates).view(-1, 1, 1), placed(rates)

    def outer(a: Array, d: Array) -> Array:
        if "split" not in options:
            return a.mT @ d
        return (a.unflatten(-2, (-1, PIECE)).mT @ d.unflatten(-2, (-1, PIECE))).sum(1)

    def step(x: Array, t: Array) -> None:
        h = torch.sigmoid(x @ w[0] + w[1])
        o = torch.sigmoid(h @ w[2] + w[3])
        d2 = (t - o) * o * (1 - o)
        d1 = d2 @ w[2].mT * h * (1 - h)
        for p, g in zip(w, (outer(x, d1), d1.sum(1, True), outer(h, d2), d2.sum(1, True))):
            p += rate * g

    def score() -> None:
        z = torch.sigmoid(sx @ w[0] + w[1]) @ w[2] + w[3]
        accuracy.copy_((z.argmax(2) == sy).float().mean(1))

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
        batches = x[:n].reshape(-1, batch, x.shape[1]), targets.reshape(-1, batch, classes)
        for peer in peers.split(","):
            began = time.perf_counter()
            name, *options = peer.split("-")
            if "split" in options and batch % PIECE:
                continue
            start = initial(runs, x.shape[1], int(hidden), classes)
            sweep, hardware = PEERS[name](batches, (x[n:], y[n:]), *start, epochs, options)
            sweep()
            first, times = time.perf_counter() - began, []
            clock = time.process_time if "cputime" in options else time.perf_counter
            for _ in range(3):
                began = clock()
                accuracy = sweep()
                times.append(clock() - began)
            print(f"{peer:16} runs {runs:4} batch {batch if batch < n else 'full':>5}"
                  f" {sorted(times)[1] / epochs * 1e6:11.1f} us/epoch on {hardware}"
                  f"  (first call {first:.1f} s, accuracy of run 0 {accuracy:.3f})", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
