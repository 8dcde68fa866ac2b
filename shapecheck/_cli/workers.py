"""Spreads files over processes, and hands their results back in the files' order.

A file's size says little about its cost, so each worker takes the next file when it is free. The
largest go first, so that all end together.
"""

from __future__ import annotations

import atexit
import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from shapecheck._cli.file_checker import FileChecker
from shapecheck._cli.messages import Message, Result
from shapecheck._engine.source.project import SourceFile

# Each process loads the stubs again, which less source than this does not repay.
_BYTES_PER_WORKER = 10_000

# Most objects are in cycles, and live as long as their file's check. Python's own setting, a search
# for garbage after each 700 new objects, takes a third of a run. This many are about 300 MB.
_OBJECTS_PER_COLLECTION = 2_500_000

_checker: FileChecker


def check_files(
    checker: FileChecker, files: Sequence[SourceFile], workers: int | None
) -> Iterator[Result]:
    """The result of each file in turn."""
    collect_rarely()
    known = {file: checker.recall(file) for file in files}
    sizes = {file: _size_of(file) for file, result in known.items() if result is None}
    workers = min(workers or min(_cores(), sum(sizes.values()) // _BYTES_PER_WORKER), len(sizes))
    with ExitStack() as stack:
        pending: dict[SourceFile, Callable[[], Result]] = {}
        if workers > 1:
            # Without the means to start processes, as on a full disk, the work is done here.
            with suppress(OSError):
                order = sorted(sizes, key=sizes.__getitem__, reverse=True)
                pending = stack.enter_context(_in_workers(checker, order, workers))
        for file, result in known.items():
            if result is None:
                result = pending[file]() if file in pending else checker.check(file)
            yield result


@contextmanager
def _in_workers(
    checker: FileChecker, files: Sequence[SourceFile], workers: int
) -> Iterator[dict[SourceFile, Callable[[], Result]]]:
    """Start on `files` in order, and give a function for each that waits for its result."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    def wait(file: SourceFile) -> Result:
        with suppress(BrokenProcessPool, KeyError):
            return futures[file].result()
        text = "A worker process died, perhaps out of memory, before this file was checked"
        return Result([Message(file.path, text)])

    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(checker,))
    futures = {}
    try:
        with suppress(BrokenProcessPool):
            for file in files:
                futures[file] = pool.submit(_check, file)
        yield {file: partial(wait, file) for file in files}
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size_of(file: SourceFile) -> int:
    try:
        return os.path.getsize(file.path)
    except OSError:
        return 0


def collect_rarely() -> None:
    """Tune the garbage collector for a process that checks many files."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    # The system frees a process's memory at once, where a last collection would take its time.
    atexit.register(gc.freeze)


def _start_worker(checker: FileChecker) -> None:
    import signal
    import threading

    global _checker
    _checker = checker
    collect_rarely()
    # Ctrl-C should end a worker at once and without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its workers to stop."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _check(file: SourceFile) -> Result:
    return _checker.check(file)
