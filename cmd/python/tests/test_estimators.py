import datetime
import decimal
import io
import json
import pickle
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from gradsweep import Classifier, GradsweepWarning, Regressor, find_command

BUDGET = "0.01x"
INPUTS = ["region", "weight"]


def command(*words: str | Path) -> str:
    return subprocess.run([find_command(), *words], check=True, capture_output=True, text=True).stdout


# These are check_estimator's checks, and none is expected to fail. Many fit noise, of which the command warns.
@pytest.mark.filterwarnings("ignore::gradsweep.GradsweepWarning")
@parametrize_with_checks([Classifier(BUDGET), Regressor(BUDGET)])  # type: ignore[untyped-decorator]
def test_check_estimator(estimator: Any, check: Callable[[Any], None]) -> None:
    check(estimator)


@pytest.mark.filterwarnings("ignore::gradsweep.GradsweepWarning")
def test_column_names_are_checked_as_in_scikit_learn() -> None:
    check_dataframe_column_names_consistency("Classifier", Classifier(BUDGET))


@pytest.mark.parametrize("kind, flag, target", [(Classifier, "--class", "class"), (Regressor, "--regress", "price")])
def test_the_model_is_the_commands(shop: pd.DataFrame, tmp_path: Path, kind: Any, flag: str, target: str) -> None:
    table, theirs, ours = tmp_path / "shop.parquet", tmp_path / "theirs", tmp_path / "ours"
    shop[[*INPUTS, target]].to_parquet(table)
    summary = json.loads(command("fit", table, flag, target, "--budget", BUDGET, "--seed", "7", "--folds", "3",
                                 "--model", theirs, "--json"))
    model = kind(BUDGET, seed=7, folds=3).fit(shop[INPUTS], shop[target])
    assert (model.estimate_, model.mix_) == (summary["estimate"], summary["mix"])

    model.save(ours)
    predictions = command("predict", theirs, table)
    assert command("predict", ours, table) == predictions
    expected = pd.read_csv(io.StringIO(predictions), float_precision="round_trip")["prediction"]
    assert model.predict(shop[INPUTS]).tolist() == expected.tolist()

    model.save_onnx(tmp_path / "ours.onnx")
    command("export", ours, "--onnx", tmp_path / "theirs.onnx")
    assert (tmp_path / "ours.onnx").read_bytes() == (tmp_path / "theirs.onnx").read_bytes()


@pytest.mark.parametrize("save", [Classifier.save, Classifier.save_onnx])
def test_saving_replaces_only_a_file_of_its_kind(shop: pd.DataFrame, tmp_path: Path, save: Any) -> None:
    model = Classifier(BUDGET).fit(shop[INPUTS], shop["class"])
    save(model, tmp_path / "saved")
    first = (tmp_path / "saved").read_bytes()
    save(model.set_params(seed=2).fit(shop[INPUTS], shop["class"]), tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() != first
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    with pytest.raises(ValueError, match="table.csv"):
        save(model, tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == "a,b\n1,2\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["saved", "table.csv"]


@pytest.mark.parametrize("labels", [
    [2, 10, -1], np.array([0, 100, 255], np.uint8), [1.0, 2.0, 1e7], [True, False], [2**62, 2**62 + 1],
    ["NA", "", "a,b"], ["yes", "Yes", "YES"], ["a", " a", "' a'", "a\n"], ["1", "1.0", "+1", "01", "1.5", "1.50"],
    ["=A1", "'=A1", '"', "?"], ["\u00e9", "e\u0301", "a b", "a\u00a0b", "猫"], ["true", "True", "0", "-0", "1e3"],
    ["1.0", "2.0"], ["1,000", "1000"], ["a", "a\0b"], np.array(["no", "yes"], object),
], ids=repr)
def test_labels_come_back_as_they_went_in(labels: Any) -> None:
    codes = np.arange(30 * len(labels)) % len(labels)
    X = np.eye(len(labels))[codes] + np.random.default_rng(1).normal(scale=0.01, size=(len(codes), len(labels)))
    y = np.asarray(labels)[codes]
    model = Classifier(BUDGET).fit(X, y)
    np.testing.assert_array_equal(model.classes_, np.unique(y), strict=True)
    np.testing.assert_array_equal(model.predict(X), y, strict=True)
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1, rtol=1e-12)


@pytest.mark.parametrize("convert", [
    lambda X: X, lambda X: X.astype({"region": "category"}), lambda X: X.convert_dtypes(), lambda X: X.astype(object),
    lambda X: X.convert_dtypes(dtype_backend="pyarrow"), lambda X: X.set_axis(range(len(X), 0, -1)),
    lambda X: X.set_axis([5, 3], axis=1), pa.table, lambda X: X.to_numpy(), lambda X: X.to_numpy().tolist(),
], ids=["plain", "category", "nullable", "object", "arrow types", "index", "numbered", "arrow", "array", "lists"])
def test_every_form_of_a_table_gives_the_same_predictions(shop: pd.DataFrame, convert: Callable[[Any], Any]) -> None:
    X, y = shop[INPUTS], shop["class"]
    expected = Classifier(BUDGET).fit(X, y).predict_proba(X)
    model = Classifier(BUDGET).fit(convert(X), y)
    np.testing.assert_array_equal(model.predict_proba(convert(X)), expected)
    assert model.score(convert(X), y) == 1  # so "NA", "", "a,b" and a gap are four things


STEPS = np.arange(200)
DECIDING_COLUMNS = {
    "id": STEPS,
    "patient_id": STEPS // 5,
    "y": STEPS >= 100,
    "Y_": STEPS * 0.5,
    "2": STEPS * 0.5,
    "size, cm": [decimal.Decimal(int(step)) / 4 for step in STEPS],
    "bins": pd.cut(STEPS, 4),
    "day": [datetime.date(2020, 1, 1) + datetime.timedelta(int(step) // 100 * 200) for step in STEPS],
    "moment": pd.Timestamp("2020-01-01", tz="Asia/Tokyo") + pd.to_timedelta(STEPS // 100 * 7, "h"),
    "month": pd.period_range("2020-01", periods=2, freq="M")[STEPS // 100],
    "wait": pd.to_timedelta(STEPS, "s"),
    "sparse": pd.arrays.SparseArray(STEPS // 100),
}


@pytest.mark.parametrize("name", DECIDING_COLUMNS)
def test_every_column_is_an_input(name: str) -> None:
    X = pd.DataFrame({name: DECIDING_COLUMNS[name], "noise": np.random.default_rng(1).normal(size=200), "none": None})
    assert Classifier(BUDGET).fit(X, STEPS >= 100).score(X, STEPS >= 100) > 0.9


def test_numbers_that_are_declared_categories_are_not_ordered(shop: pd.DataFrame) -> None:
    X = shop[["weight"]].assign(code=pd.Categorical(pd.factorize(shop["class"])[0]))
    model = Classifier(BUDGET).fit(X, shop["class"])
    with pytest.warns(GradsweepWarning, match="categories of .*code.* that training never saw") as caught:
        model.predict(X.assign(code=9))
    assert caught[0].filename == __file__


@pytest.mark.parametrize("dtype, expected", [("Int64", np.int64), ("boolean", bool), ("category", np.int64)])
def test_labels_of_pandas_types(dtype: Any, expected: type) -> None:
    y = pd.Series(STEPS // 100).astype(dtype)
    assert Classifier(BUDGET).fit(STEPS[:, None].astype(">f8"), y).classes_.dtype == expected


@pytest.mark.parametrize("column", [
    pa.array(["yes", "Yes"] * 100),
    pa.DictionaryArray.from_arrays(pa.array(STEPS % 2, pa.uint8()), pa.array(["NA", ""], pa.string_view())),
], ids=["case", "as Polars has categories"])
def test_categories_stay_apart(column: Any) -> None:
    X = pa.table({"answer": column})
    assert Classifier(BUDGET).fit(X, STEPS % 2).score(X, STEPS % 2) == 1


def test_true_is_one() -> None:
    X = pd.DataFrame({"dummy": STEPS >= 100})
    assert Classifier(BUDGET).fit(X, STEPS >= 100).score(X.astype(int), STEPS >= 100) == 1


def test_a_duration_has_one_unit() -> None:
    X = pd.DataFrame({"wait": pd.to_timedelta(STEPS, "s")})
    model = Regressor(BUDGET).fit(X.astype("timedelta64[ns]"), STEPS)
    assert model.score(X.astype("timedelta64[s]"), STEPS) > 0.9


def test_a_target_far_from_zero_keeps_its_digits(shop: pd.DataFrame) -> None:
    y = shop["price"] + 1.7e9
    assert Regressor(BUDGET).fit(shop[INPUTS], y).score(shop[INPUTS], y) > 0.9


@pytest.mark.filterwarnings("ignore::gradsweep.GradsweepWarning")
def test_groups_keep_the_estimate_honest() -> None:
    random, patient = np.random.default_rng(1), np.arange(200) // 10
    X, y = random.normal(size=(20, 30))[patient] + random.normal(scale=0.1, size=(200, 30)), patient // 2 % 2
    assert Classifier(BUDGET).fit(X, y).estimate_["model"]["accuracy"] > 0.95
    assert Classifier(BUDGET).fit(X, y, groups=patient).estimate_["model"]["accuracy"] < 0.8
    with sklearn.config_context(enable_metadata_routing=True):
        results = cross_validate(Classifier(BUDGET).set_fit_request(groups=True), X, y, cv=GroupKFold(2),
                                 params={"groups": patient}, return_estimator=True)
    assert max(model.estimate_["model"]["accuracy"] for model in results["estimator"]) < 0.9


def test_pipelines_clones_and_pickles(shop: pd.DataFrame) -> None:
    X, y = shop[INPUTS], shop["price"]
    pipeline = make_pipeline(SimpleImputer(strategy="constant", fill_value="gap"), Regressor(BUDGET))
    assert min(cross_val_score(pipeline, X, y, cv=2)) > 0.9
    restored = pickle.loads(pickle.dumps(pipeline.fit(X, y)))
    np.testing.assert_array_equal(restored.predict(X), clone(pipeline).fit(X, y).predict(X))


@pytest.mark.parametrize("parameters, change, message", [
    ({"budget": "lots"}, {}, "^--budget"),
    ({"folds": 1}, {}, "^--folds cannot be 1: give a whole number from 2 to 1000$"),
    ({"options": {"epochs": 3}}, {}, "^--epochs belongs to sweep"),
    ({}, {"weight": np.inf}, '"weight"'),
    ({}, {"weight": [1.5, "two"] * 120}, "column 'weight' does not hold values of one type"),
    ({}, {"weight": [[1, 2]] * 240}, '"weight"'),
    ({}, {"weight": 1j}, "column 'weight'"),
    ({}, {"class": ["a", None] * 120}, "missing label"),
    ({}, {"class": "a"}, "one class"),
])
def test_bad_input(shop: pd.DataFrame, parameters: dict[str, Any], change: dict[str, Any], message: str) -> None:
    model, bad = Classifier(BUDGET).fit(shop[INPUTS], shop["class"]), shop.assign(**change)
    with pytest.raises(ValueError, match=message):
        model.set_params(**parameters).fit(bad[INPUTS], bad["class"])
    with pytest.raises(sklearn.exceptions.NotFittedError):
        model.predict(shop[INPUTS])


def test_options_settle_a_refusal(shop: pd.DataFrame) -> None:
    y = shop["price"].mask(shop.index % 20 == 0, -999)
    with pytest.raises(ValueError, match="One way to load it is with the options {'missing': '-999'}$"):
        Regressor(BUDGET).fit(shop[INPUTS], y)
    assert Regressor(BUDGET, options={"missing": -999}).fit(shop[INPUTS], y).score(shop[INPUTS], shop["price"]) > 0.9


def test_only_warnings_and_what_is_asked_for_reach_a_log(capfd: pytest.CaptureFixture[str]) -> None:
    X, y = np.random.default_rng(1).normal(size=(2, 100, 1))
    with pytest.warns(GradsweepWarning, match="^no candidate predicts"):
        Regressor(BUDGET).fit(X, y[:, 0])
    assert capfd.readouterr() == ("", "")
    Regressor(BUDGET, verbose=2).fit(X, X[:, 0])
    assert "100 rows" in capfd.readouterr().err
