"""A scratch project, on which mypy, its daemon and the command line run as a user runs them."""

import os
import re
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HEADER = """\
from typing import Annotated, Any, assert_type, cast, reveal_type
import torch
from shapecheck import Dim, Shape, Tensor, float32
"""

# Its error is on line 5, from column 4 to column 9.
MISMATCH = HEADER + "def f(a: Tensor[float32, 3, 4]) -> None:\n    a @ a\n"

_ERROR = re.compile(r"^(.+?):(\d+)(?::\d+)*: error: .*  \[([\w-]+)\]$", re.MULTILINE)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def errors(self):
        """Each error as (file, line, code)."""
        return [(path, int(line), code) for path, line, code in _ERROR.findall(self.out)]

    @property
    def revealed(self):
        return re.findall(r'Revealed type is "(.*)"', self.out)

    @property
    def messages(self):
        return [line for line in self.out.splitlines() if re.search(": (error|note): ", line)]


class Project:
    def __init__(self, folder: Path, **environment: str):
        self.folder = folder
        self.environment = {**os.environ, "PYTHONIOENCODING": "utf-8", **environment}
        self._clock = int(time.time())
        # The search for settings stops at the top of a repository.
        (folder / ".git").mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        # mypy's cache misses an edit that keeps both the size and the second.
        self._clock += 2
        os.utime(path, (self._clock, self._clock))
        return path

    def write_module(self, name, body):
        """Write `body` below the usual three lines of imports."""
        return self.write(name, HEADER + textwrap.dedent(body).lstrip("\n"))

    def python(self, *arguments):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        output = done.stdout + done.stderr
        assert "Traceback" not in output and "INTERNAL ERROR" not in output, output
        return Run(done.returncode, done.stdout, done.stderr)

    def check(self, *arguments):
        return self.python("-m", "shapecheck", "check", *arguments)

    def configure_mypy(self, rest=""):
        self.write("mypy.ini", "[mypy]\nplugins = shapecheck.mypy_plugin\n" + textwrap.dedent(rest))

    def mypy(self, *arguments):
        return self.python("-m", "mypy", *arguments)

    @contextmanager
    def daemon(self):
        """Start dmypy, and give a function that has it check some paths."""
        started = self.python("-m", "mypy.dmypy", "start", "--timeout=300")
        assert started.status == 0, started.err
        try:
            yield lambda *paths: self.python("-m", "mypy.dmypy", "check", *paths)
        finally:
            self.python("-m", "mypy.dmypy", "stop")
