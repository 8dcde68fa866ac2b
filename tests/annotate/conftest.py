import runpy
import textwrap

import pytest
from projects import Project

from shapecheck._cli.main import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture
def annotated(project):
    """Annotates a program, and makes sure that it then checks clean, is final and still runs."""

    def annotate(source, *flags, header="import torch\nfrom torch import nn\n"):
        path = project.write("net.py", header + textwrap.dedent(source))
        assert main(["annotate", ".", "--write", *flags]) == 0
        text = path.read_text()
        assert main(["check", "."]) == 0
        assert main(["annotate", ".", "--write", *flags]) == 0
        assert path.read_text() == text
        runpy.run_path(str(path), run_name="__main__")
        return text

    return annotate
