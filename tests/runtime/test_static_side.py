"""What the static pass and mypy make of `checked`, `expect` and a `Dim`'s bounds."""

import shutil
from pathlib import Path

import pytest
from marks import check
from projects import Project

import shapecheck


def test_the_pass_learns_from_expect():
    check("""
        import shapecheck
        from shapecheck import checked, expect

        @checked
        def f(x: Tensor[float32, B, 3], y: torch.Tensor, z: torch.Tensor):
            expect(y, B, 4, dtype=int64)
            reveal_type(y)  # R: Tensor[int64, B, 4]
            reveal_type(shapecheck.expect(z, "K", 2, dtype=float32))  # R: Tensor[float32, K, 2]
            expect(x, B, 4)  # E: shape-mismatch
            expect(x, B, 3, dtype=int64)  # E: shape-dtype
            expect(x, -1)  # E: shape-annotation

        @checked
        def g(x: Tensor[float32, B, 3]):
            return x.T

        reveal_type(g(torch.zeros(2, 3)))  # R: Tensor[float32, 3, 2]
        g(torch.zeros(2, 4))  # E: shape-arg
    """)


def test_the_pass_sees_through_a_checked_dataclass():
    check("""
        from dataclasses import dataclass
        from shapecheck import checked

        @checked
        @dataclass
        class Points:
            xy: Tensor[float32, N, 2]

        Points(torch.zeros(4, 3))  # E: shape-arg
    """)


def test_bounds_are_facts():
    check("""
        # enable: shape-unproven
        T = Dim("T", min=1, max=512)

        def f(x: Tensor[float32, T]):
            reveal_type(torch.zeros(512)[: x.shape[0]])  # R: Tensor[float32, T]
            torch.zeros(512).narrow(0, 0, x.shape[0])

        def g(x: Tensor[float32, T]):
            x.narrow(0, 0, 513)  # E: shape-mismatch

        f(torch.zeros(513))  # E: shape-arg
    """)


@pytest.mark.parametrize("plugin", [False, True])
def test_mypy_keeps_the_types(tmp_path, plugin):
    project = Project(tmp_path / "project", MYPYPATH=str(tmp_path / "libraries"))
    libraries = Project(tmp_path / "libraries")
    # mypy needs no more of shapecheck than these two files, and a small torch is quick to read.
    libraries.write("shapecheck/py.typed", "")
    for name in ("__init__.py", "_notation.py"):
        shutil.copy(Path(shapecheck.__file__).with_name(name), libraries.folder / "shapecheck")
    libraries.write("torch/__init__.pyi", "class Tensor: ...")
    libraries.write("numpy/__init__.pyi", "")
    libraries.write("numpy/typing.pyi", "NDArray = list")
    if plugin:
        project.configure_mypy()
    project.write_module(
        "net.py",
        """
        from shapecheck import checked, expect
        B = Dim("B")
        @checked
        def f(x: Annotated[torch.Tensor, Shape(B, 3)], *, k: int) -> torch.Tensor:
            assert_type(expect(x, ..., 3, dtype=float32), torch.Tensor)
            return expect(x, B, 4)
        def g(x: torch.Tensor) -> None: f(x, k="1")
        """,
    )
    shape_errors = [("net.py", 9, "shape-mismatch")] if plugin else []
    found = project.mypy("--strict", "net.py")
    assert sorted(found.errors) == [*shape_errors, ("net.py", 10, "arg-type")], found.out
