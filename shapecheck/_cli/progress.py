"""A counter on the terminal for runs that take a while."""

from __future__ import annotations

import time
from typing import TextIO


class Progress:
    """Rewrites one line of `stream`, if that is a terminal, once `delay` seconds have passed."""

    def __init__(self, total: int, stream: TextIO, delay: float = 1.0) -> None:
        self._total = total
        self._stream = stream if stream.isatty() else None
        self._start = time.monotonic() + delay
        self._done = 0
        self._shown = ""

    def advance(self) -> None:
        """Count one more file."""
        self._done += 1
        if self._stream and time.monotonic() >= self._start:
            self._shown = f"Checked {self._done} of {self._total} files"
            print("\r" + self._shown, end="", file=self._stream, flush=True)

    def clear(self) -> None:
        """Take the counter away, before anything else is printed."""
        if self._shown:
            print("\r" + " " * len(self._shown) + "\r", end="", file=self._stream, flush=True)
            self._shown = ""
