"""Notebooks are checked as one module, and reported by cell."""

import json

import pytest
from projects import Project

from shapecheck._cli.notebooks import Notebook


def notebook(*cells, language="python"):
    """A cell that starts with `# ` is Markdown."""
    listed = [
        {"cell_type": "markdown" if text[:2] == "# " else "code", "source": text.splitlines(True)}
        for text in cells
    ]
    content = {"nbformat": 4, "metadata": {"kernelspec": {"language": language}}, "cells": listed}
    return json.dumps(content).encode()


def test_an_error_names_its_cell_and_line(tmp_path):
    project = Project(tmp_path)
    cells = ("# Title", "%matplotlib inline\nimport torch\na = torch.zeros(3, 4)", "", "!ls\na @ a")
    project.write("train.ipynb", notebook(*cells))
    assert project.check(".").errors == [("train.ipynb:cell 4", 2, "shape-mismatch")]
    found = json.loads(project.check("--output=json", ".").out)
    assert (found["cell"], found["line"]) == (4, 2)
    assert "title=shape-mismatch::cell 4, line 2: " in project.check("--output=github", ".").out


def test_a_syntax_error_names_its_cell(tmp_path):
    project = Project(tmp_path)
    project.write("train.ipynb", notebook("x = 1", "y = 2\nz = = 3"))
    run = project.check(".")
    assert (run.status, run.errors) == (2, [("train.ipynb:cell 2", 2, "syntax")])


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%load_ext a\n!echo it's\nx?", "pass\npass\npass"),
        ("if x:\n    !ls\n    !echo it's", "if x:\n    pass\n    pass"),
        ("files = !ls", "files = eval('')"),
        ("!pip install a \\\n  b\nx = 1", "pass\n\nx = 1"),
        ("pip install torch", "pass"),
        ("mkdir data", "pass"),
        ('cd "/content/My Drive"', "pass"),
        ("tensorboard --logdir runs", "pass"),
        ("%%capture\n%%bash\necho hi there", "pass\n\n"),
        ("first, *rest = !ls", "first, *rest = eval('')"),
        ("layers[0].weight?", "pass"),
        ("In [1]: x = 1", "x = 1"),
        ("%%bash\necho hi", "\n"),
        ("%%time\nx = 1", "pass\nx = 1"),
        ("%%timeit\nx = 1", "\n"),
        ("%pwd\nx = (7\n  % 2)", "pass\nx = (7\n  % 2)"),
        ("if x:\n  %time y = f(x)", "if x:\n  pass; y = f(x)"),
        ("%time for x in y: f(x)", "for x in y: f(x)"),
        ("%prun -l 3 f(x)", "pass"),
        ("a.b = !ls\nc['d'] = %pwd", "a.b = eval('')\nc['d'] = eval('')"),
        ("d[f'{i + 1}-a'] = !echo a=b", "d[f'{i + 1}-a'] = eval('')"),
        ("a, b = \\\n  !ls", "a, b = \\\n  eval('')"),
        ("x = 1\n>>> y = 2", "x = 1\ny = 2"),
        ("s = 'a = %d' % n\n!ls", "s = 'a = %d' % n\npass"),
        ("torch.*norm*?", "pass"),
        ("\n  if x:\n    y = 1", "\nif x:\n  y = 1"),
        ("  # note\nif x:\n  y = 1", "  # note\nif x:\n  y = 1"),
        (" # note\n x = 1\n x", "# note\nx = 1\nx"),
        (">>> if x:\n...     y = 1", "if x:\n    y = 1"),
    ],
)
def test_ipython_syntax_is_blanked_line_for_line(cell, python):
    assert Notebook(notebook(cell)).source == python + "\n"


def test_lines_in_a_message_become_cell_lines():
    reworded = Notebook(notebook("a\nb", "c")).with_cell_lines("4 is from zeros (line 3)")
    assert reworded == "4 is from zeros (cell 2, line 1)"


def test_another_language_has_nothing_to_check():
    assert Notebook(notebook("x <- c(1)", language="R")).source.strip() == ""
    saved = json.loads(notebook("x <- c(1)")) | {"metadata": {"language_info": {"name": "R"}}}
    assert Notebook(json.dumps(saved).encode()).source.strip() == ""


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"cells": [1]}'])
def test_other_content_is_refused(content):
    with pytest.raises(ValueError, match="not a Jupyter notebook"):
        Notebook(content)
