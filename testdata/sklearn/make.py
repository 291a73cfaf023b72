"""Writes this folder's fixtures: some data, initial weights, and what scikit-learn makes of them in 20 epochs.

Run it with Debian's python3-sklearn: /usr/bin/python3 testdata/sklearn/make.py
"""

import json
import struct
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier, MLPRegressor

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
    """Writes scikit-learn's arrays, which are inputs by outputs, as safetensors."""
    header, data = {}, b""
    for k, (weight, bias) in enumerate(zip(weights, biases)):
        for kind, array in (("weight", weight.T), ("bias", bias)):
            values = array.astype("<f4").tobytes()
            offsets = [len(data), len(data) + len(values)]
            header[f"layers.{k}.{kind}"] = {"dtype": "F32", "shape": array.shape, "data_offsets": offsets}
            data += values
    text = json.dumps(header).encode()
    (HERE / f"{name}.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + data)


def train(name: str, net: Any, x: Floats, y: Any, weights: list[Floats], biases: list[Floats]) -> None:
    """Starts a network afresh from some weights. There is no option for that, so one step must have built it."""
    net.coefs_, net.intercepts_ = [w.copy() for w in weights], [b.copy() for b in biases]
    del net._optimizer
    for epoch in range(1, EPOCHS + 1):
        net.partial_fit(x, y)
        if name.endswith("linear"):  # it has no such schedule, so we set the next epoch's rate
            net._optimizer.learning_rate = net.learning_rate_init * (1 - epoch / EPOCHS)
    save(name, net.coefs_, net.intercepts_)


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
        net.partial_fit(x, labels, classes=range(WIDTHS[-1]))
        train(name, net, x, labels, weights, biases)

    targets = (50 + 10 * x[:, 0] * x[:, 1] + 5 * labels).round(3)
    lines = [",".join(map(str, [*row, target])) for row, target in zip(x, targets)]
    (HERE / "targets.csv").write_text("\n".join(["x1,x2,x3,x4,x5,value", *lines, ""]))
    weights[-1], biases[-1] = weights[-1][:, :1], biases[-1][:1]
    save("regression-init", weights, biases)
    standardised = (targets - targets.mean()) / targets.std()
    for name in ("sgd", "adam"):
        net = MLPRegressor(hidden_layer_sizes=WIDTHS[1:-1], batch_size=BATCH, shuffle=False, **SOLVERS[name])
        net.partial_fit(x, standardised)
        train(f"regression-{name}", net, x, standardised, weights, biases)


if __name__ == "__main__":
    main()
