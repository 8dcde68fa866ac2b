"""Checks source that says what it expects, in comments.

`# E: code` expects that one error on the line, and `# R: type` that revealed type. Any other error
fails. A line `# enable: code ...` switches on codes that are off by default.
"""

import re
import sys
from functools import cache
from textwrap import dedent

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Session, Unit

HEADER = """\
from typing import Any, reveal_type
import numpy as np, torch, torch.nn.functional as F
from torch import nn
from shapecheck import Array, Dim, Tensor, float32, int64
B, C, N = Dim("B"), Dim("C"), Dim("N")
"""
_MARK = re.compile(r"# ([ER]): (.*?)\s*$")


@cache
def shared_session():
    return Session(sys.path)


def assert_marks(source, checker=None, path="case.py"):
    report = (checker or shared_session()).check(Unit(str(path), "case", text=source))
    lines = source.splitlines()
    enabled = " ".join(re.findall(r"^# enable: (.*)", source, re.M)).split()
    expected = {
        (n, *mark.groups()) for n, line in enumerate(lines, 1) if (mark := _MARK.search(line))
    }
    errors = [
        found
        for found in report.findings
        if (CODES[found.code].is_mistake or found.code in enabled)
        and f"ignore[{found.code}]" not in lines[found.span.line - 1]
    ]
    actual = {(found.span.line, "E", found.code) for found in errors}
    actual |= {(reveal.span.line, "R", reveal.text) for reveal in report.reveals}
    details = [
        f"{lines[n - 1].strip()}\n    gave {kind}: {text}"
        for n, kind, text in sorted(actual - expected)
    ]
    details += [f"{lines[n - 1].strip()}\n    is not met" for n, _, _ in sorted(expected - actual)]
    assert actual == expected, "\n".join([*details, *[f"{e.message} {e.notes}" for e in errors]])
    return errors


def check(body):
    """`assert_marks` on an indented snippet, after the usual imports."""
    return assert_marks(HEADER + dedent(body))
