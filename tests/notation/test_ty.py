"""The setting that the manual gives to ty's users is needed, and is enough."""

import re
import sys
from pathlib import Path

import pytest
from projects import Project

MANUAL = Path(__file__).parents[2] / "docs" / "notation.md"
SOURCE = """\
from typing import Annotated, Any, Literal, TypeVarTuple
import numpy as np
import torch
from shapecheck import Array, Dim, Shape, Tensor, float32
B, WIDTH = Dim("B"), 3
Batch = TypeVarTuple("Batch")
def a(x: Tensor[float32, B, 3, WIDTH, ...]) -> Tensor[torch.float32, B // 2, min(B, 3)]:
    return x @ x.T
def b(x: Tensor[Any, "B // 2", "*Batch", "K", "{n}", Literal[3]]) -> torch.Tensor:
    return x
def c(x: Array[np.float32, *Batch]) -> Array[float32, *Batch]:
    return np.sin(x)
def d(x: Annotated[torch.Tensor, Shape(B, "K", *Batch, dtype=float32)]) -> None: ...
a(torch.zeros(3)), c(np.zeros(3)), d(torch.zeros(3))
"""


def test_the_setting_silences_every_spelling(tmp_path):
    pytest.importorskip("ty")
    project = Project(tmp_path)
    project.write("net.py", SOURCE)
    command = "-m", "ty", "check", "--python", sys.executable, "--output-format=concise"
    assert "invalid-type-form" in project.python(*command).out
    [setting] = re.findall(r"```toml\n(\[tool\.ty\..*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    project.write("pyproject.toml", setting)
    run = project.python(*command)
    assert run.status == 0, run.out
