import shutil
from pathlib import Path

import pytest
from projects import HEADER, Project

import shapecheck

# mypy needs a quarter of a minute for torch's types, and most tests use only these few. The shape
# pass reads its own stubs either way.
SMALL_TORCH = {
    "torch/__init__.pyi": """
        from torch import nn as nn
        from torch._tensor import Tensor as Tensor
        def zeros(*size: int) -> Tensor: ...
    """,
    "torch/_tensor.pyi": """
        class Tensor:
            T: Tensor
            def __matmul__(self, other: Tensor) -> Tensor: ...
            def nonzero(self) -> Tensor: ...
    """,
    "torch/nn/__init__.pyi": "from torch.nn.modules.module import Module as Module",
    "torch/nn/modules/__init__.pyi": "",
    "torch/nn/modules/module.pyi": """
        from typing import Any, Callable
        class Module:
            forward: Callable[..., Any]
            __call__: Callable[..., Any]
    """,
    "numpy/__init__.pyi": "",
    "numpy/typing.pyi": """
        from typing import Generic, TypeVar
        T = TypeVar("T")
        class NDArray(Generic[T]): ...
    """,
}


@pytest.fixture(scope="session")
def notation_folder(tmp_path_factory):
    """The notation for MYPYPATH, since mypy cannot see into an editable install."""
    folder = tmp_path_factory.mktemp("notation")
    (folder / "shapecheck").mkdir()
    for name in ("__init__.py", "_notation.py"):
        shutil.copy(Path(shapecheck.__file__).with_name(name), folder / "shapecheck")
    return folder


@pytest.fixture(scope="session")
def warm_project(tmp_path_factory, notation_folder):
    libraries = Project(tmp_path_factory.mktemp("libraries"))
    shutil.copytree(notation_folder, libraries.folder, dirs_exist_ok=True)
    for name, text in SMALL_TORCH.items():
        libraries.write(name, text)
    project = Project(tmp_path_factory.mktemp("warm"), MYPYPATH=str(libraries.folder))
    project.configure_mypy()
    project.write("warm.py", HEADER + "import dataclasses\n")
    run = project.mypy("warm.py")
    assert run.status == 0, run.out
    return project


@pytest.fixture
def project(tmp_path, warm_project):
    """An empty project with the plugin on, and the libraries already in mypy's cache."""
    project = Project(tmp_path, MYPYPATH=warm_project.environment["MYPYPATH"])
    shutil.copytree(warm_project.folder / ".mypy_cache", tmp_path / ".mypy_cache")
    project.configure_mypy()
    return project
