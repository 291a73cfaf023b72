"""Scores `gradsweep fit` and LightGBM, each with its defaults, and prints the table of docs/fit.md.

usage: fit_tables.py GRADSWEEP FOLDER [FLAG...]      needs lightgbm, scikit-learn and pandas, as conda-forge has them

FOLDER holds NAME-train.csv.gz and NAME-test.csv.gz. The last column is `class`, or `value` for regression; ? is a gap.
The flags go to fit. Only predict sees the test rows.
"""

import io
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd

LEAST_PROBABILITY = 1e-6
# Added to both sides of a ratio of errors or of log losses, so that a table with almost none does not decide the mean.
CUSHION = 0.01


@dataclass
class Outcome:
    figures: dict[str, float]
    seconds: float


def judge(truth: Any, predicted: Any) -> dict[str, float]:
    """Takes the predicted values, or a frame with a column of probabilities for each class."""
    if truth.name == "value":
        return {"RMSE": float(np.sqrt(np.mean((np.asarray(predicted) - truth) ** 2)) / truth.std(ddof=0))}
    scores, classes = predicted.to_numpy().clip(LEAST_PROBABILITY), predicted.columns.get_indexer(truth)
    if (classes < 0).any():
        sys.exit("a test row has a class that the training rows lack")
    shares = scores[np.arange(len(truth)), classes] / scores.sum(1)
    return {"errors": float(np.mean(scores.argmax(1) != classes)), "log loss": float(-np.log(shares).mean())}


def read(path: Path) -> Any:
    return pd.read_csv(path, na_values="?", dtype={"class": str})


def run_lightgbm(train: Path, test: Path) -> Outcome:
    known, unseen = read(train), read(test)
    x, y = pd.concat([known, unseen], ignore_index=True).iloc[:, :-1].copy(), known.iloc[:, -1]
    for column in x.select_dtypes(exclude="number"):
        x[column] = x[column].fillna("?").astype("category")
    x.columns = [f"x{i}" for i in range(x.shape[1])]  # it refuses some names
    kind = lightgbm.LGBMRegressor if y.name == "value" else lightgbm.LGBMClassifier
    began = time.process_time()
    model = kind(n_jobs=1, verbose=-1, random_state=1).fit(x[:len(y)], y)
    seconds, rows = time.process_time() - began, x[len(y):]
    if y.name == "value":
        return Outcome(judge(unseen["value"], model.predict(rows)), seconds)
    return Outcome(judge(unseen["class"], pd.DataFrame(model.predict_proba(rows), columns=model.classes_)), seconds)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_fit(gradsweep: str, train: Path, test: Path, flags: tuple[str, ...]) -> Outcome:
    def output(*arguments: str | Path) -> bytes:
        done = subprocess.run([gradsweep, *arguments], capture_output=True)
        if done.returncode != 0:
            sys.exit(done.stderr.decode())
        return done.stdout

    truth = read(test).iloc[:, -1]
    with tempfile.TemporaryDirectory() as folder:
        model, began = Path(folder) / "model", children_seconds()
        output("fit", train, "--model", model, "--regress" if truth.name == "value" else "--class", truth.name, *flags)
        seconds = children_seconds() - began
        predicted = pd.read_csv(io.BytesIO(output("predict", model, test, "--scores")))
    if truth.name == "value":
        return Outcome(judge(truth, predicted["prediction"]), seconds)
    truth = truth.str.strip()
    return Outcome(judge(truth, predicted.iloc[:, 1:].rename(columns=lambda c: c.removeprefix("score_"))), seconds)


def main(gradsweep: str, folder: str, *flags: str) -> None:
    ratios: dict[str, list[float]] = {"errors": [], "log loss": [], "RMSE": []}
    seconds = []
    print("| table |", " | ".join(ratios), "| CPU seconds |\n|---|--:|--:|--:|--:|")
    for train in sorted(Path(folder).glob("*-train.csv.gz")):
        name = train.name.removesuffix("-train.csv.gz")
        test = train.with_name(f"{name}-test.csv.gz")
        ours, theirs = run_fit(gradsweep, train, test, flags), run_lightgbm(train, test)
        cells = dict.fromkeys(ratios, "")
        for figure, value in ours.figures.items():
            cushion = 0 if figure == "RMSE" else CUSHION
            ratios[figure].append((value + cushion) / (theirs.figures[figure] + cushion))
            cells[figure] = f"{value:.4f} / {theirs.figures[figure]:.4f}"
        seconds.append((ours.seconds, theirs.seconds))
        print(f"| {name} |", " | ".join(cells.values()), f"| {ours.seconds:.1f} / {theirs.seconds:.1f} |", flush=True)
    if not seconds:
        sys.exit(f"{folder} has no NAME-train.csv.gz")
    means = [f"**{statistics.geometric_mean(values):.3f}**" if values else "" for values in ratios.values()]
    print("| ratio, and mean seconds |", " | ".join(means), "| {:.1f} / {:.1f} |".format(*np.mean(seconds, axis=0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
