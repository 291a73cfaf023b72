"""Writes this folder's fixtures: what PyTorch makes in 20 epochs of the data and initial weights in ../sklearn.

Run it with conda-forge's pytorch-cpu and safetensors: python3 testdata/pytorch/train.py
"""

import csv
from pathlib import Path
from typing import Any, Callable

import torch
from safetensors.torch import load_file, save_file
from torch.optim import SGD, Adam, AdamW
from torch.optim.lr_scheduler import ConstantLR, CosineAnnealingLR, LinearLR, SequentialLR

HERE = Path(__file__).parent
START = HERE.parent / "sklearn"
LAYERS, BATCH, EPOCHS, WARMUP = 3, 16, 20, 4

# Each takes the groups of parameters, or the optimizer.
Maker = Callable[[Any], Any]


def constant(optimizer: Any) -> Any:
    return ConstantLR(optimizer, factor=1)


def warmup(optimizer: Any) -> Any:
    return LinearLR(optimizer, start_factor=1 / (WARMUP + 1), total_iters=WARMUP)


def warmup_then_cosine(optimizer: Any) -> Any:
    return SequentialLR(optimizer, [warmup(optimizer), CosineAnnealingLR(optimizer, EPOCHS - WARMUP)], [WARMUP])


CASES: dict[str, tuple[Maker, Maker]] = {
    "adamw": (lambda p: AdamW(p, lr=0.01, weight_decay=0.3), constant),
    "nesterov": (lambda p: SGD(p, lr=0.05, momentum=0.9, nesterov=True, weight_decay=0.01), constant),
    "cosine": (lambda p: SGD(p, lr=0.2), lambda o: CosineAnnealingLR(o, EPOCHS)),
    "linear": (lambda p: SGD(p, lr=0.2), lambda o: LinearLR(o, start_factor=1, end_factor=0, total_iters=EPOCHS)),
    "warmup": (lambda p: Adam(p, lr=0.01), warmup),
    "adamw-warmup-cosine": (lambda p: AdamW(p, lr=0.01, weight_decay=0.3), warmup_then_cosine),
}


def train(x: Any, labels: Any, make_optimizer: Maker, make_schedule: Maker) -> dict[str, Any]:
    """Trains tanh units under cross-entropy, in float64 and with no shuffling. Biases do not decay."""
    arrays = {name: a.double().requires_grad_() for name, a in load_file(START / "init.safetensors").items()}
    weights, biases = ([arrays[f"layers.{k}.{kind}"] for k in range(LAYERS)] for kind in ("weight", "bias"))
    optimizer = make_optimizer([{"params": weights}, {"params": biases, "weight_decay": 0}])
    schedule = make_schedule(optimizer)
    for _ in range(EPOCHS):
        for values, targets in zip(x.split(BATCH), labels.split(BATCH)):
            for k in range(LAYERS):
                values = torch.nn.functional.linear(values.tanh() if k else values, weights[k], biases[k])
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(values, targets).backward()
            optimizer.step()
        schedule.step()
    return {name: a.detach().float() for name, a in arrays.items()}


def main() -> None:
    with open(START / "data.csv") as file:
        rows = list(csv.reader(file))[1:]
    x = torch.tensor([[float(cell) for cell in row[:-1]] for row in rows], dtype=torch.float64)
    labels = torch.tensor(["abc".index(row[-1]) for row in rows])
    for name, makers in CASES.items():
        save_file(train(x, labels, *makers), HERE / f"{name}.safetensors")


if __name__ == "__main__":
    main()
