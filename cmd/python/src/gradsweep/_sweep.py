"""The command sweep, with its results as data frames."""

import html
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ._command import Flag, as_flags, run, scratch_folder, without_folder
from ._tables import is_frame, table_of, write_parquet


@dataclass(frozen=True, repr=False, eq=False)
class SweepResult:
    """What a sweep found. It prints as the command's answer, and shows its report in a notebook.

    Accuracies and R² are fractions everywhere, as in the JSON.
    """

    answers: list[dict[str, Any]]
    """As in the JSON: one for each data set, family and target, with its "advice"."""
    runs: pd.DataFrame
    """A row for each setting and trial."""
    summary: pd.DataFrame
    """A row for each setting."""
    curves: pd.DataFrame
    """A row for each run and each point at which it was scored."""
    html: str
    """The report, a page that stands alone."""
    text: str
    """What the command prints."""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # In a frame, the report's styles and the notebook's stay apart.
        return (f'<iframe title="gradsweep report" sandbox srcdoc="{html.escape(self.html)}" '
                'style="width: 100%; height: 45em; border: 0; resize: vertical; background: white"></iframe>')


def sweep(data: Any, class_: str | int | None = None, *, verbose: int = 2, **flags: Any) -> SweepResult:
    """Find which learning rate and batch size suit a table, or train a grid of settings.

    Parameters
    ----------
    data : data frame, path or str
        A frame of pandas, Polars or Arrow, a file, a folder of files, or a bundled name such as "iris". Columns get
        their roles as a file's do, so an ID is no input. A frame's index is left out.
    class_ : str, optional
        The column of classes. To predict a number, give `regress=COLUMN` in its place.
    verbose : int, default=2
        0 prints nothing, 1 shows progress in a terminal or a notebook, and 2 also prints the command's notices.
    **flags
        Those of `gradsweep sweep`, such as `batch=[16, 64]`, `weight_decay=0.01`, `hidden=[32, (64, 64)]` or
        `nesterov=True`. `test` may be a frame too. Nothing stays on the disk unless `out` names a folder.

    Raises
    ------
    ValueError
        With the command's message, if the data or a flag is refused.
    """
    with scratch_folder() as scratch:
        source = _as_source(data, scratch / "data.parquet")
        folder = flags.get("out") or scratch / "results"
        given: dict[str, Flag] = {"class": class_, **flags, "out": folder, "json": True}
        if flags.get("test") is not None:
            given["test"] = _as_source(flags["test"], scratch / "test.parquet")
        document = json.loads(run("sweep", as_flags(given), [source], scratch=scratch, verbose=verbose).stdout)
        page = Path(document["report"]).read_text(encoding="utf-8")
        tidy = scratch / "curves.csv"
        text = run("report", as_flags({"tidy": tidy}), [folder], scratch=scratch).stdout.decode(errors="replace")
        lines = [line for line in text.splitlines() if str(scratch / "results") not in line and str(tidy) not in line]
        return SweepResult(
            answers=document.get("answers") or [], runs=_frame(document["runs"]), summary=_frame(document["summary"]),
            curves=_curves(tidy), html=without_folder(page, scratch),
            text=without_folder("\n".join(lines), scratch).strip("\n"))


def _as_source(data: Any, path: Path) -> str:
    if isinstance(data, (str, os.PathLike)):
        return os.fsdecode(data)
    if not is_frame(data):
        raise TypeError(f"sweep takes a data frame, a path or a bundled name, but was given {type(data).__name__}")
    with path.open("wb") as file:
        write_parquet(table_of(data), file)
    return str(path)


def _frame(records: list[dict[str, Any]] | None) -> pd.DataFrame:
    """Flatten the JSON's rows, with the names of the CSV files, so that they can be grouped and joined to curves."""
    rows = []
    for record in records or []:
        row = {**record, "hidden": "x".join(map(str, record["hidden"] or [0]))}
        row |= row.pop("counts", None) or {}
        row |= {f"{name}_to_best": count for name, count in (row.pop("counts_to_best", None) or {}).items()}
        rows.append(row)
    return pd.DataFrame(rows)


def _curves(tidy: Path) -> pd.DataFrame:
    curves = pd.read_csv(tidy, dtype={"dataset": str, "hidden": str}, keep_default_na=False, na_values=["", "NaN"],
                         float_precision="round_trip", low_memory=False)
    per_cent = [name for name in curves.columns if name.endswith(("_accuracy", "_r2"))]
    curves[per_cent] = curves[per_cent] / 100
    return curves
