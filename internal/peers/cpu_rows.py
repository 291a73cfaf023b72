"""The CPU's rows of compare.py: gradsweep against packed JAX and FANN on one core, and on two cores against one."""

import gzip
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).parent
BUNDLED = HERE.parent / "dataset" / "bundled"
LETTER = BUNDLED / "letter-recognition.csv.gz"
RUNS, ROUNDS = 8, 3


class Row(NamedTuple):
    name: str
    data: Path
    network: tuple[int, int, int]
    batch: str
    epochs: int  # enough for about two seconds
    target: float | None = None  # in times JAX's speed, where AVX-512 has twice the peak of AVX2


def rows_for(speech: Path | None) -> list[Row]:
    letter, shuttle = ("letter", LETTER, (16, 32, 26)), ("shuttle", BUNDLED / "shuttle.csv.gz", (9, 32, 7))
    rows = [Row(*letter, "online", 40, 4.5), Row(*letter, "100", 50, 2.5), Row(*letter, "full", 50, 3),
            Row(*shuttle, "online", 25), Row(*shuttle, "100", 25), Row(*shuttle, "full", 25)]
    if speech:
        task = ("speech", speech, (130, 200, 30))
        rows += [Row(*task, "online", 4), Row(*task, "100", 6, 1.7), Row(*task, "full", 6, 2.2)]
    return rows


def output(*command: object, stdin: bytes = b"") -> str:
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout.decode()


def pinned(*command: object, stdin: bytes = b"") -> str:
    return output("taskset", "-c", min(os.sched_getaffinity(0)), *command, stdin=stdin)


def sweep_seconds(program: str, row: Row, instruction_set: str) -> float:
    """The CPU time of one run's epoch. A sweep of one epoch tells what loading and reporting take."""
    def whole(epochs: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            pinned("env", f"GRADSWEEP_INSTRUCTION_SET={instruction_set}", program, "sweep", row.data, "--out", folder,
                   "--hidden", row.network[1], "--batch", row.batch, "--trials", RUNS // 4, "--epochs", epochs,
                   "--device", "cpu", "--threads", 1)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return (whole(1 + row.epochs) - whole(1)) / row.epochs / RUNS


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


def compare_on_one_core(program: str, fann: Path, row: Row) -> None:
    sets = [json.loads(output(program, "devices", "--json"))["instruction_set"]]
    sets += ["avx2"] if sets == ["avx512"] else []
    rounds = [[jax_seconds(row), *(sweep_seconds(program, row, s) for s in sets), fann_seconds(fann, row)]
              for _ in range(ROUNDS)]
    jax, *ours, fanns = map(median, zip(*rounds))
    times = ", ".join(f"{name} {seconds * 1e3:.2f} ms" for name, seconds in zip(sets, ours))
    print(f"{row.name} {row.batch}: {times}; JAX {jax * 1e3:.2f} ms, {verdict(jax / ours[0], row.target)}; "
          f"FANN {fanns * 1e3:.0f} ms, {verdict(fanns / ours[0], None)}", flush=True)


def compare_two_cores(program: str, speech: Path) -> None:
    """This one is in wall time, the best of each, and so needs two cores that are otherwise idle."""
    def seconds(threads: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            printed = output(program, "train", speech, "--model", f"{folder}/model", "--hidden", "512x256", "--batch",
                             1024, "--epochs", 3, "--device", "cpu", "--threads", threads, "--json")
        return float(json.loads(printed)["runs"][0]["seconds"]) / 3

    one, two = map(min, zip(*[(seconds(1), seconds(2)) for _ in range(2 * ROUNDS)]))
    print(f"two cores: an epoch takes {two * 1e3:.0f} ms, against {one * 1e3:.0f} on one; {verdict(one / two, 1.7)}")


def compare(program: str, speech: Path | None, only: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fann = Path(folder) / "fann_peer"
        output("cc", "-O2", "-o", fann, HERE / "fann" / "fann_peer.c", "-lfloatfann", "-lm")
        for row in rows_for(speech):
            if only in f"{row.name} {row.batch}":
                compare_on_one_core(program, fann, row)
    if speech and only in "two cores":
        compare_two_cores(program, speech)
