"""The tools serve JAX and MLX arrays too."""

import runpy

import pytest
from projects import Project

from shapecheck import checked

PROGRAM = """
    import {module} as xp

    def project(x, w):
        rows, _ = x.shape
        return xp.tanh(x @ w)

    arguments = xp.ones((2, 3)), xp.ones((3, 5))
    project(*arguments)
"""


@pytest.mark.parametrize(
    ("module", "array"), [("jax.numpy", "jax.Array"), ("mlx.core", "xp.array")]
)
def test_annotate_checked_verify_and_coverage(tmp_path, module, array):
    project = Project(tmp_path)
    path = project.write("net.py", PROGRAM.format(module=module))
    assert project.python("-m", "shapecheck", "annotate", "--write", ".").status == 0
    assert f"x: Annotated[{array}, Shape(rows, " in path.read_text()
    names = runpy.run_path(str(path))
    x, w = names["arguments"]
    assert checked(names["project"])(x, w).shape == (2, 5)
    with pytest.raises(TypeError):
        checked(names["project"])(w, w)
    inputs = "--input=x=2x3xf32", "--input=w=3x5xf32"
    assert project.python("-m", "shapecheck", "verify", "net.py:project", *inputs).status == 0
    assert project.python("-m", "shapecheck", "coverage", "--fail-under=100", ".").status == 0
