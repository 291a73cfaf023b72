"""Progress and interrupts, in a real terminal and a real notebook kernel."""

import contextlib
import io
import os
import pty
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from jupyter_client.manager import start_new_kernel

from gradsweep._progress import TerminalProgress

PATIENCE = 120  # seconds, after which a test fails in place of hanging
SETUP = """
import gradsweep, numpy
X = numpy.random.default_rng(1).normal(size=(3000, 10))
y = X[:, 0] * X[:, 1] > 0
"""
# These would run for minutes.
LONG_FIT = "gradsweep.Classifier('100x', folds=100, threads=1).fit(X, y)"
LONG_SWEEP = "gradsweep.sweep('letter', batch=64, rates=0.001, epochs=9999, patience=0, threads=1)"


def commands_using(folder: Path) -> list[int]:
    """The process IDs of the commands that were given a scratch folder within folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if bytes(folder / "gradsweep-") in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def as_seen(written: str) -> str:
    """The text that a terminal shows, where a carriage return starts to overwrite the line."""
    lines = []
    for line in written.split("\n"):
        seen = ""
        for part in line.split("\r"):
            seen = part + seen[len(part):]
        lines.append(seen.rstrip())
    return "\n".join(lines)


@contextlib.contextmanager
def showing_progress_in_a_terminal(code: str) -> Iterator[tuple["subprocess.Popen[bytes]", Callable[[], str]]]:
    """Yield a Python that is drawing its bar, and a function that reads the whole screen after it has ended."""
    screen, terminal = pty.openpty()
    # A shell's background job, as in CI, starts with Ctrl-C ignored.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + SETUP + code
    shown = bytearray()

    def final_screen() -> str:
        with contextlib.suppress(OSError):  # the terminal's end
            while part := os.read(screen, 4096):
                shown.extend(part)
        return as_seen(shown.decode())

    with subprocess.Popen([sys.executable, "-c", code], stderr=terminal, start_new_session=True) as python:
        os.close(terminal)
        try:
            while shown.count(b"\r[") < 2:  # the bar has been redrawn
                assert select.select([screen], [], [], PATIENCE)[0], shown
                shown.extend(os.read(screen, 4096))
            yield python, final_screen
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(python.pid, signal.SIGKILL)
            os.close(screen)


# Ctrl-C signals the whole group, and a debugger or an editor only Python.
@pytest.mark.parametrize("code, send", [(LONG_FIT, os.killpg), (LONG_SWEEP, os.kill)], ids=["fit", "sweep"])
def test_an_interrupt_in_a_terminal(temporary_folder: Path, code: str, send: Any) -> None:
    with showing_progress_in_a_terminal(code) as (python, final_screen):
        assert len(commands_using(temporary_folder)) == 1
        send(python.pid, signal.SIGINT)
        assert python.wait(PATIENCE) == -signal.SIGINT  # as after any KeyboardInterrupt
        assert commands_using(temporary_folder) == []
        assert "Traceback (most recent call last):" in final_screen().splitlines()  # the bar was erased


def test_an_interrupt_while_the_first_bar_is_drawn(monkeypatch: pytest.MonkeyPatch) -> None:
    class InterruptedOnce(io.StringIO):
        interrupted = False

        def flush(self) -> None:
            if not self.interrupted:
                self.interrupted = True
                raise KeyboardInterrupt

    screen, progress = InterruptedOnce(), TerminalProgress()
    monkeypatch.setattr(sys, "stderr", screen)
    with pytest.raises(KeyboardInterrupt):
        progress.show(50, "1 of 2 runs")
    assert as_seen(screen.getvalue()).endswith("1 of 2 runs")
    progress.clear()
    assert as_seen(screen.getvalue()) == ""


def test_a_command_that_is_killed_is_no_value_error(temporary_folder: Path) -> None:
    with showing_progress_in_a_terminal(LONG_FIT) as (python, final_screen):
        os.kill(commands_using(temporary_folder)[0], signal.SIGKILL)
        assert python.wait(PATIENCE) == 1
        assert "RuntimeError: gradsweep ended with status -9" in final_screen()


def test_a_notebook(temporary_folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    kernel, client = start_new_kernel(startup_timeout=PATIENCE)

    def wait_for(kind: str) -> Any:
        deadline = time.monotonic() + PATIENCE
        while (message := client.get_iopub_msg(timeout=deadline - time.monotonic()))["msg_type"] != kind:
            assert message["msg_type"] != "error", message["content"]
        return message["content"]

    try:
        client.execute(SETUP + LONG_FIT, stop_on_error=False)
        bar = wait_for("display_data")
        assert "<progress" in bar["data"]["text/html"]
        assert wait_for("update_display_data")["transient"] == bar["transient"]
        kernel.interrupt_kernel()
        assert wait_for("error")["ename"] == "KeyboardInterrupt"
        assert commands_using(temporary_folder) == []

        client.execute("gradsweep.sweep('iris', hidden=4, trials=1)")
        shown = wait_for("execute_result")["data"]
        assert shown["text/html"].startswith("<iframe") and "gradsweep train iris" in shown["text/plain"]
    finally:
        client.stop_channels()
        kernel.shutdown_kernel()
