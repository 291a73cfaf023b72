#!/usr/bin/env python3
"""Times gradsweep and its peers side by side, and holds the ratios against their targets.

    python3 internal/peers/compare.py ./gradsweep [--wide FILE] [--speech FILE] [--baseline PROGRAM] [--only WORD]

It needs JAX and pandas. The CPU rows also need Linux, a C compiler and FANN (Debian: libfann-dev).
Each is the least of some rounds on one pinned core, in which all take turns. They are in CPU time,
but for gradsweep's on the default network, which is the `seconds.train` that it prints.
The GPU rows appear if gradsweep finds a GPU, and need PyTorch too.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import adam_rows
import cpu_rows
from cpu_rows import output

HERE = Path(__file__).parent
LETTER = cpu_rows.LETTER

Case = dict[str, Any]

# How many times the peer's speed we aim for, by runs and batch; a batch of 0 is the full one.
GPU_TARGETS = {(40, 0): 3.5, (40, 100): 4.0, (40, 10): 10.0, (40, 1): 22.0, (1000, 0): 3.0, (1000, 100): 3.0}
SPEECH_TARGETS = {(40, 0): 1.5, (40, 100): 1.5}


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
    parser.add_argument("--wide", type=Path, help="a CSV file such as Fashion-MNIST, to time with the default network")
    parser.add_argument("--rounds", type=int, default=5, help="how often each CPU row is timed")
    parser.add_argument("--baseline", help="an earlier build of gradsweep, to time in the CPU rows too")
    parser.add_argument("--no-cpu", action="store_true", help="leave out the CPU rows")
    parser.add_argument("--only", default="", help="keep the CPU rows whose names have this in them: adam, study")
    args = parser.parse_args()
    if not args.no_cpu:
        builds = cpu_rows.builds_for(args.gradsweep, args.baseline)
        adam_rows.compare(builds, args.wide, args.only, args.rounds)
        cpu_rows.compare(builds, args.speech, args.only, args.rounds)
    devices = json.loads(output(args.gradsweep, "devices", "--json"))["devices"]
    if not any(device["type"] == "GPU" for device in devices):
        print("There is no GPU, so its rows are unmeasured.")
        return
    compare_on_gpu(args.gradsweep, LETTER, 32, GPU_TARGETS)
    if args.speech:
        compare_on_gpu(args.gradsweep, args.speech, 200, SPEECH_TARGETS)


if __name__ == "__main__":
    main()
