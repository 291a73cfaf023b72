"""Progress and interrupts, in a real terminal and a real notebook kernel."""

import contextlib
import os
import pty
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from jupyter_client.manager import start_new_kernel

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


@contextlib.contextmanager
def showing_progress_in_a_terminal(code: str) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    screen, terminal = pty.openpty()
    # A shell's background job, as in CI, starts with Ctrl-C ignored.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + SETUP + code
    with subprocess.Popen([sys.executable, "-c", code], stderr=terminal, start_new_session=True) as python:
        os.close(terminal)
        try:
            shown = b""
            while shown.count(b"\r[") < 2:  # the bar has been redrawn
                assert select.select([screen], [], [], PATIENCE)[0], shown
                shown += os.read(screen, 4096)
            yield python, screen
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(python.pid, signal.SIGKILL)
            os.close(screen)


# Ctrl-C signals the whole group, and a debugger or an editor only Python.
@pytest.mark.parametrize("code, send", [(LONG_FIT, os.killpg), (LONG_SWEEP, os.kill)], ids=["fit", "sweep"])
def test_an_interrupt_in_a_terminal(temporary_folder: Path, code: str, send: Any) -> None:
    with showing_progress_in_a_terminal(code) as (python, screen):
        assert len(commands_using(temporary_folder)) == 1
        send(python.pid, signal.SIGINT)
        assert python.wait(PATIENCE) == -signal.SIGINT  # as after any KeyboardInterrupt
        assert commands_using(temporary_folder) == []
        assert b" \rTraceback" in os.read(screen, 4096)  # the bar was erased


def test_a_command_that_is_killed_is_no_value_error(temporary_folder: Path) -> None:
    with showing_progress_in_a_terminal(LONG_FIT) as (python, screen):
        os.kill(commands_using(temporary_folder)[0], signal.SIGKILL)
        assert python.wait(PATIENCE) == 1
        shown = b""
        with contextlib.suppress(OSError):  # the terminal's end
            while part := os.read(screen, 4096):
                shown += part
        assert b"RuntimeError: gradsweep ended with status -9" in shown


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
