"""Which tensors fit an annotation, what its names become, and what a misfit is told."""

import pytest
from marks import check

NAMES = """
from typing import Optional, Sequence, TypeVar, TypeVarTuple
from torch import zeros as z
from shapecheck import Floating, float64
T, Batch, Short = TypeVar("T"), TypeVarTuple("Batch"), Dim("Short", min=2, max=8)
Real = TypeVar("Real", bound=Floating)
"""

# The parameters, arguments that fit, arguments that do not, and how that message ends.
SIZES = [
    ("x: Tensor[Any, 2, 3]", "z(2, 3)", "z(2, 4)", "sizes 3 and 4 differ"),
    ("x: Tensor[Any, Any]", "z(5)", "z(5, 1)", "got Tensor[float32, 5, 1]"),
    ("x: Tensor[Any]", "z(())", "z(1)", "got Tensor[float32, 1]"),
    ("x: Tensor[Any, B]", "z(0)", "z(())", "got Tensor[float32]"),
    ("x: Tensor[Any, B, 'B']", "z(2, 2)", "z(2, 3)", 'B is 2 (from argument "x"), not 3'),
    ("x: Tensor[Any, 2, ..., 3]", "z(2, 3)", "z(2)", "got Tensor[float32, 2]"),
    ("x: Tensor[Any, 2 * B + 1]", "z(7)", "z(6)", "no B makes 2 * B + 1 equal 6"),
    ("x: Tensor[Any, B + 4]", "z(5)", "z(3)", "no B makes B + 4 equal 3"),
    ("x: Tensor[Any, B // 2, B]", "z(3, 7)", "z(4, 7)", "B // 2 is 3, not 4"),
    ("x: Tensor[Any, B * C, B, C]", "z(6, 2, 3)", "z(5, 2, 3)", "B * C is 6, not 5"),
    ("x: Tensor[Any, Short]", "z(8)", "z(9)", "no Short from 2 to 8 makes Short equal 9"),
    ("x: Tensor[Any, Short]", "z(2)", "z(1)", "no Short from 2 to 8 makes Short equal 1"),
    (
        "x: Tensor[Any, *Batch], y: Tensor[Any, *Batch, 1]",
        "z(2), z(2, 1)",
        "z(2), z(3, 1)",
        "*Batch is (2,), not (3,)",
    ),
    ("x: Tensor[Any, 2] | None", "None", "z(3)", "sizes 2 and 3 differ"),
    ("x: Optional[Tensor[Any, 2]]", "z(2)", "z(3)", "sizes 2 and 3 differ"),
    ("x: Tensor[Any, 2] | Tensor[Any, 2, 2]", "z(2, 2)", "z(3)", "sizes 2 and 3 differ"),
    (
        "x: tuple[Tensor[Any, B], Tensor[Any, B + 1]]",
        "(z(2), z(3))",
        "(z(2), z(2))",
        "B + 1 is 3, not 2",
    ),
    ("x: list[Tensor[Any, Any, B]]", "[z(1, 2), z(5, 2)]", "[z(1, 2), z(1, 3)]", "not 3"),
    ("x: Sequence[Tensor[Any, 2]]", "()", "(z(3),)", "sizes 2 and 3 differ"),
    ("x: dict[str, Tensor[Any, 2]]", "{'a': z(2)}", "{'a': z(3)}", "sizes 2 and 3 differ"),
    ("*x: Tensor[Any, B]", "z(2), z(2)", "z(2), z(3)", "not 3"),
    ("**x: Tensor[Any, 2]", "a=z(2)", "a=z(3)", "sizes 2 and 3 differ"),
    ("x: Array[Any, 2]", "np.zeros(2)", "np.zeros(3)", "sizes 2 and 3 differ"),
]
DTYPES = [
    ("x: Tensor[float32, ...]", "z(1)", "z(1).double()", "got Tensor[float64, 1]"),
    ("x: Tensor[Floating, ...]", "z(1).half()", "z(1).long()", "got Tensor[int64, 1]"),
    ("x: Tensor[int64 | bool, ...]", "z(1).bool()", "z(1)", "got Tensor[float32, 1]"),
    ("x: Tensor['int64 | bool', ...]", "z(1).long()", "z(1)", "got Tensor[float32, 1]"),
    ("x: Tensor[Real, ...]", "z(1).half()", "z(1).int()", "got Tensor[int32, 1]"),
    (
        "x: Tensor[T, 1], y: Tensor[T, 1]",
        "z(1), z(1)",
        "z(1), z(1).long()",
        "T is float32, not int64",
    ),
]


@pytest.mark.parametrize(
    ("code", "parameters", "fit", "misfit", "ending"),
    [("shape-arg", *row) for row in SIZES] + [("shape-dtype", *row) for row in DTYPES],
)
def test_arguments(code, parameters, fit, misfit, ending):
    [error] = check(f"{NAMES}def f({parameters}): ...\nf({fit})\nf({misfit})  # E: {code}\n")
    assert error.message.endswith(ending)


def test_declared_names_stand_for_every_size_and_unknown_sizes_fit():
    check("""
        def square(x: Tensor[float32, N, N]): ...
        def three(x: Tensor[float32, 3]): ...
        def even(x: Tensor[float32, 2 * N]): ...
        def use(x: Tensor[float32, B, C], y: Tensor[float32, Any, C], plain: torch.Tensor):
            square(x)  # E: shape-arg
            three(x[0])  # E: shape-arg
            even(x[0])
            square(y)
            reveal_type(y)  # R: Tensor[float32, C, C]
            three(plain)
            reveal_type(plain)  # R: Tensor[float32, 3]
    """)


def test_rounding_up_to_a_named_block_is_assumed_to_be_exact():
    check("""
        def padded(x: Tensor[float32, N], block: Tensor[float32, B]) -> Tensor[float32, N]:
            n, b = len(x), len(block)
            return torch.zeros((n + b - 1) // b * b)
    """)


def test_names_are_bound_afresh_in_each_call_and_give_the_result():
    check("""
        def halve(x: Tensor[float32, "*Lead", 2 * N]) -> Tensor[float32, "*Lead", N]:
            return opaque(x)
        reveal_type(halve(torch.zeros(5, 7, 6)))  # R: Tensor[float32, 5, 7, 3]
        reveal_type(halve(torch.zeros(8)))  # R: Tensor[float32, 4]
    """)
