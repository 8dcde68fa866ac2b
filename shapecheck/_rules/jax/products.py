"""NumPy's products, with `preferred_element_type=`."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import products
from shapecheck._rules.elements import as_dtype, to_inexact
from shapecheck._rules.op import Op


def product(
    op: Op,
    a: Any,
    b: Any,
    name: str,
    preferred_element_type: Any,
    axes: Any = None,
) -> TensorValue:
    """`name` is the shared rule, which takes `axes` if there are any."""
    result: TensorValue = getattr(products, name)(op, a, b, *([] if axes is None else [axes]))
    return result.like(dtype=as_dtype(preferred_element_type, result.dtype))


def convolve(op: Op, a: Any, v: Any, mode: Any, preferred_element_type: Any) -> TensorValue:
    result = products.convolve(op, a, v, mode)
    return result.like(dtype=as_dtype(preferred_element_type, to_inexact(op, result.dtype)))
