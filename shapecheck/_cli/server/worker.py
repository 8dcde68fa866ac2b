"""The one thread that checks, and the order in which it does things.

Work is done in steps of at most one check, and the most urgent job takes the next step. A step
that is interrupted is simply taken again later, so a job keeps no state of its own.
"""

from __future__ import annotations

import gc
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from enum import Enum, IntEnum
from typing import Any, Final, NamedTuple, TypeVar

from shapecheck._cli.server.watching import Interrupted

_Result = TypeVar("_Result")
# The interpreter recurses deeply, and a thread's default stack is small on some systems.
_STACK_BYTES = 64 * 2**20
# The main thread waits this long for its turn, several times for each message.
_SWITCH_SECONDS = 0.001
_POLL_SECONDS = 1.0
# Looking at the disk may take this share of the time at most.
_POLL_SHARE = 50
# Collections are left for the pauses in typing, unless this many objects pile up first.
_OBJECTS_PER_COLLECTION = 200_000
_PAUSES_PER_FULL_COLLECTION = 8


class Priority(IntEnum):
    EDITED_FILE = 0
    QUESTION = 1
    OTHER_FILES = 2
    HINTS = 3


class Again(Enum):
    AGAIN = "the job has taken a step, and needs more"


AGAIN: Final = Again.AGAIN


class _Job(NamedTuple):
    priority: Priority
    step: Callable[[], Any]
    future: Future[Any]


class Worker:
    """`on_failure` is told of a bug in a step whose result nobody awaits."""

    def __init__(self, poll: Callable[[], None], on_failure: Callable[[Exception], None]) -> None:
        # While this is set, the running step should give up.
        self.stop = threading.Event()
        self._poll, self._on_failure = poll, on_failure
        self._wake = threading.Condition()
        self._changes: deque[Callable[[], None]] = deque()
        self._jobs: list[_Job] = []
        self._running: Priority | None = None
        self._next_poll, self._pauses, self._has_worked = 0.0, 0, False

    def start(self) -> None:
        # What has been imported so far lives for good, and need never be searched for cycles.
        gc.freeze()
        gc.set_threshold(_OBJECTS_PER_COLLECTION, 2, 2)
        sys.setswitchinterval(_SWITCH_SECONDS)
        usual = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=self._run, name="checker", daemon=True).start()
        threading.stack_size(usual)

    def change(self, apply: Callable[[], None], interrupts: bool = True) -> None:
        """Have `apply` run before any further step."""
        with self._wake:
            self._changes.append(apply)
            if interrupts:
                self.stop.set()
            self._wake.notify()

    def submit(
        self, priority: Priority, step: Callable[[], _Result | Again], interrupts: bool = False
    ) -> Future[_Result]:
        """With `interrupts`, it does not wait for the end of a less urgent step."""
        future: Future[_Result] = Future()
        with self._wake:
            self._jobs.append(_Job(priority, step, future))
            if interrupts and self._running is not None and self._running > priority:
                self.stop.set()
            self._wake.notify()
        return future

    def _run(self) -> None:
        while True:
            try:
                self._next()()
            except Interrupted:
                pass
            except Exception as error:
                self._on_failure(error)

    def _next(self) -> Callable[[], None]:
        with self._wake:
            self._running = None
            while True:
                if self._changes:
                    return self._changes.popleft()
                self.stop.clear()
                self._jobs = [job for job in self._jobs if not job.future.done()]
                if self._jobs:
                    job = min(self._jobs, key=lambda job: job.priority)
                    self._running, self._has_worked = job.priority, True
                    return lambda: _take_step(job)
                if self._has_worked:
                    return self._collect
                if (wait := self._next_poll - time.monotonic()) <= 0:
                    return self._look_at_disk
                self._wake.wait(wait)

    def _collect(self) -> None:
        self._pauses, self._has_worked = self._pauses + 1, False
        gc.collect(1 if self._pauses % _PAUSES_PER_FULL_COLLECTION else 2)

    def _look_at_disk(self) -> None:
        start = time.thread_time()
        try:
            self._poll()
        finally:
            pause = max(_POLL_SECONDS, (time.thread_time() - start) * _POLL_SHARE)
            self._next_poll = time.monotonic() + pause


def _take_step(job: _Job) -> None:
    # The editor may have cancelled it meanwhile.
    with suppress(InvalidStateError):
        try:
            if (result := job.step()) is not AGAIN:
                job.future.set_result(result)
        except Exception as error:
            job.future.set_exception(error)
