"""mypy accepts every spelling of the notation, and sees the libraries' plain types in it."""

import sys
from importlib.util import find_spec

import pytest
from projects import Project

SPELLINGS = """
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Optional, TypeAlias, TypedDict
from typing import TypeVar, TypeVarTuple, cast, overload

import shapecheck as sc
import torch
from shapecheck import Array, Dim, Floating, Shape, Tensor, float32, int64
from shapecheck import Tensor as T

B, H = Dim("B"), Dim("H", min=2)
N, DT = TypeVar("N"), TypeVar("DT")
M = TypeVar("M")
Batch = TypeVarTuple("Batch")
WIDTH = 64

Image = Tensor[float32, B, 3, H // 2, min(H, 8)]
Vector = T[float32, M, N]
Pair = tuple[sc.Tensor[float32, H + 1], Array[float32, 2 * H] | None]
Declared: TypeAlias = Tensor[float32, "rows", ...]
Quoted: TypeAlias = "Tensor[float32, 'rows', H // 2]"
Maybe = Optional["Tensor[float32, B, 'rows']"]
Step = Callable[["Tensor[float32, 'rows']"], "Tensor[float32, 'rows // 2']"]
Column = Vector[H // 2, "rows"]
Columns = list[Vector[3, 1]]
Hinted = Annotated[torch.Tensor, Shape(B, H // 2, dtype=int64)]

def sizes(a: Tensor[float32, 3, Literal[3], WIDTH], b: Tensor[Floating, B, N, "rows"]) -> None: ...
def arithmetic(a: Tensor[float32, H, H // 2, "2 * rows + 1", max(H, 3), H % 2]) -> None: ...
def from_values(n: int, a: Tensor[bool, "{n}"]) -> None: ...
def unknown(a: Tensor[Any, ...], b: Tensor[DT, *Batch, Any], bare: Tensor) -> None: ...
def quoted(a: "Tensor[float32, H // 2, 'rows']", b: Optional["T[float32, 'rows']"]) -> None: ...
def aliases(a: Image, b: Vector, c: Pair, d: Declared, e: Quoted, f: Hinted) -> None: ...
def applied(a: Vector[Literal[3], B], b: list[Vector[3, N]], c: Maybe, d: Step) -> None: ...
def applied_in_aliases(a: Column, b: Columns) -> None: ...
def nested(f: Callable[[T[float32, "rows"]], list[T[float32, "rows"] | None]]) -> None: ...
def only_returned(x: torch.Tensor) -> Tensor[float32, M]:
    return x

def inside(x: torch.Tensor) -> torch.Tensor:
    from shapecheck import Tensor as Local

    for _ in range(2):
        def local(a: Local[float32, "rows"]) -> None: ...
    first: Tensor[float32, H, N] = x
    cast(Tensor[float32, H // 2, "rows"], object())
    cast(Annotated[torch.Tensor, Shape(H, 3)], object())
    return cast("Tensor[float32, H // 2, 'rows']", object())

@dataclass
class Fields:
    images: Tensor[float32, B, "rows"]
    make: Callable[[], Tensor[float32, "rows"]]

    @overload
    def get(self, key: int) -> Tensor[float32, "rows"]: ...
    @overload
    def get(self, key: str) -> Tensor[float32, "columns"]: ...
    def get(self, key: int | str) -> Tensor[float32, "size"]:
        raise KeyError(key)

class Named(NamedTuple):
    x: Tensor[float32, H // 2]

Keys = TypedDict("Keys", {"x": Tensor[float32, H // 2]})

class Tensors(list[Tensor[float32, H // 2, N]]): ...
"""

WITH_LIBRARIES = """
import numpy as np
import numpy.typing as npt
import torch
from jaxtyping import Float
from shapecheck import Array, Dim, Tensor

N = Dim("N")

def arrays(a: Array[np.float32, N]) -> npt.NDArray[np.float32]:
    return a

def tensors(a: Tensor[torch.float32, N], b: Float[torch.Tensor, "n m"]) -> torch.Tensor:
    return a.sum() + b.sum()

def wrong(a: Array[np.float32, N]) -> torch.Tensor:
    return a
"""


def test_every_spelling_passes_strict_mypy(project):
    project.write("spellings.py", SPELLINGS)
    project.write("postponed.py", "from __future__ import annotations" + SPELLINGS)
    assert project.mypy("--strict", ".").messages == []


@pytest.mark.skipif(not find_spec("torch"), reason="needs torch")
def test_with_the_real_libraries(tmp_path, notation_folder):
    project = Project(tmp_path, MYPYPATH=str(notation_folder))
    project.configure_mypy()
    project.write("spellings.py", SPELLINGS)
    project.write("libraries.py", WITH_LIBRARIES)
    assert project.mypy("--strict", ".").errors == [("libraries.py", 17, "return-value")]


def test_the_notation_is_found_through_re_exports_and_import_cycles(project):
    body = "def f(a: Shaped[float32, 'rows']) -> None: ...\nHalf = Shaped[float32, H // 2]\n"
    project.write("pkg/__init__.py", "from . import user\nfrom .names import *\n")
    project.write(
        "pkg/names.py",
        "import pkg\nfrom shapecheck import Dim, Tensor as Shaped, float32\nH = Dim('H')\n",
    )
    project.write("pkg/user.py", "from .names import H, Shaped, float32\n" + body)
    project.write("outside.py", "from pkg import *\n" + body)
    assert project.mypy(".").messages == []


def test_a_generic_alias_takes_arguments_in_another_module_and_from_the_cache(project):
    project.write_module("names.py", "import typing\nN = typing.TypeVar('N')\nV = Tensor[Any, N]\n")
    assert project.mypy("names.py").messages == []
    project.write("user.py", "import names\ndef f(a: names.V[3]) -> int:\n    return a\n")
    assert project.mypy("user.py").errors == [("user.py", 3, "return-value")]


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs type parameter syntax")
def test_type_parameter_syntax(project):
    project.write_module(
        "names.py",
        """
        type Image = Tensor[float32, 3, "H // 2", ...]
        type Vector[N: int] = Tensor[float32, N]
        type Batch[D, *S] = Tensor[D, "B", *S]
        type Labelled[*S, L] = tuple[Batch[float32, *S], L]
        type Point = Vector[3]
        """,
    )
    project.write_module(
        "net.py",
        """
        from names import Batch, Image, Labelled, Point, Vector
        def f(a: Image, b: Vector["n"], c: Batch[float32, 2, 3], d: Point) -> None: ...
        def label(pair: Labelled[2, "n", str], alone: Labelled[int]) -> int:
            return pair[1] if alone[1] else alone[1]
        def first[B, *S](x: Tensor[float32, B, *S]) -> None:
            reveal_type(x)
        class Net[D]:
            def forward[B](self, x: Tensor[float32, B, D]) -> Tensor[float32, D, B]:
                return x
        def surplus(a: Vector[3, int]) -> None: ...
        """,
    )
    # So the second run finds the aliases in the cache.
    assert project.mypy("--strict", "names.py").messages == []
    run = project.mypy("--strict", "net.py")
    assert sorted(run.errors) == [
        ("net.py", 7, "return-value"),
        ("net.py", 12, "shape-return"),
        ("net.py", 13, "type-arg"),
    ]
    assert run.revealed == ["Tensor[float32, B, *S]"]


def test_something_else_named_tensor_is_left_alone(project):
    project.write("net.py", "import shapecheck\nTensor = {1: 'a'}\nTensor[2 // 2]\nTensor['a']\n")
    assert project.mypy("net.py").errors == [("net.py", 4, "index")]


def test_standard_spellings_need_no_plugin(project):
    project.write("mypy.ini", "[mypy]\n")
    project.write_module(
        "net.py",
        """
        from typing import Literal, TypeVar
        N = TypeVar("N")
        B = Dim("B")
        def f(a: Tensor[float32, N, Literal[3]]) -> Annotated[torch.Tensor, Shape(B // 2)]:
            return a
        """,
    )
    assert project.mypy("--strict", "net.py").messages == []
