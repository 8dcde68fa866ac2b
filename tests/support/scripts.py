"""Checks a script of a scratch project, and runs it for real, with the same command line."""

import os
import re
import subprocess
import sys
from textwrap import dedent

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._settings import Settings

# NumPy is quick to import, and `show` fails so that both sides have to tell its number.
HEADER = """\
import numpy as np
def show(size):
    np.zeros(size) @ np.zeros(9973)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = (HEADER if name == "train.py" else "") + dedent(text).lstrip("\n")
        (folder / name).write_text(text, encoding="utf-8", newline="")


def errors_of(folder, *arguments):
    session = Session(sys.path, Settings(command_line=arguments))
    report = session.check(Unit(str(folder / "train.py"), "train", (str(folder),)))
    return [found for found in report.findings if CODES[found.code].is_mistake]


def shown(folder, *arguments):
    """The sizes that the checker finds to be given to `show`."""
    texts = [found.message for found in errors_of(folder, *arguments)]
    return [int(re.search(r"Array\[float64, (\d+)\]|$", text)[1] or -1) for text in texts]


def assert_shows(folder, size, *arguments):
    done = subprocess.run(
        [sys.executable, "train.py", *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": ""},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert f"9973 is different from {size})" in " ".join(done.stderr.replace("│", "").split()), (
        done.stderr
    )
    assert shown(folder, *arguments) == [size]
