"""NumPy's products, with `preferred_element_type=`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import products
from shapecheck._rules.elements import as_dtype
from shapecheck._rules.op import Op


def product(
    op: Op,
    a: Any,
    b: Any,
    name: str,
    preferred_element_type: Any,
    axes: Any = None,
    mode: Any = None,
) -> TensorValue:
    """`name` is the shared rule, which takes the `axes` or the `mode` if there is one."""
    extra = [value for value in (axes, mode) if value is not None]
    result: TensorValue = getattr(products, name)(op, a, b, *extra)
    return result.like(dtype=as_dtype(preferred_element_type, result.dtype))
