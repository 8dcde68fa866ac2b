"""What each spelling of a dtype or a size means, and what a malformed one is told."""

import sys

import pytest
from marks import check

from shapecheck._algebra.dtypes import BY_NAME, FAMILIES

NAMES = """
import shapecheck as sc, numpy.typing as npt
from typing import Annotated, Literal, Optional, TypeVar, TypeVarTuple, Unpack
from shapecheck import Floating, Shape, float64
H, T, Batch, WIDTH = Dim("H"), TypeVar("T"), TypeVarTuple("Batch"), 64
Renamed = Dim("time")
Image = Tensor[float32, B, 3, H, H]
class Config:
    width = 12
"""

SPELLINGS = {
    "Tensor[float32, 3, 4]": "Tensor[float32, 3, 4]",
    "Tensor[float32]": "Tensor[float32]",
    "Tensor[bool, 0]": "Tensor[bool, 0]",
    "Tensor[torch.half, 3]": "Tensor[float16, 3]",
    "Tensor[torch.long, 3]": "Tensor[int64, 3]",
    "Array[np.float32, 3]": "Array[float32, 3]",
    "Array[np.floating, 3]": "Array[Floating, 3]",
    "Tensor[float, 3]": "Tensor[Floating, 3]",
    "Tensor[int, 3]": "Tensor[Integer, 3]",
    "Tensor['bfloat16', 3]": "Tensor[bfloat16, 3]",
    "Tensor['torch.int8', 3]": "Tensor[int8, 3]",
    "Tensor['Floating', 3]": "Tensor[Floating, 3]",
    "Tensor[T, 3]": "Tensor[T, 3]",
    "Tensor[Any, 3]": "Tensor[Any, 3]",
    "Tensor[float32, Literal[3], WIDTH, Config.width]": "Tensor[float32, 3, 64, 12]",
    "Tensor[float32, B, T, 'K', Dim('L'), Renamed]": "Tensor[float32, B, T, K, L, time]",
    "Tensor[float32, H + 1, H - 1, 2 * H, H // 2]": "Tensor[float32, H + 1, H - 1, 2 * H, H // 2]",
    "Tensor[float32, 'H + 1', ' H // 2 ', 'WIDTH * H']": "Tensor[float32, H + 1, H // 2, 64 * H]",
    "Tensor[float32, H % 2, 7 % 4]": "Tensor[float32, H - 2 * (H // 2), 3]",
    "Tensor[float32, min(H, 8), 'max(H, B)']": "Tensor[float32, min(H, 8), max(B, H)]",
    "Tensor[float32, Any, 'Any', int, Any + 1]": "Tensor[float32, Any, Any, Any, Any]",
    "Tensor[float32, ..., 3]": "Tensor[float32, ..., 3]",
    "Tensor[float32, 2, '...']": "Tensor[float32, 2, ...]",
    "Tensor[float32, *Batch, 3]": "Tensor[float32, *Batch, 3]",
    "Tensor[float32, Unpack[Batch]]": "Tensor[float32, *Batch]",
    "Tensor[float32, '*Lead', 3]": "Tensor[float32, *Lead, 3]",
    "sc.Tensor[sc.uint8, 3]": "Tensor[uint8, 3]",
    "'Tensor[float32, B, 3]'": "Tensor[float32, B, 3]",
    "Image": "Tensor[float32, B, 3, H, H]",
    "Annotated[torch.Tensor, Shape(B, 3, dtype=int64)]": "Tensor[int64, B, 3]",
    "Annotated[torch.Tensor, 'a remark', Shape(..., 3)]": "Tensor[Any, ..., 3]",
    "Annotated[np.ndarray, Shape()]": "Array[Any]",
    "Annotated[npt.NDArray[np.int8], Shape(B)]": "Array[int8, B]",
    "Annotated[Image, 'a remark']": "Tensor[float32, B, 3, H, H]",
    **{f"Tensor[sc.{name}, 2]": f"Tensor[{name}, 2]" for name in FAMILIES},
    **{f"Tensor[torch.{name}, 2]": f"Tensor[{name}, 2]" for name in BY_NAME},
}

DTYPE_FIRST = "A dtype must come first, as in Tensor[float32, 3, 4]"
ONE_RUN = "A shape may have only one run of axes (`...` or `*Name`)"
MALFORMED = {
    "Tensor[3, 4]": DTYPE_FIRST,
    "Tensor[B, 4]": DTYPE_FIRST,
    "Tensor['K', 4]": DTYPE_FIRST,
    "Tensor['b c']": DTYPE_FIRST,
    "Tensor[...]": DTYPE_FIRST,
    "Tensor[()]": DTYPE_FIRST,
    "Tensor[float32, ..., 3, ...]": ONE_RUN,
    "Annotated[torch.Tensor, Shape(*Batch, ...)]": ONE_RUN,
    "Tensor[float32, Batch]": "A run of axes needs a star, as in *Batch",
    "Tensor[float32, -1]": "A size cannot be negative, got -1; write Any if it is unknown",
    "Tensor[float32, H / 2]": "A size may use only + - * // %, min and max",
    "Tensor[float32, 'H ** 2']": "A size may use only + - * // %, min and max",
    "Tensor[float32, H // 0]": "A size is divided by zero",
    "Tensor[float32, '4 % 0']": "A size is divided by zero",
    "Tensor[float32, 'B C']": "Cannot read 'B C' as a size",
    "Tensor[float32, 'B, C']": "Cannot read 'B, C' as a size",
    "Tensor[float32, 'B) + (C']": "Cannot read 'B) + (C' as a size",
    "Tensor[float32, '']": "Cannot read '' as a size",
    "Tensor[float32, 2.5]": "2.5 is not a size",
    "Tensor[float32, True]": "True is not a size",
    "Tensor[float32, None]": "None is not a size",
    "Tensor[float32, (3, 4)]": "(3, 4) is not a size",
    "Tensor[float32, int64]": "int64 is not a size",
    "list[Optional[Tensor[float32, 'f(B)']]]": "f(B) is not a size",
}


@pytest.mark.parametrize(("written", "meaning"), SPELLINGS.items(), ids=list(SPELLINGS))
def test_spelling(written, meaning):
    check(f"{NAMES}def f(x: {written}):\n    reveal_type(x)  # R: {meaning}\n")


@pytest.mark.parametrize(("written", "message"), MALFORMED.items(), ids=list(MALFORMED))
def test_malformed(written, message):
    [error] = check(f"{NAMES}def f(x: {written}): ...  # E: shape-annotation\n")
    assert error.message == message


def test_a_malformed_annotation_is_reported_once_and_then_admits_anything():
    check("""
        def f(x: Tensor[3, 4]) -> None: ...  # E: shape-annotation
        def g() -> Tensor[float32, -1]:  # E: shape-annotation
            f(torch.zeros(9))
            y: Tensor[float32, 1.5] = torch.zeros(2)  # E: shape-annotation
            return y
    """)


@pytest.mark.parametrize("rest", ["*Batch", "Unpack[Batch]", "Unpack[tuple[int, ...]]"])
def test_a_tuple_with_an_unpacked_part_has_any_length(rest):
    body = "reveal_type(torch.zeros(sizes))  # R: Tensor[float32, ...]"
    check(f"{NAMES}def f(x: Image, sizes: tuple[int, {rest}]):\n    {body}\n")


def test_sizes_of_values():
    check("""
        class Net(nn.Module):
            def __init__(self, config):
                super().__init__()
                self.config = config
            def wide(self, x: Tensor[float32, "{self.config.width}"]) -> None: ...
        class Config:
            width = 12
        def ramp(n: int) -> Tensor[float32, "{n} + 1"]:
            return torch.zeros(n + 1)
        def short(n: int) -> Tensor[float32, "{n} + 1"]:
            return torch.zeros(n)  # E: shape-return
        def use():
            reveal_type(ramp(4))  # R: Tensor[float32, 5]
            Net(Config()).wide(torch.zeros(12))
            Net(Config()).wide(torch.zeros(13))  # E: shape-arg
    """)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the syntax of PEP 695")
def test_type_parameters():
    check("""
        def f[D, K, *Lead](x: Tensor[D, *Lead, K]):
            reveal_type(x)  # R: Tensor[D, *Lead, K]
    """)
