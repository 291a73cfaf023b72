"""The default network's rows of compare.py: gradsweep against JAX on one core."""

import json
import os
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import Any

from cpu_rows import LETTER, Build, described, least_of_rounds, on_one_core, output, pinned, verdict

# How many times JAX's speed we aim for, by batch.
NARROW_TARGETS = {1: 1.8, 16: 2.0, 256: 1.8, 4096: 1.8}
WIDE_TARGETS = {1: 1.6, 16: 1.8, 256: 1.4, 4096: 1.7}
SETTING = ("--hidden 128x128 --rate 0.001 --weight-decay 0 --patience 0 --schedule constant --scale standard "
           "--split 98,1,1").split()
WORK = 3e10  # about half a second, in multiply-adds, with 30 for each weight's step


def train(build: Build, data: Path, batch: int, epochs: int) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(on_one_core(build, "train", data, *SETTING, "--batch", batch, "--epochs", epochs,
                                      "--model", f"{folder}/model", "--json"))


def seconds_for_a_row(build: Build, data: Path, batch: int, epochs: int) -> float:
    result = train(build, data, batch, epochs)
    return float(result["seconds"]["train"] / result["runs"][0]["counts"]["presentations"])


@cache
def peak_of(program: str) -> float:
    printed = pinned(program, "bench", "iris", "--device", "cpu", "--threads", 1, "--time", "30ms", "--json")
    return float(json.loads(printed)["peaks"][0]["fma_per_second"])


def compare_batch(builds: list[Build], data: Path, batch: int, target: float, rounds: int) -> None:
    import adam_peer  # only now, since JAX counts the cores as it starts

    program = builds[0].program
    table, run = json.loads(output(program, "data", data, "--json")), train(builds[0], data, batch, 1)["runs"][0]
    counts, rows = run["counts"], run["train_rows"]
    epochs = max(1, round(WORK / (counts["multiply_adds"] + 30 * run["weights"] * counts["updates"])))
    peers = [adam_peer.timer(table["inputs"], table["classes"], runs, batch) for runs in (1, adam_peer.PACKED_RUNS)]
    trainings = [partial(seconds_for_a_row, build, data, batch, epochs) for build in builds]
    alone, packed, *ours = least_of_rounds([*peers, *trainings], rounds)
    jax = min(alone, packed)
    share = counts["multiply_adds"] / rows / ours[0] / peak_of(program)
    print(f"adam {table['name']} {batch}: {described(builds, [seconds * 1e6 for seconds in ours], 'us')} for a row, "
          f"{share:.0%} of the peak; JAX {jax * 1e6:.2f} us, {verdict(jax / ours[0], target)}", flush=True)


def compare(builds: list[Build], wide: Path | None, only: str, rounds: int) -> None:
    cores = os.sched_getaffinity(0)
    os.environ["JAX_PLATFORMS"] = "cpu"
    os.sched_setaffinity(0, {min(cores)})
    for name, data, targets in [("letter", LETTER, NARROW_TARGETS), ("wide", wide, WIDE_TARGETS)]:
        for batch, target in targets.items():
            if data and only in f"adam {name} {batch}":
                compare_batch(builds, data, batch, target, rounds)
    os.sched_setaffinity(0, cores)
    del os.environ["JAX_PLATFORMS"]
