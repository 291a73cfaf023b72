"""Writes this folder's fixtures: some data, initial weights, and what MLPClassifier makes of them in 20 epochs.

Run it with Debian's python3-sklearn: /usr/bin/python3 testdata/sklearn/make.py
"""

import json
import struct
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

Floats: TypeAlias = NDArray[np.float64]

HERE = Path(__file__).parent
WIDTHS = [5, 8, 6, 3]
ROWS, BATCH, EPOCHS = 96, 16, 20
# MLPClassifier divides alpha by the batch's rows, and --weight-decay is taken as it is.
SOLVERS: dict[str, dict[str, Any]] = {
    "sgd": {"solver": "sgd", "activation": "tanh", "learning_rate_init": 0.05, "alpha": 0,
            "momentum": 0.9, "nesterovs_momentum": False},
    "adam": {"solver": "adam", "activation": "relu", "learning_rate_init": 0.01, "alpha": 0.001 * BATCH},
    "nesterov": {"solver": "sgd", "activation": "tanh", "learning_rate_init": 0.05, "alpha": 0.001 * BATCH,
                 "momentum": 0.9, "nesterovs_momentum": True},
    "nesterov-linear": {"solver": "sgd", "activation": "tanh", "learning_rate_init": 0.05, "alpha": 0,
                        "momentum": 0.9, "nesterovs_momentum": True},
}


def save(name: str, weights: list[Floats], biases: list[Floats]) -> None:
    """Writes MLPClassifier's arrays, which are inputs by outputs, as safetensors."""
    header, data = {}, b""
    for k, (weight, bias) in enumerate(zip(weights, biases)):
        for kind, array in (("weight", weight.T), ("bias", bias)):
            values = array.astype("<f4").tobytes()
            offsets = [len(data), len(data) + len(values)]
            header[f"layers.{k}.{kind}"] = {"dtype": "F32", "shape": array.shape, "data_offsets": offsets}
            data += values
    text = json.dumps(header).encode()
    (HERE / f"{name}.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + data)


def main() -> None:
    random = np.random.RandomState(1)
    labels = random.randint(WIDTHS[-1], size=ROWS)
    x = (random.normal(size=(WIDTHS[-1], WIDTHS[0]))[labels] + random.normal(size=(ROWS, WIDTHS[0]))).round(3)
    lines = [",".join([*map(str, row), "abc"[label]]) for row, label in zip(x, labels)]
    (HERE / "data.csv").write_text("\n".join(["x1,x2,x3,x4,x5,class", *lines, ""]))

    weights = [random.uniform(-0.5, 0.5, size=shape) for shape in zip(WIDTHS, WIDTHS[1:])]
    biases = [random.uniform(-0.5, 0.5, size=width) for width in WIDTHS[1:]]
    save("init", weights, biases)

    for name, options in SOLVERS.items():
        net = MLPClassifier(WIDTHS[1:-1], batch_size=BATCH, shuffle=False, **options)
        # There is no option for initial weights: one call builds the network, and then we start it afresh.
        net.partial_fit(x, labels, classes=range(WIDTHS[-1]))
        net.coefs_, net.intercepts_ = [w.copy() for w in weights], [b.copy() for b in biases]
        del net._optimizer
        for epoch in range(1, EPOCHS + 1):
            net.partial_fit(x, labels)
            if name.endswith("linear"):  # it has no such schedule, so we set the next epoch's rate
                net._optimizer.learning_rate = options["learning_rate_init"] * (1 - epoch / EPOCHS)
        save(name, net.coefs_, net.intercepts_)


if __name__ == "__main__":
    main()
