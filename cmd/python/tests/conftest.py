import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """Every test also checks that no file is left in the temporary folder or in the working one."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GRADSWEEP_OPENCL_LIBRARY", "absent")  # looking for a GPU would take most of the time
    yield folder
    assert [path for path in folder.iterdir() if not path.name.startswith("sklearn_testing_")] == []


@pytest.fixture
def shop() -> pd.DataFrame:
    """A table in which region and weight decide price, and region alone decides class."""
    random = np.random.default_rng(1)
    region, weight = random.integers(4, size=240), random.normal(size=240)
    return pd.DataFrame({
        "region": np.array(["NA", "", "a,b", None])[region],
        "weight": weight,
        "price": 100 + 10 * region + weight,
        "class": np.array(["north", "none", "both", "unknown"])[region],
    })
