"""Runs the Python lines of docs/models.md on exported models, and compares their outputs with those of predict.

usage: onnx_check.py GRADSWEEP [MODEL DATA]...       needs onnx, onnxruntime and pandas, as conda-forge has them

With no MODEL it checks the fixtures in testdata, whose graphs the Go tests then hold fixed.
"""

import contextlib
import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = [
    ("model-v1/model.safetensors", "model-v1/data.csv"),
    ("model-v2/classes.safetensors", "model-v2/new.csv"),
    ("model-v2/regression.safetensors", "model-v2/new.csv"),
    ("model-v3/classes.safetensors", "model-v3/data.csv"),
    ("model-v3/classes.safetensors", "model-v3/new.csv"),
    ("model-v3/regression.safetensors", "model-v3/new.csv"),
]
# onnxruntime sums in another order.
TOLERANCE = 1e-4


def run_manual(graph: Path, data: Path) -> Any:
    """Returns the outputs that the manual's lines get."""
    lines = re.findall(r"```python\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.DOTALL)[0]
    names: dict[str, Any] = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(lines.replace('"my.onnx"', repr(str(graph))).replace('"new.csv"', repr(str(data))), names)
    return names["outputs"]


def agrees(gradsweep: str, model: Path, data: Path, graph: Path) -> bool:
    subprocess.run([gradsweep, "export", model, "--onnx", graph], check=True)
    onnx.checker.check_model(graph, full_check=True)
    printed = subprocess.run([gradsweep, "predict", model, data, "--scores"], check=True, capture_output=True).stdout
    ours = pd.read_csv(io.BytesIO(printed), dtype=str, keep_default_na=False)
    outputs = run_manual(graph, data)
    if len(outputs) == 1:
        values = ours["prediction"].to_numpy(float)
        furthest, other_classes = np.abs(outputs[0] - values).max() / np.ptp(values), 0
    else:
        scores = ours.iloc[:, 1:].to_numpy(float)
        second, first = np.sort(scores)[:, -2:].T
        furthest = np.abs(outputs[1] - scores).max()
        labels = ours["prediction"].to_numpy(object if outputs[0].dtype == object else float)
        other_classes = np.sum((outputs[0] != labels) & (first - second > TOLERANCE))
    print(f"{model.name}: {len(ours)} rows, {other_classes} of another class; outputs differ by up to {furthest:.1e}")
    return bool(other_classes == 0 and furthest <= TOLERANCE)


def main(gradsweep: str, *files: str) -> None:
    pairs = [(Path(model), Path(data)) for model, data in zip(files[::2], files[1::2], strict=True)]
    pairs = pairs or [(ROOT / "testdata" / model, ROOT / "testdata" / data) for model, data in FIXTURES]
    with tempfile.TemporaryDirectory() as folder:
        results = [agrees(gradsweep, model, data, Path(folder) / "model.onnx") for model, data in pairs]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
