"""Runs a program for real, in a fork of a process that has already imported torch."""

import hashlib
import importlib
import json
import os
import re
import runpy
import signal
import sys
import tempfile
import traceback
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

_CPU_SECONDS = 5
_WALL_SECONDS = 60
_ABOUT_SHAPES = re.compile(
    r"shape|size|dimension|\bdims?\b|\baxis\b|\baxes\b|broadcast|dtype|scalar type|channels"
    r"|\b\d-?D\b|unpack|divisible|elements|too many indices|square|must match|same type"
    r"|implemented for '|can't be cast|as indices|scalar outputs|matri(x|ces)|features|length"
    r"|number of columns|start_dim|LongTensor",
    re.IGNORECASE,
)
# These speak of sizes, but the fault is a value held in a tensor, or not in a tensor at all.
_ABOUT_VALUES = re.compile(
    r"index out of range in self|Target -?\d+ is out of bounds|Class values|[Ss]ingular"
    r"|positive.definite|to satisfy the constraint|has no attribute|larger than population"
)


class Outcome(NamedTuple):
    """`kind` is "ran", "shape" or "other"; `lines` are the program's own traceback entries."""

    kind: str
    error: str = ""
    lines: tuple = ()


@contextmanager
def on_disk(program):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in program.files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        yield Path(folder)


def outcome(program, cache_folder=None):
    if cache_folder is None:
        return _judge(_run(program))
    key = hashlib.sha256(json.dumps(program.files).encode()).hexdigest()
    entry = Path(cache_folder, f"{key}.json")
    if not entry.exists():
        result = _run(program)
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(json.dumps(result))
    return _judge(json.loads(entry.read_text()))


def _judge(result):
    if result is None:
        return Outcome("ran")
    kind, message, statement, lines = result
    if kind in ("TypeError", "AttributeError", "KeyError"):
        is_shape = re.search(r"0-d|0-dim|dtype|Cannot cast|can be converted", message)
    elif kind == "AssertionError" and statement.startswith("assert"):
        is_shape = re.search(r"shape|size|dim|len\(|%", statement)
    else:
        is_shape = kind == "EinopsError" or _ABOUT_SHAPES.search(message)
    is_shape = is_shape and not _ABOUT_VALUES.search(message)
    return Outcome("shape" if is_shape else "other", f"{kind}: {message}", tuple(map(tuple, lines)))


@cache
def _warm_up():
    """Pays once for what torch imports lazily."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"
    for name in ("torch", "torch._dynamo", "numpy.random", "einops.layers.torch"):
        importlib.import_module(name)
    torch = sys.modules["torch"]
    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1, requires_grad=True)]).step()


def _run(program):
    _warm_up()
    with on_disk(program) as folder:
        answer = folder / "answer.json"
        child = os.fork()
        if child == 0:
            try:
                answer.write_text(json.dumps(_run_here(folder)))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        if answer.exists():
            return json.loads(answer.read_text())
        return ["Killed", "ran out of time or crashed", "", []]


def _run_here(folder):
    signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
    signal.alarm(_WALL_SECONDS)
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 1)
    os.dup2(null, 2)
    sys.argv = ["main.py"]
    sys.path.insert(0, str(folder))
    try:
        runpy.run_path(str(folder / "main.py"), run_name="__main__")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
        lines = [
            (Path(frame.filename).relative_to(folder).as_posix(), line)
            for frame in own
            for line in range(frame.lineno, frame.end_lineno + 1)
        ]
        statement = own[-1].line if own and own[-1] is frames[-1] else ""
        return [type(error).__name__, " ".join(str(error).split())[:300], statement, lines]
    return None
