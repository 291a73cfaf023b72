import html
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

from gradsweep import find_command, sweep

SMALL_GRID: dict[str, Any] = {"batch": 16, "rates": 0.01, "hidden": 8, "epochs": 5, "trials": 1}


def test_the_answers_are_the_commands(shop: pd.DataFrame, tmp_path: Path, temporary_folder: Path) -> None:
    table = shop.drop(columns="price")
    table.to_parquet(tmp_path / "data.parquet")
    words = "sweep data.parquet --class class --hidden 8 --trials 2 --json".split()
    document = json.loads(subprocess.check_output([find_command(), *words], cwd=tmp_path))

    result = sweep(table, "class", hidden=8, trials=2)
    assert result.answers == document["answers"] and result.answers[0]["advice"]["batch"] >= 1
    assert result.runs["digest"].tolist() == [run["digest"] for run in document["runs"]]
    assert result.runs["operations"].tolist() == [run["counts"]["operations"] for run in document["runs"]]
    assert len(result.summary) == len(document["summary"])
    assert "gradsweep train data.parquet" in repr(result)
    assert str(temporary_folder) not in result.text + result.html
    assert "<svg" in result.html and f'srcdoc="{html.escape(result.html)}"' in result._repr_html_()


@pytest.mark.parametrize("target, score", [
    ({"class_": "class"}, "holdout_accuracy"), ({"regress": "price"}, "holdout_r2"),
])
def test_runs_join_curves_in_one_unit(shop: pd.DataFrame, target: dict[str, Any], score: str) -> None:
    result = sweep(shop, **target, batch=np.array([8, 16]), rates=np.float64(0.01), hidden=[0, (8, 4)], epochs=5,
                   trials=2, weight_decay=0.5, no_shuffle=False, patience=None)
    assert set(result.runs["hidden"]) == {"0", "8x4"} and set(result.runs["weight_decay"]) == {0.5}
    best = result.runs.merge(result.curves, left_on=["hidden", "batch", "trial", "best_epoch"],
                             right_on=["hidden", "batch", "trial", "epoch"])
    assert len(best) == 8
    np.testing.assert_allclose(best[score + "_x"], best[score + "_y"], atol=1e-6)


def test_columns_get_their_roles_as_in_a_file(shop: pd.DataFrame, capsys: pytest.CaptureFixture[str]) -> None:
    plain = sweep(shop, "class", **SMALL_GRID, verbose=0)
    assert capsys.readouterr() == ("", "")
    with_id = sweep(shop.assign(id=shop.index + 7).set_index(shop["weight"]), "class", **SMALL_GRID)
    assert with_id.runs["digest"].tolist() == plain.runs["digest"].tolist()
    assert "left out" in capsys.readouterr().err


def test_a_test_frame(shop: pd.DataFrame) -> None:
    wrong = shop[:40].assign(**{"class": "north", "region": ""})
    assert sweep(shop[40:], "class", test=wrong, **SMALL_GRID).runs["test_accuracy"].tolist() == [0]


def test_out_keeps_the_results_and_resumes(shop: pd.DataFrame, tmp_path: Path) -> None:
    first = sweep(shop, "class", out=tmp_path / "kept", **SMALL_GRID)
    again = sweep(shop, "class", out=tmp_path / "kept", **SMALL_GRID)
    assert again.runs["seconds"].tolist() == first.runs["seconds"].tolist()
    assert str(tmp_path / "kept" / "report.html") in again.text


def test_a_bundled_name_or_a_path(shop: pd.DataFrame, tmp_path: Path) -> None:
    assert sweep("iris", preset="study", **SMALL_GRID).runs["dataset"].tolist() == ["iris"]
    shop.to_csv(tmp_path / "shop.csv", index=False)
    assert sweep(tmp_path / "shop.csv", **SMALL_GRID).runs["dataset"].tolist() == ["shop"]


@pytest.mark.parametrize("flags, message", [
    ({"class_": "colour"}, '^"?data.parquet.*"colour"'),
    ({"class_": "price"}, "One way to load it is with the options {'regress': "),
    ({"batches": 3}, "not defined: -batches"),
    ({"batch": -1}, "--batch"),
])
def test_bad_input(shop: pd.DataFrame, flags: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        sweep(shop, **flags)


def test_a_matrix_is_refused() -> None:
    with pytest.raises(TypeError, match="ndarray"):
        sweep(np.eye(3))
