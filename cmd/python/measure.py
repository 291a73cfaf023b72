"""Measures what the package adds to the command, on a frame of 100,000 rows: 15 numbers, 5 strings and a class."""

import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import gradsweep

ROWS, BUDGET = 100_000, "0.01x"


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Return the wall time, and the CPU time of this process and its children."""
    def clocks() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before = clocks()
    work()
    after = clocks()
    return after[0] - before[0], after[1] - before[1]


def compare(name: str, times: int, package: Callable[[], object], *words: str | Path) -> None:
    def command() -> None:
        subprocess.run([gradsweep.find_command(), *words], check=True, capture_output=True)

    pairs = [(seconds(package), seconds(command)) for _ in range(times)]
    for i, clock in enumerate(["wall", "CPU"]):
        alone = statistics.median(theirs[i] for _, theirs in pairs)
        added = statistics.median(ours[i] - theirs[i] for ours, theirs in pairs)
        print(f"{name}, {clock} seconds: the command takes {alone:.3f}, and the package adds {added:.3f}")


def main() -> None:
    random = np.random.default_rng(1)
    X = pd.DataFrame({f"number{i}": random.normal(size=ROWS) for i in range(15)}
                     | {f"word{i}": random.choice(["north", "south", "east", "west"], ROWS) for i in range(5)})
    y = pd.Series(np.where(X["number0"] * X["number1"] + X["number2"] > 0, "yes", "no"), name="class")
    model = gradsweep.Classifier(BUDGET, device="cpu", verbose=0)
    with tempfile.TemporaryDirectory() as folder:
        table, row, saved = (Path(folder, name) for name in ("table.parquet", "row.parquet", "model.safetensors"))
        X.join(y).to_parquet(table)
        X[:1].to_parquet(row)
        compare("fit", 5, lambda: model.fit(X, y),
                "fit", table, "--budget", BUDGET, "--device", "cpu", "--model", saved)
        compare("predict of one row", 51, lambda: model.predict(X[:1]), "predict", saved, row, "--scores")


if __name__ == "__main__":
    main()
