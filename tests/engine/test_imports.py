"""Calls into other modules."""

from textwrap import dedent

import pytest
from marks import assert_marks

from shapecheck._engine.driver.session import Session, Unit

PACKAGE = {
    "zoo/__init__.py": "from .nets import *",
    "zoo/sizes.py": "import zoo.nets\nWIDTH = 8",
    "zoo/nets.py": """
        from torch import nn
        from . import sizes
        __all__ = ["build"]
        def build(classes):
            return Net(classes)
        class Net(nn.Module):
            def __init__(self, classes):
                super().__init__()
                self.head = nn.Linear(sizes.WIDTH, classes)
            def forward(self, x):
                return self.head(x)
    """,
}


def checker_for(root):
    for name, text in PACKAGE.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(dedent(text))
    return Session([str(root)])


def test_star_relative_and_cyclic_imports(tmp_path):
    source = "import torch, zoo\nreveal_type(zoo.build(3)(torch.ones(8)))  # R: Tensor[float32, 3]"
    assert_marks(source, checker_for(tmp_path))


def test_a_trace_starts_at_the_users_line(tmp_path):
    source = "import torch, zoo\nzoo.build(3)(torch.ones(9))  # E: shape-mismatch"
    (error,) = assert_marks(source, checker_for(tmp_path))
    assert error.notes[0] == "in Net.forward (zoo/nets.py:12)"


def test_the_report_names_the_files_that_it_depends_on(tmp_path):
    report = checker_for(tmp_path).check(Unit("main.py", "main", text="import zoo\nzoo.build(3)"))
    assert set(report.dependencies.files) == {str(tmp_path / name) for name in PACKAGE}


def test_an_empty_global_may_have_been_filled_by_another_module(tmp_path):
    (tmp_path / "store.py").write_text("rows = []")
    assert_marks("import torch, store\ntorch.stack(store.rows)", Session([str(tmp_path)]))


@pytest.mark.parametrize(
    ("package", "size"),
    [
        ("", 3),
        ("# see scale", 3),
        ("def f(scale): ...", 3),
        ("from .other import *", 7),
        ("__all__ = ['scale']", 5),
        ("__all__ = []\n__all__.append('scale')", 5),
        ("from . import scale", 5),
        ("from .scale import width", 5),
        ("import pkg.scale", 5),
    ],
)
def test_a_star_import_gives_a_submodule_only_if_the_package_loads_it(package, size, tmp_path):
    (tmp_path / "pkg").mkdir()
    (tmp_path / "util.py").write_text("class scale:\n    width = 3")
    (tmp_path / "pkg/__init__.py").write_text(package)
    (tmp_path / "pkg/scale.py").write_text("width = 5")
    (tmp_path / "pkg/other.py").write_text("class scale:\n    width = 7")
    source = "import torch\nfrom util import *\nfrom pkg import *\n"
    source += f"reveal_type(torch.ones(scale.width))  # R: Tensor[float32, {size}]"
    assert_marks(source, Session([str(tmp_path)]))
