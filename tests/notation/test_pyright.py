"""pyright accepts the spellings that the manual says it does."""

import json
import sys

import pytest
from projects import Project

SOURCE = """\
from typing import Any, Literal
import numpy as np
import torch
from shapecheck import Array, Dim, Tensor, float32
B, WIDTH = Dim("B"), 3
def a(x: Tensor[float32, B, 3, WIDTH, ...]) -> Tensor[torch.float32, B // 2, min(B, 3)]:
    return x @ x.T
def b(x: Tensor[Any, "B // 2", "*Batch", "K", "{n}", Literal[3]]) -> torch.Tensor:
    return x
def c(x: Array[np.float32, B]) -> Array[float32, B]:
    return np.sin(x)
a(torch.zeros(3)), c(np.zeros(3))
a("text")
"""


def test_only_a_wrong_argument_is_an_error(tmp_path):
    pytest.importorskip("basedpyright")
    project = Project(tmp_path)
    project.write("pyrightconfig.json", '{"typeCheckingMode": "standard"}')
    project.write("net.py", SOURCE)
    run = project.python("-m", "basedpyright", "--outputjson", "--pythonpath", sys.executable)
    found = json.loads(run.out)["generalDiagnostics"]
    assert [f["range"]["start"]["line"] for f in found if f["severity"] == "error"] == [12]
