"""The study's rows of compare.py: gradsweep against packed JAX and FANN on one core, and on two cores against one."""

import gzip
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, NamedTuple

HERE = Path(__file__).parent
BUNDLED = HERE.parent / "dataset" / "bundled"
LETTER = BUNDLED / "letter-recognition.csv.gz"
RUNS = 8


class Row(NamedTuple):
    name: str
    data: Path
    network: tuple[int, int, int]
    batch: str
    epochs: int  # enough for about half a second
    target: float | None = None  # in times JAX's speed, where AVX-512 has twice the peak of AVX2


class Build(NamedTuple):
    """A gradsweep program, and the widest instruction set that it may use."""
    name: str
    program: str
    instruction_set: str = ""


def rows_for(speech: Path | None) -> list[Row]:
    letter, shuttle = ("letter", LETTER, (16, 32, 26)), ("shuttle", BUNDLED / "shuttle.csv.gz", (9, 32, 7))
    rows = [Row(*letter, "online", 40, 4.5), Row(*letter, "100", 50, 2.5), Row(*letter, "full", 50, 3),
            Row(*shuttle, "online", 25)]
    if speech:
        task = ("speech", speech, (130, 200, 30))
        rows += [Row(*task, "online", 4), Row(*task, "100", 6, 1.7), Row(*task, "full", 6, 2.2)]
    return rows


def builds_for(program: str, baseline: str | None) -> list[Build]:
    widest = json.loads(output(program, "devices", "--json"))["instruction_set"]
    builds = [Build(name, program, name) for name in ([widest, "avx2"] if widest == "avx512" else [widest])]
    return builds + ([Build("baseline", baseline)] if baseline else [])


def output(*command: object, stdin: bytes = b"") -> str:
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout.decode()


def pinned(*command: object, stdin: bytes = b"") -> str:
    return output("taskset", "-c", min(os.sched_getaffinity(0)), *command, stdin=stdin)


def on_one_core(build: Build, *words: object) -> str:
    return pinned("env", f"GRADSWEEP_INSTRUCTION_SET={build.instruction_set}", build.program, *words,
                  "--device", "cpu", "--threads", 1)


def cpu_seconds(build: Build, *words: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    on_one_core(build, *words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def sweep_seconds(build: Build, row: Row, epochs: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return cpu_seconds(build, "sweep", row.data, "--preset", "study", "--out", folder,
                           "--hidden", row.network[1], "--batch", row.batch,
                           "--trials", RUNS // 4, "--epochs", epochs)  # a trial has four rates


def train_seconds(build: Build) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return cpu_seconds(build, "train", "letter", "--model", f"{folder}/model")


def jax_seconds(row: Row) -> float:
    batch = {"online": "1", "full": "0"}.get(row.batch, row.batch)
    printed = pinned("env", "JAX_PLATFORMS=cpu", sys.executable, HERE / "gpu_peers.py", row.data, row.network[1],
                     "jax-cputime,jax-cputime-split", f"{RUNS}:{batch}:{max(1, row.epochs // 12)}")
    return min(float(us) for us in re.findall(r"([\d.]+) us/epoch", printed)) / 1e6 / RUNS


def fann_seconds(fann: Path, row: Row) -> float:
    text = row.data.read_bytes()
    text = gzip.decompress(text) if row.data.suffix == ".gz" else text
    method = "online" if row.batch == "online" else "batch"  # FANN has no mini-batches
    return float(pinned(fann, *row.network, method, max(1, row.epochs // 12), stdin=text).split()[2]) / 1e6


def verdict(ratio: float, target: float | None) -> str:
    return f"{ratio:.2f} times" + (f", target {target:g}: {'met' if ratio >= target else 'MISSED'}" if target else "")


def least_of_rounds(timings: list[Callable[[], float]], rounds: int) -> list[float]:
    """They take turns, and each keeps its least time: whatever else the machine does can only slow one down."""
    return [min(times) for times in zip(*[[timing() for timing in timings] for _ in range(rounds)])]


def described(builds: list[Build], times: list[float], unit: str) -> str:
    words = [f"{build.name} {time:.2f} {unit}" for build, time in zip(builds, times)]
    if builds[-1].name == "baseline":
        words[:-1] = [f"{word} ({times[-1] / time:.2f} times the baseline)" for word, time in zip(words[:-1], times)]
    return ", ".join(words)


def compare_on_one_core(builds: list[Build], fann: Path, row: Row, rounds: int) -> None:
    # A sweep of one epoch tells what loading and reporting take.
    sweeps = [partial(sweep_seconds, build, row, epochs) for build in builds for epochs in (1, 1 + row.epochs)]
    peers = [partial(jax_seconds, row), partial(fann_seconds, fann, row)]
    jax, fanns, *whole = least_of_rounds([*peers, *sweeps], rounds)
    ours = [(long - short) / row.epochs / RUNS for short, long in zip(whole[::2], whole[1::2])]
    print(f"{row.name} {row.batch}: {described(builds, [seconds * 1e3 for seconds in ours], 'ms')}; "
          f"JAX {jax * 1e3:.2f} ms, {verdict(jax / ours[0], row.target)}; "
          f"FANN {fanns * 1e3:.0f} ms, {verdict(fanns / ours[0], None)}", flush=True)


def compare_two_cores(program: str, speech: Path, rounds: int) -> None:
    """This one is in wall time, and so needs two cores that are otherwise idle."""
    def seconds(threads: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            printed = output(program, "train", speech, "--model", f"{folder}/model", "--hidden", "512x256", "--batch",
                             1024, "--epochs", 10, "--device", "cpu", "--threads", threads, "--json")
        return float(json.loads(printed)["runs"][0]["seconds"]) / 10

    one, two = least_of_rounds([partial(seconds, 1), partial(seconds, 2)], 2 * rounds)
    print(f"two cores: an epoch takes {two * 1e3:.0f} ms, against {one * 1e3:.0f} on one; {verdict(one / two, 1.7)}")


def compare(builds: list[Build], speech: Path | None, only: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fann = Path(folder) / "fann_peer"
        output("cc", "-O2", "-o", fann, HERE / "fann" / "fann_peer.c", "-lfloatfann", "-lm")
        for row in rows_for(speech):
            if only in f"study {row.name} {row.batch}":
                compare_on_one_core(builds, fann, row, rounds)
    if only in "train":
        times = least_of_rounds([partial(train_seconds, build) for build in builds], rounds)
        print(f"train: {described(builds, times, 's')}", flush=True)
    if speech and only in "two cores":
        compare_two_cores(builds[0].program, speech, rounds)
