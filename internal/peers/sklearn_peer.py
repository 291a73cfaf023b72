"""Times `gradsweep train letter` and scikit-learn's MLPClassifier to 95% test accuracy, in float32 on one thread.

    /usr/bin/python3 internal/peers/sklearn_peer.py ./gradsweep

MLPClassifier gets the network and settings that gradsweep reports, and a stratified split of the same sizes.
Times are CPU seconds. gradsweep's are of the whole command, with loading, scoring after every epoch, and saving;
scikit-learn's are of its training calls alone.
"""

import argparse
import csv
import gzip
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits

LETTER = Path(__file__).parent.parent / "dataset" / "bundled" / "letter-recognition.csv.gz"
TARGET = 0.95

Run = dict[str, Any]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def train_gradsweep(program: str, seed: int, *flags: str) -> tuple[Run, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "train", "letter", "--model", f"{folder}/model", "--seed", str(seed),
                   "--device", "cpu", "--threads", "1", "--json", *flags]
        before = children_seconds()
        output = subprocess.run(command, check=True, capture_output=True).stdout
        return json.loads(output)["runs"][0], children_seconds() - before


def gradsweep_to_target(program: str, seed: int, most_epochs: int) -> str:
    """Tries every fifth epoch, since each try is a run of its own."""
    for epochs in range(5, most_epochs + 5, 5):
        run, seconds = train_gradsweep(program, seed, "--epochs", str(epochs))
        if run["test_accuracy"] >= TARGET:
            return f"by epoch {epochs}, {seconds:.2f} s"
    return "never"


def train_sklearn(run: Run, seed: int) -> str:
    with gzip.open(LETTER, "rt") as file:
        rows = list(csv.reader(file))[1:]
    x = np.array([row[:-1] for row in rows], dtype=np.float32)
    classes, y = np.unique([row[-1] for row in rows], return_inverse=True)
    train, rest = train_test_split(np.arange(len(y)), train_size=run["train_rows"], stratify=y, random_state=seed)
    holdout, test = train_test_split(rest, train_size=0.5, stratify=y[rest], random_state=seed)
    x = StandardScaler().fit(x[train]).transform(x)

    # A generator, since an integer would give every call of partial_fit the same order of rows.
    net = MLPClassifier(run["hidden"], activation=run["activation"], solver=run["algorithm"], batch_size=run["batch"],
                        learning_rate_init=run["rate"], alpha=run["weight_decay"] * run["batch"],
                        random_state=np.random.RandomState(seed))
    x_train, y_train = x[train], y[train]
    seconds, reached, best = 0.0, "never", (0.0, 0.0)
    for epoch in range(1, run["counts"]["epochs"] + 1):
        before = time.process_time()
        net.partial_fit(x_train, y_train, classes=range(len(classes)))
        seconds += time.process_time() - before
        scores = net.score(x[holdout], y[holdout]), net.score(x[test], y[test])
        if scores[0] > best[0]:
            best = scores
        if reached == "never" and scores[1] >= TARGET:
            reached = f"at epoch {epoch}, {seconds:.2f} s"
    assert net.coefs_[0].dtype == np.float32
    return f"95% {reached}; all {epoch} epochs {seconds:.2f} s, test {best[1]:.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the gradsweep binary")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    for library in threadpool_info():
        if library["user_api"] == "blas":
            print("BLAS:", library["internal_api"], library["version"], library.get("architecture", ""))
    for seed in arguments.seeds:
        run, seconds = train_gradsweep(arguments.program, seed)
        epochs = run["counts"]["epochs"]
        print(f"seed {seed} gradsweep:     95% {gradsweep_to_target(arguments.program, seed, epochs)}; "
              f"all {epochs} epochs {seconds:.2f} s, test {run['test_accuracy']:.2%}")
        with threadpool_limits(1):
            print(f"seed {seed} MLPClassifier: {train_sklearn(run, seed)}", flush=True)


if __name__ == "__main__":
    main()
