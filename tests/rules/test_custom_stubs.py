"""Mistakes in users' own stubs."""

import pytest
from projects import Project


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.write("pyproject.toml", '[tool.shapecheck]\nstub_paths = ["shapes"]\n')
    project.write("layers.py", "import torch\n")
    return project


@pytest.mark.parametrize(
    "line", ["def f(x: Tensor[float32, ..., 2, ...]) -> Tensor: ...", "def f(x -> Tensor: ..."]
)
def test_a_mistake_is_reported_at_its_place(project, line):
    project.write("shapes/broken.pyi", f"from shapecheck import Tensor, float32\n{line}\n")
    ((path, number, code),) = project.check("layers.py").errors
    assert (path.endswith("broken.pyi"), number, code) == (True, 2, "shape-annotation")
