"""Shapes written as `1x3x224x224xf32`, in which `?` is a size that is left open."""

from __future__ import annotations

import re

from shapecheck._algebra import dtypes
from shapecheck._algebra.shapes import MAX_RANK
from shapecheck._engine.driver.target import InputShape

DTYPES = {
    "bool": dtypes.BOOL,
    **{f"si{bits}": dtypes.BY_NAME[f"int{bits}"] for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": dtypes.BY_NAME[f"uint{bits}"] for bits in (8, 16, 32, 64)},
    **{f"f{bits}": dtypes.BY_NAME[f"float{bits}"] for bits in (16, 32, 64)},
    "bf16": dtypes.BFLOAT16,
}
_SIZE = re.compile(r"\?|[0-9]{1,18}")


def parse_shape(text: str) -> InputShape:
    """Raises `ValueError` with a reason."""
    *sizes, last = text.strip().split("x")
    if last not in DTYPES:
        raise ValueError(f"{text!r} must end in one of {', '.join(DTYPES)}, as 1x3xf32 does")
    for size in sizes:
        if not _SIZE.fullmatch(size):
            raise ValueError(f"{size!r} in {text!r} is neither a size nor ?")
    if len(sizes) > MAX_RANK:
        raise ValueError(f"a shape has at most {MAX_RANK} axes, got {len(sizes)}")
    return InputShape(tuple([None if size == "?" else int(size) for size in sizes]), DTYPES[last])


def format_shape(shape: InputShape) -> str:
    """Raises `ValueError` for a dtype that has no spelling here."""
    name = next((name for name, dtype in DTYPES.items() if dtype is shape.dtype), None)
    if name is None:
        raise ValueError(f"the dtype {shape.dtype or 'is not known, and so'} cannot be written")
    return "x".join([*["?" if size is None else str(size) for size in shape.dims], name])
