"""Spreads files over processes, and hands their messages back in the files' order."""

from __future__ import annotations

import atexit
import gc
import os
import signal
from collections.abc import Iterator, Sequence

from shapecheck._cli.files import SourceFile
from shapecheck._cli.messages import FileChecker, Message

# Each process loads the stubs and shared imports again, which less source does not repay.
_BYTES_PER_WORKER = 200_000
_MAX_BATCH = 8

# Most objects are in cycles, and live as long as their file's check. Python's own setting, a search
# for garbage after each 700 new objects, takes a third of a run. This many are about 200 MB.
_OBJECTS_PER_COLLECTION = 1_500_000

_checker: FileChecker


def default_workers(files: Sequence[SourceFile]) -> int:
    """One process for each core, or fewer if there is little to do."""
    size = sum(map(_size_of, files))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, size // _BYTES_PER_WORKER))


def check_files(
    checker: FileChecker, files: Sequence[SourceFile], workers: int
) -> Iterator[list[Message]]:
    """The messages of each file in turn."""
    collect_rarely()
    workers = min(workers, len(files))
    if workers <= 1:
        yield from map(checker.check, files)
        return

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(checker,))
    done = 0
    try:
        for batch in pool.map(_check, _batches(files, workers)):
            yield from batch
            done += len(batch)
    except BrokenProcessPool:
        text = "A worker process died, perhaps out of memory; checking stopped at this file"
        yield [Message(files[done].path, text)]
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(files: Sequence[SourceFile], workers: int) -> Iterator[list[SourceFile]]:
    """Runs of neighbours, which import the same modules. They shrink so that all end together."""
    sizes = [_size_of(file) for file in files]
    left, taken = sum(sizes), 0
    batch: list[SourceFile] = []
    for file, size in zip(files, sizes, strict=True):
        batch.append(file)
        left, taken = left - size, taken + size
        if len(batch) == _MAX_BATCH or taken * 4 * workers >= left:
            yield batch
            batch, taken = [], 0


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
    global _checker
    _checker = checker
    collect_rarely()
    # Ctrl-C should end a worker at once and without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _check(batch: list[SourceFile]) -> list[list[Message]]:
    return [_checker.check(file) for file in batch]
