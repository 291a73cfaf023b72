"""Finds and runs the gradsweep command."""

import contextlib
import functools
import importlib.metadata
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from ._progress import Progress, progress_for_stderr

StrPath: TypeAlias = str | os.PathLike[str]
Flag: TypeAlias = StrPath | bool | float | Iterable[str | float | Iterable[int]] | None

_PROGRESS_LINE = re.compile(r" *(\d+)%  (.*)")
_SUGGESTED_COMMAND = "\nOne way to load it:\n  "
_ERROR, _WARNING = "gradsweep: ", "warning: "
_BAD_INPUT = 2


class GradsweepWarning(UserWarning):
    """The command finished, but has a doubt about the data or the result."""


class Output(NamedTuple):
    stdout: bytes
    notices: list[str]  # the lines of standard error, less progress and warnings


@functools.cache
def find_command() -> Path:
    """Return the path of the `gradsweep` command that was installed with this package, whatever is on PATH."""
    name = "gradsweep.exe" if os.name == "nt" else "gradsweep"
    recorded = [Path(file.locate()) for file in importlib.metadata.files("gradsweep") or [] if file.name == name]
    # pip install --target moves the command after it has recorded the path.
    for path in [Path(__file__).parents[1] / "bin" / name, *recorded]:
        if path.is_file():
            return path.resolve()
    raise FileNotFoundError("the gradsweep command is missing from this installation: install the package again")


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gradsweep-") as folder:
        yield Path(folder)


def as_flags(keywords: Mapping[str, Flag]) -> list[str]:
    """Spell `weight_decay=[0, 0.1]` as `--weight-decay=0,0.1`. None leaves a flag out."""
    return [f"--{name.rstrip('_').replace('_', '-')}={_spell(value)}"
            for name, value in keywords.items() if value is not None]


def _spell(value: Flag, separator: str = ",") -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (str, os.PathLike)):
        return os.fspath(value)
    if isinstance(value, Iterable):
        return separator.join(_spell(item, "x") for item in value)  # the inner lists are networks, such as 64x32
    return str(value)


def run(command: str, flags: Iterable[str], arguments: Iterable[StrPath], *, scratch: Path | None = None,
        stdin: IO[bytes] | None = None, verbose: int = 0) -> Output:
    """Run a command to its end, or stop it and wait if this process is interrupted.

    Messages name the files in scratch without their folder, which will soon be gone.
    """
    progress = progress_for_stderr() if verbose else Progress()
    environment = {**os.environ, "GRADSWEEP_PROGRESS_EVERY": "250ms"} if progress.live else None
    words = [command, *flags, "--", *(os.fspath(argument) for argument in arguments)]
    lines: list[str] = []
    failed = False
    with tempfile.TemporaryFile() as stdout, subprocess.Popen(
        [find_command(), *words], stdin=stdin or subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE,
        env=environment, encoding="utf-8", errors="replace",
    ) as child:
        assert child.stderr is not None
        try:
            for line in child.stderr:
                line = without_folder(line.rstrip("\n"), scratch)
                failed = failed or line.startswith(_ERROR)
                step = None if failed else _PROGRESS_LINE.fullmatch(line)
                if not step:
                    lines.append(line)
                if step and progress.live:
                    progress.show(int(step[1]), step[2])
                elif verbose > 1 and not failed and not line.startswith(_WARNING):
                    progress.clear()
                    print(line, file=sys.stderr, flush=True)
            child.wait()
        except BaseException:
            _stop(child)
            raise
        finally:
            progress.clear()
        if child.returncode != 0:
            raise _exception(child.returncode, lines, [without_folder(word, scratch) for word in words])
        for line in lines:
            if line.startswith(_WARNING):
                warn(line.removeprefix(_WARNING))
        stdout.seek(0)
        return Output(stdout.read(), [line for line in lines if not line.startswith(_WARNING)])


def warn(message: str) -> None:
    """Warn at the line that called into this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, GradsweepWarning, stacklevel=level)


def without_folder(text: str, folder: Path | None) -> str:
    return text.replace(f"{folder}{os.sep}", "") if folder else text


def _stop(child: "subprocess.Popen[str]") -> None:
    """Let the command save its runs. A second interrupt kills it."""
    try:
        child.terminate()
        child.communicate()
    finally:
        child.kill()
        child.wait()


def _exception(status: int, lines: list[str], words: list[str]) -> BaseException:
    if status in (128 + signal.SIGINT, -signal.SIGINT):  # Ctrl-C reached the command, and this is not the main thread
        return KeyboardInterrupt()
    _, reported, message = "\n".join(["", *lines]).partition("\n" + _ERROR)
    if not reported:  # a crash also has status 2
        return RuntimeError("\n".join([f"gradsweep ended with status {status}", *lines[:40]]))
    message, suggested, command_line = re.sub("^standard input[,:] ", "", message).partition(_SUGGESTED_COMMAND)
    if suggested:
        added = shlex.split(command_line)[1 + len(words):]
        message += f"\nOne way to load it is with the options {_as_keywords(added)}"
    return ValueError(message) if status == _BAD_INPUT else RuntimeError(message)


def _as_keywords(words: list[str]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for flag, value in zip(words[::2], words[1::2]):
        values.setdefault(flag.removeprefix("--").replace("-", "_"), []).append(value)
    return {name: ",".join(listed) for name, listed in values.items()}
