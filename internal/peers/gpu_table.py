#!/usr/bin/env python3
"""Checks and times one OpenCL device, and writes a Markdown table. .ci/gpu packs it with the files that it needs.

It runs verify, the kernels' tests, bench --tune, and whichever of JAX and PyTorch this Python has. A step that
fails or runs out of time is noted, and the next one starts. The table is written again after every step.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
GRADSWEEP = HERE / "gradsweep"
FULL = 0


@dataclass
class Task:
    name: str
    data: Path
    hidden: str
    # How many times the fastest float32 peer's speed we aim for, by runs and batch.
    targets: dict[tuple[int, int], float]
    adam: bool = False
    cases: dict[tuple[int, int], Any] = field(default_factory=dict)
    # The seconds for an epoch, the peer and its hardware.
    peers: dict[tuple[int, int], list[tuple[float, str, str]]] = field(default_factory=dict)


def list_devices() -> Any:
    return json.loads(subprocess.run([GRADSWEEP, "devices", "--json"], stdout=subprocess.PIPE, check=True).stdout)


def find_device(index: int | None, out: Path) -> Any:
    """Returns the device of that index, or else the first GPU, or else the first device."""
    found = list_devices()
    if index is None and "problem" in found:
        # In a container, NVIDIA's driver is often there but not listed for the loader.
        (out / "vendors").mkdir(exist_ok=True)
        (out / "vendors" / "nvidia.icd").write_text("libnvidia-opencl.so.1\n")
        before = dict(os.environ)
        os.environ["OCL_ICD_VENDORS"] = f"{out}/vendors/"
        with_nvidia = list_devices()
        if "problem" not in with_nvidia:
            found = with_nvidia
        else:
            os.environ.clear()
            os.environ.update(before)
    devices = [device for device in found["devices"] if index in (None, device["index"])]
    if not devices:
        sys.exit(found["problem"] if index is None else f"there is no device {index}: see `{GRADSWEEP} devices`")
    return next((device for device in devices if device["type"] == "GPU"), devices[0])


def write_speech_shaped(path: Path) -> None:
    """Makes up data of the size of the study's speech task. Its numbers do not affect the timings."""
    draw = random.Random(1)
    digits = [str(digit) for digit in range(10)]
    lines = [",".join([f"x{i}" for i in range(130)] + ["class"])]
    lines += [",".join(draw.choices(digits, k=130) + [f"c{row % 30}"]) for row in range(20000)]
    path.write_text("\n".join(lines) + "\n")


class Session:
    def __init__(self, device: Any, tasks: list[Task], out: Path, seconds: float) -> None:
        self.device, self.tasks, self.out, self.seconds = device, tasks, out, seconds
        self.began = time.monotonic()
        self.outcomes: dict[str, str] = {}

    def run(self, name: str, until: float, *command: object) -> str:
        """Runs a step, which must end by that share of the whole time, and returns what it printed."""
        print(f"{time.monotonic() - self.began:4.0f} s: {name}", file=sys.stderr, flush=True)
        stem = self.out / re.sub(r"\W+", "-", name)
        with stem.with_suffix(".out").open("w") as stdout, stem.with_suffix(".log").open("w") as stderr:
            try:
                child = subprocess.Popen([str(word) for word in command], stdout=stdout, stderr=stderr)
                self.outcomes[name] = wait_for(child, self.began + until * self.seconds)
            except OSError as error:
                self.outcomes[name] = f"failed ({error.strerror})"
        self.write()
        return stem.with_suffix(".out").read_text()

    def gradsweep(self, name: str, until: float, *words: object) -> str:
        return self.run(name, until, GRADSWEEP, *words, "--device", self.device["index"])

    def test_kernels(self, until: float) -> None:
        name = "the kernels' tests"
        printed = self.run(name, until, HERE / "kernels.test", "-test.v", "-test.skip", "Oclgrind")
        passes, failures = printed.count("--- PASS"), printed.count("--- FAIL")
        self.outcomes[name] += f" ({passes} ended well, {failures} badly)"

    def tune(self, task: Task, until: float) -> None:
        words = ["bench", task.data, "--hidden", task.hidden, "--tune", "--time", "500ms", "--json"]
        words += ["--adam"] if task.adam else []
        printed = self.gradsweep(f"bench --tune, {task.name}", until, *words)
        try:
            cases = json.loads(printed)["cases"]
        except ValueError:  # it ended before its first case, and its outcome says so
            return
        for case in cases:
            task.cases[case["runs"], FULL if case["full_batch"] else case["batch"]] = case

    def time_peer(self, peer: str, task: Task, until: float) -> None:
        loads = [f"{runs}:{batch}:{max(1, case['epochs'] // 10)}" for (runs, batch), case in task.cases.items()]
        if not loads:
            return
        loads.sort(key=lambda load: load.split(":")[1] == "1")  # on-line takes the longest to compile
        forms = f"{peer}-adam" if task.adam else f"{peer},{peer}-split"
        words = [sys.executable, HERE / "gpu_peers.py", task.data, task.hidden, forms, *loads]
        printed = self.run(f"{peer}, {task.name}", until, *words)
        for line in re.finditer(r"^(\S+) +runs +(\d+) batch +(\w+) +([\d.]+) us/epoch on (\w+)", printed, re.M):
            name, runs, batch, microseconds, hardware = line.groups()
            load = int(runs), FULL if batch == "full" else int(batch)
            task.peers.setdefault(load, []).append((float(microseconds) / 1e6, name, hardware))

    def row(self, task: Task, load: tuple[int, int]) -> list[str]:
        case, (runs, batch) = task.cases[load], load
        tuning, ours = case["tuning"], case["seconds_per_epoch"]
        gain = tuning["first_seconds_per_epoch"] / tuning["seconds_per_epoch"]
        cells = [task.name, str(runs), {FULL: "full", 1: "on-line"}.get(batch, str(batch)), f"{ours * 1e3:.3f}"]
        cells.append(f"{gain:.2f}")
        if load not in task.peers:
            return cells + ["not timed", "", "", ""]
        theirs, name, hardware = min(task.peers[load])
        target = task.targets.get(load)
        verdict = ""
        if target and hardware == "gpu" and self.device["type"] == "GPU":
            verdict = f"{target:g}: {'met' if theirs / ours >= target else 'missed'}"
        return cells + [f"{name} on the {hardware.upper()}", f"{theirs * 1e3:.3f}", f"{theirs / ours:.2f}", verdict]

    def write(self) -> str:
        d = self.device
        version = subprocess.run([GRADSWEEP, "--version"], stdout=subprocess.PIPE, text=True).stdout.strip()
        lines = [f"{d['name']} ({d['type']}, {d['compute_units']} units), {d['platform']} {d['driver']}; {version}."]
        if d["type"] != "GPU":
            lines.append("**This device is not a GPU.**")
        lines += ["", "| data | runs | batch | ms/epoch | gain by tuning "
                  "| fastest peer | its ms/epoch | times faster | target |", "|---|--:|--:|--:|--:|---|--:|--:|---|"]
        lines += ["| " + " | ".join(self.row(task, load)) + " |" for task in self.tasks for load in task.cases]
        lines += [""] + [f"- {name}: {outcome}" for name, outcome in self.outcomes.items()]
        text = "\n".join(lines) + "\n"
        (self.out / "table.md").write_text(text)
        return text


def wait_for(child: subprocess.Popen[bytes], deadline: float) -> str:
    try:
        status = child.wait(max(0, deadline - time.monotonic()))
        return "passed" if status == 0 else f"failed with status {status}"
    except subprocess.TimeoutExpired:
        child.send_signal(signal.SIGINT)  # bench then prints the cases that it has
    try:
        child.wait(3)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
    return "ran out of time"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", type=int, help="an index from `gradsweep devices`; the first GPU by default")
    parser.add_argument("--out", type=Path, default=HERE / "results", help="the folder for the table and the logs")
    parser.add_argument("--minutes", type=float, default=9.5, help="the time for all the steps")
    args = parser.parse_args()
    if not GRADSWEEP.exists():
        sys.exit(f"there is no {GRADSWEEP}: run .ci/gpu, and then the copy of this script in the folder that it packs")
    out = args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    device = find_device(args.device, out)
    os.environ.update(
        GRADSWEEP_CACHE=str(out / "plans"), GRADSWEEP_TEST_DEVICE=str(device["index"]), GRADSWEEP_REQUIRE_OPENCL="1"
    )
    letter = Task("letter", HERE / "letter-recognition.csv.gz", "32",
                  {(40, FULL): 3.5, (40, 100): 4, (40, 10): 10, (40, 1): 22, (1000, FULL): 3, (1000, 100): 3})
    speech = Task("speech-shaped", out / "speech-shaped.csv", "200", {(40, FULL): 1.5, (40, 100): 1.5})
    default = Task("letter, default network", letter.data, "128x128", {}, adam=True)
    session = Session(device, [default, letter, speech], out, args.minutes * 60)
    write_speech_shaped(speech.data)

    # Time that a step leaves over goes to those after it.
    session.gradsweep("verify letter", 0.04, "verify", "letter")
    session.tune(default, 0.20)
    session.tune(letter, 0.38)
    session.gradsweep("verify letter, tuned", 0.42, "verify", "letter", "--batch", "online,10,100,full")
    session.test_kernels(0.58)
    session.tune(speech, 0.68)
    for until, task in [(0.73, default), (0.79, letter), (0.83, speech)]:
        session.time_peer("jax", task, until)
    for until, task in [(0.90, default), (0.96, letter), (1, speech)]:
        session.time_peer("torch", task, until)
    speech.data.unlink()
    print(session.write(), end="")
    print(f"The table and each step's log are in {out}.", file=sys.stderr)
    sys.exit(any(outcome.startswith("failed") for outcome in session.outcomes.values()))


if __name__ == "__main__":
    main()
