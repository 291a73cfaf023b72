"""Compares a sweep's updates to its target with PyTorch's, on the same network, rate and batch size.

    gradsweep sweep TABLE --json > answers.json
    python3 internal/peers/torch_updates.py TABLE answers.json

TABLE is a CSV file with a header, numeric inputs, and the class last. The sweep must be of the default network.
PyTorch draws its own splits and weights. Its figure is the median, over the trials, of the first update
after which the hold-out accuracy reaches the target; it scores at updates that are a twentieth apart.
"""

import argparse
import json
import math
import statistics
from pathlib import Path
from typing import Any

import pandas as pd
import torch

TRIALS = 5
SMALLEST, LARGEST = 4, 1024
# A trial is given up after so many times gradsweep's updates.
MOST_TIMES = 4


def first_crossing(x: Any, y: Any, answer: dict[str, Any], size: dict[str, Any], trial: int) -> float:
    torch.manual_seed(trial)
    train, holdout, _ = torch.randperm(len(x)).tensor_split([len(x) * 3 // 5, len(x) * 4 // 5])
    x = (x - x[train].mean(0)) / x[train].std(0).clamp_min(1e-9)
    holdout_x, holdout_y = x[holdout], y[holdout]
    widths = [x.shape[1], *answer["family"]["hidden"], int(y.max()) + 1]
    layers = [part for pair in zip(widths, widths[1:]) for part in (torch.nn.Linear(*pair), torch.nn.ReLU())]
    network = torch.nn.Sequential(*layers[:-1])
    adam = torch.optim.Adam(network.parameters(), lr=size["rate"], weight_decay=answer["family"]["weight_decay"])
    updates, scored_at = 0, 0
    while updates < MOST_TIMES * size["updates"]:
        for rows in train[torch.randperm(len(train))].split(size["batch"]):
            adam.zero_grad()
            torch.nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
            adam.step()
            updates += 1
            if updates >= 1.05 * scored_at:
                scored_at = updates
                with torch.no_grad():
                    if (network(holdout_x).argmax(1) == holdout_y).float().mean() >= answer["target"]:
                        return updates
    return math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("answers", type=Path, help="what the sweep printed with --json")
    options = parser.parse_args()
    torch.set_num_threads(1)
    table = pd.read_csv(options.table)
    x = torch.tensor(table.iloc[:, :-1].to_numpy(dtype="float32"))
    y = torch.tensor(pd.factorize(table.iloc[:, -1])[0])
    answer = json.loads(options.answers.read_text())["answers"][0]
    for size in answer["batches"]:
        if size["reached"] and SMALLEST <= size["batch"] <= LARGEST:
            theirs = statistics.median(first_crossing(x, y, answer, size, trial) for trial in range(TRIALS))
            print(f"batch {size['batch']:4}, rate {size['rate']}: gradsweep {size['updates']}, PyTorch {theirs}, "
                  f"ratio {size['updates'] / theirs:.2f}", flush=True)


if __name__ == "__main__":
    main()
