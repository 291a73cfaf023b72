#!/usr/bin/env python3
"""Times gradsweep and its peers side by side, and holds the ratios against their targets.

    python3 internal/peers/compare.py ./gradsweep [--speech FILE] [--no-cpu]

The CPU rows need a C compiler and FANN (Debian: libfann-dev). The GPU rows appear if gradsweep finds a GPU,
and need JAX, PyTorch and pandas. Each side's time is its best of several.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BUNDLED = HERE.parent / "dataset" / "bundled"
LETTER = BUNDLED / "letter-recognition.csv.gz"

Case = dict[str, Any]

# How many times the peer's speed we aim for, by runs and batch; a batch of 0 is the full one.
CPU_TARGETS = {(1, 1): 12.0, (1, 100): 15.0, (1, 0): 20.0}
GPU_TARGETS = {(40, 0): 3.5, (40, 100): 4.0, (40, 10): 10.0, (40, 1): 22.0, (1000, 0): 3.0, (1000, 100): 3.0}
SPEECH_TARGETS = {(40, 0): 1.5, (40, 100): 1.5}


def output(*command: object, stdin: bytes = b"") -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, check=True).stdout.decode()


def bench(program: str, data: Path, hidden: int, device: str) -> list[Case]:
    printed = output(program, "bench", data, "--hidden", hidden, "--device", device, "--json")
    return list(json.loads(printed)["cases"])


def load_of(case: Case) -> tuple[int, int]:
    return case["runs"], 0 if case["full_batch"] else case["batch"]


def report(case: Case, peer: str, peer_seconds: float, target: float | None) -> None:
    runs, batch = load_of(case)
    ours = case["seconds_per_epoch"]
    verdict = "" if target is None else f"  target {target:g}: {'met' if peer_seconds / ours >= target else 'MISSED'}"
    print(f"{case['dataset']:20} runs {runs:4} batch {batch or 'full':>4}  gradsweep {ours * 1e3:9.3f} ms  "
          f"{peer:16} {peer_seconds * 1e3:9.3f} ms  {peer_seconds / ours:5.1f} times{verdict}", flush=True)


def fann_seconds(fann: Path, data: Path, case: Case) -> float:
    text = data.read_bytes()
    text = gzip.decompress(text) if data.suffix == ".gz" else text
    method = "online" if case["batch"] == 1 else "batch"  # FANN has no mini-batches
    epochs = max(1, case["epochs"] // 20)
    lines = [output(fann, *case["network"], method, epochs, stdin=text) for _ in range(3)]
    return min(float(line.split()[2]) for line in lines) / 1e6


def separate_processes_seconds(program: str, data: Path, case: Case) -> float:
    """The time of an epoch when each of the case's runs is a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--batch", "online", "--rates", "0.001", "--trials", "1", "--epochs", str(case["epochs"]),
                 "--device", "cpu", "--threads", "1", "--fresh", "--json"]
        times = []
        for _ in range(3):
            children = [subprocess.Popen([program, "sweep", str(data), "--out", f"{folder}/{i}", *flags],
                                         stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                        for i in range(case["runs"])]
            times.append(max(json.loads(child.communicate()[0])["seconds"]["train"] for child in children))
    return float(min(times) / case["epochs"])


def compare_on_cpu(program: str, tasks: list[tuple[Path, int]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fann = Path(folder) / "fann_peer"
        output("cc", "-O2", "-o", fann, HERE / "fann" / "fann_peer.c", "-lfloatfann", "-lm")
        for data, hidden in tasks:
            for case in bench(program, data, hidden, "cpu"):
                if case["runs"] == 1:
                    target = CPU_TARGETS[load_of(case)] if data == LETTER else None
                    report(case, "FANN", fann_seconds(fann, data, case), target)
                elif data == LETTER:
                    report(case, "as processes", separate_processes_seconds(program, data, case), 0.9)


def compare_on_gpu(program: str, data: Path, hidden: int, targets: dict[tuple[int, int], float]) -> None:
    for case in bench(program, data, hidden, "gpu"):
        runs, batch = load_of(case)
        if (runs, batch) not in targets:
            continue
        peers = ["jax", "torch"] + (["jax-split", "torch-split"] if batch == 0 else [])
        peers += [peer + "-tf32" for peer in peers]
        load = f"{runs}:{batch}:{max(1, case['epochs'] // 10)}"
        printed = output(sys.executable, HERE / "gpu_peers.py", data, hidden, ",".join(peers), load)
        times = {name: float(us) / 1e6 for name, us in re.findall(r"^(\S+) .* ([\d.]+) us/epoch", printed, re.M)}
        for tensor_cores in (False, True):
            fastest = min((name for name in times if name.endswith("tf32") == tensor_cores), key=times.__getitem__)
            report(case, fastest, times[fastest], None if tensor_cores else targets[runs, batch])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gradsweep")
    parser.add_argument("--speech", type=Path, help="a CSV file of 20,000 rows, to time with 200 hidden units")
    parser.add_argument("--no-cpu", action="store_true", help="leave out FANN")
    args = parser.parse_args()
    if not args.no_cpu:
        tasks = [(LETTER, 32), (BUNDLED / "sonar.csv.gz", 32), (BUNDLED / "shuttle.csv.gz", 32)]
        compare_on_cpu(args.gradsweep, tasks + ([(args.speech, 200)] if args.speech else []))
    devices = json.loads(output(args.gradsweep, "devices", "--json"))["devices"]
    if not any(device["type"] == "GPU" for device in devices):
        print("There is no GPU, so its rows are unmeasured.")
        return
    compare_on_gpu(args.gradsweep, LETTER, 32, GPU_TARGETS)
    if args.speech:
        compare_on_gpu(args.gradsweep, args.speech, 200, SPEECH_TARGETS)


if __name__ == "__main__":
    main()
