"""One line of progress that is redrawn in place, in a terminal or a notebook."""

import html
import shutil
import sys
from typing import Any


class Progress:
    """Draws nothing, as suits a log."""

    live = False

    def show(self, percent: int, status: str) -> None:
        pass

    def clear(self) -> None:
        pass


class TerminalProgress(Progress):
    live = True
    _drawn = 0  # characters

    def show(self, percent: int, status: str) -> None:
        line = f"[{'=' * (percent // 5):<20}] {percent:3}%  {status}"[: shutil.get_terminal_size().columns - 1]
        self._drawn = max(self._drawn, len(line))  # before the print, which an interrupt may cut short
        print("\r" + line.ljust(self._drawn), end="", file=sys.stderr, flush=True)
        self._drawn = len(line)

    def clear(self) -> None:
        if self._drawn:
            print("\r" + " " * (self._drawn + len("^C")), end="\r", file=sys.stderr, flush=True)
            self._drawn = 0


class NotebookProgress(Progress):
    live = True
    _output: Any = None  # IPython's DisplayHandle

    def show(self, percent: int, status: str) -> None:
        bar = f'<progress max="100" value="{percent}"></progress> {percent}% {html.escape(status)}'
        forms = {"text/html": bar, "text/plain": f"{percent}%  {status}"}
        if self._output is None:
            self._output = sys.modules["IPython.display"].DisplayHandle()
            self._output.display(forms, raw=True)
        else:
            self._output.update(forms, raw=True)

    def clear(self) -> None:
        if self._output is not None:
            self._output.update({"text/html": "", "text/plain": ""}, raw=True)


def progress_for_stderr() -> Progress:
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return NotebookProgress()
    return TerminalProgress() if sys.stderr is not None and sys.stderr.isatty() else Progress()
