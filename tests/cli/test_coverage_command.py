"""`shapecheck coverage` counts the operators of the run that `check` makes."""

import json
import os
import subprocess
import sys

import pytest
from projects import Project

MODEL = """
    import torch
    from torch import nn

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.head = nn.Linear(8, 3)

        def forward(self, x):
            y = self.head(x.flatten(1))
            return y.softmax(-1) * 2
"""
TRAIN = "import torch\nfrom model import Net\nNet()(torch.ones(4, 2, 4))\n"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.write("model.py", MODEL)
    return project


def coverage(project, *arguments):
    return project.python("-m", "shapecheck", "coverage", *arguments)


def report(project, *arguments):
    return json.loads(coverage(project, "--output=json", *arguments).out)


def outcomes(found):
    return [(op["operator"], op["outcome"]) for file in found["files"] for op in file["operators"]]


def test_a_loss_is_blamed_for_all_that_it_blinds(project):
    found = report(project, "model.py")
    assert (found["unknown"], found["percent"]) == (4, 0)
    assert [f["name"] for f in found["files"][0]["functions"]] == ["Net.forward"]
    (loss,) = found["losses"]
    assert (loss["line"], loss["cause"], loss["operators"]) == (10, "input", 4)
    assert "Net.forward" in loss["advice"]


def test_a_caller_in_another_file_counts_and_so_does_the_cache(project):
    project.write("train.py", TRAIN)
    cold = report(project, ".")
    assert (cold["proved"], cold["unknown"], cold["losses"]) == (5, 0, [])
    assert cold == report(project, ".") == report(project, "--no-cache", "-n2", ".")
    assert cold == report(project, "--html=pages", ".")
    assert [file["file"] for file in report(project, "train.py")["files"]] == ["train.py"]


def test_each_outcome_and_a_partly_lost_shape(project):
    project.write_module(
        "ops.py",
        """
        B = Dim("B")
        def f(x: Tensor[float32, B, 4], n):
            x.size(0), x.shape, len(x)
            x.relu()
            x.view(2, -1, 4)
            x.nonzero()
            x[:n].tanh()
            x.view(3)
        """,
    )
    found = report(project, "ops.py")
    assert outcomes(found) == [
        ("relu", "proved"),
        ("view", "assumed"),
        ("nonzero", "proved"),
        ("Indexing", "unknown"),
        ("tanh", "unknown"),
        ("view", "failed"),
    ]
    assert [(loss["line"], loss["operators"]) for loss in found["losses"]] == [(5, 2)]


def test_operators_on_what_is_not_even_known_to_be_an_array(project):
    project.write(
        "blind.py",
        """
        def f(a, b, options):
            options.get("k").strip(), options["n"] + 1
            c = (a @ b).relu()
            return c[:, 0] + 1, c.size(0)
        """,
    )
    labels = ['Operator "@"', "relu", "Indexing", 'Operator "+"']
    assert sorted(outcomes(report(project, "blind.py"))) == sorted((x, "unknown") for x in labels)


def test_the_loss_is_traced_through_branches_and_calls(project):
    project.write(
        "far.py",
        """
        import torch
        from elsewhere import load, flag
        x = torch.relu(load())
        x = x.tanh() if flag else x[None]
        x.sigmoid(), x.exp()
        """,
    )
    assert [(loss["line"], loss["operators"]) for loss in report(project, "far.py")["losses"]] == [
        (4, 5)
    ]


@pytest.mark.parametrize(("limit", "status"), [("0", 0), ("20", 0), ("20.1", 1), ("101", 2)])
def test_fail_under(project, limit, status):
    project.write("one.py", "import torch\ntorch.ones(2)\n")
    assert coverage(project, f"--fail-under={limit}", ".").status == status


def test_a_bad_file_is_named_and_the_rest_is_counted(project):
    project.write("bad.py", "def (")
    run = coverage(project, ".")
    assert run.status == 2 and "bad.py:1: error" in run.err and "Net.forward" in run.out


def test_a_notebook_is_placed_by_cell(project):
    cells = [{"cell_type": "code", "source": s} for s in ("import torch", "torch.load('x').sum(0)")]
    project.write("n.ipynb", json.dumps({"cells": cells}))
    assert "n.ipynb:cell 2:1: torch.load is not modelled" in coverage(project, "n.ipynb").out


def test_pages_show_shapes_and_keep_source_as_text(project):
    source = "import torch\r\né = torch.ones(2, 3)  # </td><script>alert(1)</script>\r\n"
    project.write("a <b> é.py", b"\xef\xbb\xbf" + source.encode())
    assert coverage(project, "--html", "out/pages", ".").status == 0
    pages = {
        p.name: p.read_text(encoding="utf-8") for p in (project.folder / "out/pages").iterdir()
    }
    assert not any("<script" in page or "a <b>" in page for page in pages.values())
    (name,) = (name for name, page in pages.items() if "é <b>f32[2, 3]</b>" in page)
    assert "&lt;script&gt;" in pages[name] and f'href="{name}#L1"' in pages["index.html"]
    assert coverage(project, "--html", "model.py", ".").status == 2


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_check_says_how_much_it_knew_only_on_a_terminal(project):
    assert "operators" not in project.check(".").out
    reader, writer = os.openpty()
    command = [sys.executable, "-m", "shapecheck", "check", "."]
    subprocess.run(command, cwd=project.folder, stdout=writer, check=True)
    last = os.read(reader, 4096).decode().splitlines()[-1]
    os.close(reader), os.close(writer)
    assert last.startswith("Shapes were known for 0 of 4 operators (0%)")
