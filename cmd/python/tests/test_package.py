"""The installed wheel, and the examples in the docs."""

import importlib.metadata
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

import gradsweep

REPOSITORY = Path(__file__).parents[3]


def test_the_command_is_installed_and_found_without_the_path(monkeypatch: pytest.MonkeyPatch) -> None:
    installed = shutil.which("gradsweep", path=sysconfig.get_path("scripts"))
    assert installed and subprocess.check_output([installed, "--version"]).startswith(b"gradsweep version")
    monkeypatch.setenv("PATH", "")
    gradsweep.find_command.cache_clear()
    assert gradsweep.find_command().samefile(installed)


def test_the_wheel_has_a_platform_types_and_licences() -> None:
    wheel = importlib.metadata.distribution("gradsweep")
    assert re.search(r"Tag: py3-none-(manylinux|macosx|win)_", wheel.read_text("WHEEL") or "")
    assert Path(gradsweep.__file__).with_name("py.typed").exists()
    assert wheel.read_text("licenses/LICENSE") == (REPOSITORY / "LICENSE").read_text()
    assert wheel.read_text("licenses/data-credits/CREDITS.md")

    _, *parts = re.split(r"(?m)^==== (\S+) ====$", wheel.read_text("licenses/THIRD-PARTY-LICENSES") or "")
    licensed = {module for module, text in zip(parts[::2], parts[1::2]) if text.strip()}
    build = subprocess.check_output(["go", "version", "-m", gradsweep.find_command()], text=True)
    assert licensed == {"Go", *re.findall(r"\tdep\t(\S+)", build)}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page: str, shop: pd.DataFrame, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    examples = re.findall(r"(?s)```python\n(.*?)```", (REPOSITORY / page).read_text(encoding="utf-8"))
    assert examples
    monkeypatch.chdir(tmp_path)
    shop.drop(columns="price").to_parquet("mydata.parquet")
    exec("\n".join(examples), {})
