"""Users' own stubs: the examples of docs/custom-stubs.md, and mistakes in a stub."""

import re

import pytest
from projects import Project
from stub_index import ROOT

TEXT = (ROOT / "docs" / "custom-stubs.md").read_text(encoding="utf-8")
FILES = re.findall(r"```\w+\n# (\S+)\n(.*?)```", TEXT, re.DOTALL)
SESSIONS = re.findall(r"```console\n\$ shapecheck check (\S+)\n(.*?)```", TEXT, re.DOTALL)


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    for name, content in FILES:
        project.write(name, f"# {name}\n{content}")
    return project


def test_the_examples_print_what_the_page_shows(project):
    assert len(SESSIONS) == 3
    for path, output in SESSIONS:
        assert project.check(path).out == output


@pytest.mark.parametrize(
    "line", ["def f(x: Tensor[float32, ..., 2, ...]) -> Tensor: ...", "def f(x -> Tensor: ..."]
)
def test_a_mistake_is_reported_at_its_place(project, line):
    project.write("shapes/broken.pyi", f"from shapecheck import Tensor, float32\n{line}\n")
    ((path, number, code),) = project.check("layers.py").errors
    assert (path.endswith("broken.pyi"), number, code) == (True, 2, "shape-annotation")
