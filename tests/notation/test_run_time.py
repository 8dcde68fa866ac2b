"""Annotated code runs unchanged, and the annotations can be read back."""

import dataclasses
import functools
import pickle
import subprocess
import sys
import typing
from typing import Annotated, Any, Literal, TypeVar, TypeVarTuple, get_args, get_type_hints

import numpy as np
import pytest
import torch

import shapecheck
from shapecheck import Array, Dim, Floating, Shape, Tensor, float32, int64

B, H = Dim("B"), Dim("H")
N = TypeVar("N")
Batch = TypeVarTuple("Batch")


def test_importing_loads_no_heavy_library():
    script = "import sys, shapecheck; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"torch", "numpy", "mypy"}
    assert {name for name in loaded if name.startswith("shapecheck.")} == {"shapecheck._notation"}


def test_a_subscript_stands_for_the_plain_type():
    assert issubclass(Tensor[float32, B, 3], torch.Tensor)
    assert isinstance(torch.ones(1), Tensor[float32, B, 3])
    assert pickle.loads(pickle.dumps(Tensor[float32, B, 3])) is Tensor[float32, B, 3]
    assert Array[int64] == Annotated[np.ndarray, Shape(dtype=int64)]
    assert Tensor[float32, B, 3] != Tensor[float32, 3, B]


@pytest.mark.parametrize("dtype", [float32, bool, torch.float32, np.float32, Floating, N, Any])
def test_every_spelling_is_kept_as_written(dtype):
    dims = (3, Literal[3], B, N, "B", H // 2, "H // 2", "{self.width}", Any, ..., *Batch)
    shape = Tensor[dtype, *dims].__shape__
    assert (shape.dtype, shape.dims) == (dtype, dims)


@pytest.mark.parametrize("operator", ["+", "-", "*", "//", "%"])
@pytest.mark.parametrize("operands", [("H", "2"), ("2", "H"), ("H", "B"), ("N", "(H + 1)")])
def test_arithmetic_prints_as_written(operator, operands):
    text = f" {operator} ".join(operands)
    assert repr(eval(text)) == text


def test_min_and_max_give_their_first_argument():
    assert (min(H, B), max(H, 3), min(3, H // 2)) == (H, H, 3)


@pytest.mark.parametrize("prefix", ["", "from __future__ import annotations\n"])
def test_type_hints_resolve(prefix):
    names = {**globals()}
    exec(prefix + "def f(x: Tensor[float32, *Batch, 'n', H // 2] | None): ...", names)
    shaped, _ = get_args(get_type_hints(names["f"])["x"])
    assert shaped == Tensor[float32, *Batch, "n", H // 2]


def test_dataclass_fields_and_casts():
    @dataclasses.dataclass
    class Samples:
        labels: Tensor[int64, B]

    labels = torch.zeros(2)
    assert Samples(typing.cast(Tensor[int64, B], labels)).labels is labels
    assert get_type_hints(Samples) == {"labels": Tensor[int64, B]}


def test_torch_compile_traces_annotated_code_in_one_graph():
    def double(x: Tensor[float32, B, H // 2]) -> Tensor[float32, B, H // 2]:
        y: Tensor[float32, B, H // 2] = x * 2
        return y

    compiled = torch.compile(double, backend="eager", fullgraph=True)
    assert compiled(torch.ones(1, 2)).tolist() == [[2, 2]]


def test_shapes_print_and_pickle():
    shape = Shape(B, ..., "n", Any, 2 * Dim("W", min=1, max=8), dtype=float32)
    assert repr(shape) == "Shape(B, ..., 'n', Any, 2 * W, dtype=float32)"
    assert pickle.loads(pickle.dumps(shape)) == shape


@pytest.mark.parametrize(
    ("family", "members"),
    [
        ("Floating", "bfloat16 float16 float32 float64"),
        ("Complex", "complex64 complex128"),
        ("SignedInteger", "int8 int16 int32 int64"),
        ("UnsignedInteger", "uint8 uint16 uint32 uint64"),
    ],
)
def test_families_hold_their_dtypes(family, members):
    dtypes = [name for name in shapecheck.__all__ if name.islower() and name[-1].isdigit()]
    names = vars(shapecheck)
    assert [name for name in dtypes if issubclass(names[name], names[family])] == members.split()


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="takes a name"):
        Dim(3)
    with pytest.raises(ValueError, match="min=4 above max=2"):
        Dim("B", min=4, max=2)
    with pytest.raises(TypeError, match="dtype is missing"):
        Tensor[()]


def test_fx_traces_annotated_code_into_plain_code():
    class Net(torch.nn.Module):
        def forward(self, x: Tensor[float32, B, 3]) -> tuple[Tensor[float32, B, "n"], int]:  # noqa: F821
            return x + 1, 0

    traced = pickle.loads(pickle.dumps(torch.fx.symbolic_trace(Net())))
    assert "x : torch.Tensor" in traced.code
    assert traced(torch.zeros(1, 3))[0].tolist() == [[1, 1, 1]]


def test_libraries_that_read_annotations_see_a_tensor():
    from beartype import beartype

    def rank(x: Tensor[float32, B]):
        return x.ndim

    dispatch = functools.singledispatch(lambda x: None)
    dispatch.register(rank)
    for x in (torch.ones(2), torch.nn.Parameter(torch.ones(2))):
        assert dispatch(x) == beartype(rank)(x) == 1
    assert dispatch("text") is None
