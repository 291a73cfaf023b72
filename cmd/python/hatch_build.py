"""Compiles the command into the wheel, for the platform that GOOS and GOARCH name."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

REPOSITORY = Path(__file__).resolve().parents[2]
COMMAND = "./cmd/gradsweep"

# The Linux binary loads glibc, for dlopen, but needs no particular version of it. Go needs macOS 12.
PLATFORM_TAGS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


def go(*arguments: str) -> str:
    environment = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.check_output(["go", *arguments], cwd=REPOSITORY, env=environment, encoding="utf-8").strip()


def third_party_licences() -> bytes:
    """A binary must carry the licences of all that is compiled into it."""
    listed = go("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", COMMAND)
    folders = {"Go": go("env", "GOROOT")} | dict(line.split(" ", 1) for line in sorted(listed.splitlines()) if line)
    sections = []
    for module, folder in folders.items():
        files = licence_files(Path(folder))
        sections += [f"==== {module} ====\n".encode(), *(file.read_bytes() for file in files)]
    return b"\n".join(sections)


def licence_files(folder: Path) -> list[Path]:
    names = ("LICENSE", "LICENCE", "UNLICENSE", "COPYING", "NOTICE")
    return [path for path in sorted(folder.iterdir()) if path.is_file() and path.name.upper().startswith(names)]


class CommandHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            raise RuntimeError("a source distribution would lack the Go code: build the wheel, from a clone")
        if not shutil.which("go"):
            raise RuntimeError("building gradsweep needs Go on the path: install Go, or a release's wheel")
        self.scratch = tempfile.TemporaryDirectory()
        scratch = Path(self.scratch.name)

        system, processor = go("env", "GOOS", "GOARCH").split()
        this_platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = "py3-none-" + PLATFORM_TAGS.get((system, processor), this_platform)
        build_data["pure_python"] = False

        binary = scratch / ("gradsweep.exe" if system == "windows" else "gradsweep")
        go("build", "-ldflags=-s -w", "-o", str(binary), COMMAND)
        build_data["shared_scripts"][str(binary)] = binary.name

        third_party = scratch / "THIRD-PARTY-LICENSES"
        third_party.write_bytes(third_party_licences())
        licences = {REPOSITORY / "LICENSE": "LICENSE", third_party: third_party.name}
        for path in (REPOSITORY / "internal/dataset/bundled").iterdir():
            if path.suffix not in (".gz", ".go"):
                licences[path] = f"data-credits/{path.name}"
        for path, name in licences.items():
            build_data["force_include"][str(path)] = f"gradsweep-{self.metadata.version}.dist-info/licenses/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
