"""scikit-learn estimators over the commands fit, predict and export."""

import contextlib
import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

from ._command import Flag, StrPath, as_flags, run, scratch_folder, warn
from ._tables import column_of, is_frame, table_of, with_booleans_as_numbers, write_parquet

_Self = TypeVar("_Self", bound="_Estimator")

_SHARED_DOCS = """
    Every column of X is an input. X is a frame of pandas, Polars or Arrow, or a matrix. It may hold numbers,
    categories, dates and gaps, and needs no scaling or encoding.

    Parameters
    ----------
    budget : str or float, default="1x"
        The most work: a multiple of the default, such as "0.1x", or a number of operations, such as 5e11.
    seed : int, default=1
        Decides the folds, the initial weights and the order of rows. The model is the same on every machine.
    device : str, default="auto"
        "auto", "cpu", "gpu", or another value of the flag --device.
    folds : int or None, default=None
        The number of folds. None is 5, or fewer if there are fewer rows or groups.
    threads : int or None, default=None
        Train on at most so many cores. None is all of them.
    verbose : int, default=1
        0 prints nothing, 1 shows progress in a terminal or a notebook, and 2 also prints the command's notices.
    options : dict or None, default=None
        Further flags of `gradsweep fit`, such as {"missing": -999} or {"out": "runs"}.

    Attributes
    ----------
    estimate_ : dict
        Figures for rows that the networks never trained on: "model" has the model's, and "constant" a constant guess's.
    mix_ : list of dict
        The settings in the model, each with its "share".
    model_ : bytes
        The content of the model file.
    n_features_in_ : int
    feature_names_in_ : ndarray of str
        Only if X had names, all of them strings.
"""


class _Estimator(BaseEstimator):  # type: ignore[misc]
    estimate_: dict[str, dict[str, Any]]
    mix_: list[dict[str, Any]]
    model_: bytes
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def __init__(self, budget: str | float = "1x", *, seed: int = 1, device: str = "auto", folds: int | None = None,
                 threads: int | None = None, verbose: int = 1, options: Mapping[str, Flag] | None = None) -> None:
        self.budget = budget
        self.seed = seed
        self.device = device
        self.folds = folds
        self.threads = threads
        self.verbose = verbose
        self.options = options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def fit(self: _Self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> _Self:
        """Choose and train a mix of networks. Rows that share a value of groups stay in one fold.

        Raises ValueError, with the command's message, if the data or a parameter is refused.
        """
        self.__dict__.pop("model_", None)  # a fit that fails must not leave the old model with new columns or classes
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        table = self._inputs(X, reset=True, least_rows=2)
        check_consistent_length(range(table.num_rows), y, groups)
        target = _unused_name(getattr(y, "name", None), "y", table.column_names)
        column, flags = self._target(_vector(y), target)
        table = table.append_column(target, column)
        if groups is not None:
            flags["group"] = group = _unused_name(getattr(groups, "name", None), "group", table.column_names)
            codes, _ = pd.factorize(_vector(groups))
            table = table.append_column(group, pa.array(codes, mask=codes < 0))

        with scratch_folder() as scratch, _unnamed_file(table) as rows:
            model = scratch / "model.safetensors"
            flags |= {"all_inputs": True, "budget": self.budget, "seed": self.seed, "device": self.device,
                      "folds": self.folds, "threads": self.threads, "model": model, "json": True}
            output = run("fit", as_flags(self.options or {}) + as_flags(flags), ["-"], stdin=rows, verbose=self.verbose)
            summary = json.loads(output.stdout)
            self.estimate_, self.mix_, self.model_ = summary["estimate"], summary["mix"], model.read_bytes()
        return self

    def save(self, path: StrPath) -> None:
        """Write the model file, for `gradsweep predict`. It replaces only an empty file or a gradsweep model."""
        path = Path(path).resolve()
        with self._model_file() as model:
            if path.is_file() and path.stat().st_size > 0:
                try:
                    run("export", as_flags({"onnx": model.with_suffix(".onnx")}), [path])
                except ValueError as error:
                    raise ValueError(f"{path} is no gradsweep model, so it is not replaced: "
                                     "choose another name, or remove it") from error
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # so that a failure leaves the old model whole
            written = Path(folder, path.name)
            written.write_bytes(self.model_)
            os.replace(written, path)

    def save_onnx(self, path: StrPath) -> None:
        """Write an ONNX graph with an input for each column. It replaces only an empty file or such a graph."""
        with self._model_file() as model:
            run("export", as_flags({"onnx": path}), [model])

    def _target(self, y: NDArray[Any], name: str) -> tuple[pa.Array, dict[str, Flag]]:
        """Return y as a column, and the flags that say what to do with it."""
        raise NotImplementedError

    def _inputs(self, X: Any, *, reset: bool, least_rows: int = 1) -> pa.Table:
        if not is_frame(X):
            mixed_rows = isinstance(X, (list, tuple))  # NumPy would make strings of the numbers among their strings
            X = check_array(X, dtype=object if mixed_rows else None, ensure_all_finite="allow-nan",
                            ensure_min_samples=least_rows, estimator=self, input_name="X")
        elif 0 in X.shape:
            raise ValueError(f"X has the shape {X.shape}, but at least one row and one column are needed")
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        return with_booleans_as_numbers(table_of(X, list(names)))

    @contextlib.contextmanager
    def _model_file(self) -> Iterator[Path]:
        check_is_fitted(self)
        with scratch_folder() as scratch:
            model = scratch / "model.safetensors"
            model.write_bytes(self.model_)
            yield model

    def _predictions(self, X: Any, columns: Sequence[str], flags: Sequence[str] = ()) -> NDArray[np.float64]:
        """Return some columns of numbers from predict's CSV."""
        with self._model_file() as model, _unnamed_file(self._inputs(X, reset=False)) as rows:
            output = run("predict", ["--all-inputs", *flags], [model, "-"], stdin=rows)
        for notice in output.notices:
            warn(notice)
        wanted = pyarrow.csv.ConvertOptions(include_columns=columns, column_types=dict.fromkeys(columns, pa.float64()))
        table = pyarrow.csv.read_csv(pa.BufferReader(output.stdout), convert_options=wanted)
        return np.column_stack([column.to_numpy() for column in table.columns])


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    __doc__ = f"""Predicts a class, with a mix of small neural networks that `gradsweep fit` chooses on folds.
    {_SHARED_DOCS}    classes_ : ndarray
        The labels, sorted, and of the type that y had.
    """

    classes_: NDArray[Any]

    def _target(self, y: NDArray[Any], name: str) -> tuple[pa.Array, dict[str, Flag]]:
        if pd.isna(y).any():
            raise ValueError("y contains NaN or another missing label: leave those rows out")
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._class_names = _class_names(self.classes_)
        return pa.array(self._class_names).take(codes), {"class": name, "nominal": name}

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's most probable class."""
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_.take(most_probable)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return a row of probabilities for each row of X, in the order of `classes_`."""
        check_is_fitted(self)
        scores = self._predictions(X, [f"score_{name}" for name in self._class_names], ["--scores"])
        scores /= scores.sum(axis=1, keepdims=True)  # they were rounded to float32
        return scores


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    __doc__ = f"""Predicts a number, with a mix of small neural networks that `gradsweep fit` chooses on folds.
    {_SHARED_DOCS}"""

    def _target(self, y: NDArray[Any], name: str) -> tuple[pa.Array, dict[str, Flag]]:
        y = check_array(y, ensure_2d=False, dtype=[np.float64, np.float32], estimator=self, input_name="y")
        return column_of(y, name), {"regress": name}

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Return each row's predicted value."""
        return self._predictions(X, ["prediction"])[:, 0]


@contextlib.contextmanager
def _unnamed_file(table: pa.Table) -> Iterator[IO[bytes]]:
    """The rows go in a file with no name, so that none stay on the disk even if joblib kills this process."""
    with tempfile.TemporaryFile() as file:
        write_parquet(table, file)
        file.seek(0)
        yield file


def _vector(values: Any) -> NDArray[Any]:
    # Given a series, column_or_1d would make floats of nullable integers and booleans.
    return np.asarray(column_or_1d(np.asarray(values), warn=True))


def _unused_name(wanted: object, default: str, taken: Sequence[str]) -> str:
    """Name a column so that neither a flag nor predict's loose matching can take it for another."""
    def loosely(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    name = wanted if isinstance(wanted, str) and re.fullmatch(r"[^\W\d_]([\w .-]*\w)?", wanted) else default
    while loosely(name) in map(loosely, taken):
        name += "2"
    return name


def _class_names(labels: NDArray[Any]) -> list[str]:
    """Spell labels for the model file. All are quoted if the command would respell one, as it does " a" and "1.0"."""
    if labels.dtype.kind in "biuf":
        return [str(label).lower() if labels.dtype == bool else str(int(label)) for label in labels]
    names = [str(label) for label in labels]
    if all(name.isprintable() for name in names):
        sample = pa.table({"x": range(len(names)), "y": names})
        flags = as_flags({"class": "y", "nominal": "y", "all_inputs": True, "json": True})
        try:
            with _unnamed_file(sample) as rows:
                counts = json.loads(run("data", flags, ["-"], stdin=rows).stdout)["class_counts"]
            if len(names) == len(counts) and set(names) == {count["class"] for count in counts}:
                return names
        except ValueError:  # they became one class, or fit is about to give the reason
            pass
    return [ascii(name) for name in names]
