"""Functions of each element whose dtype follows no shared rule."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import COMPLEX, INEXACT, map_dtype, real_part
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.elements import either_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def angle(op: Op, input: Any) -> TensorValue:
    """Integers, and a real number without axes, give the default float."""
    array = as_array(op, input)
    members, own = array.dtype.members, map_dtype(array.dtype, real_part)
    if members <= COMPLEX or (members <= INEXACT and len(array.dims) > array.has_run):
        return array.like(dtype=own)
    if members.isdisjoint(INEXACT) or (members.isdisjoint(COMPLEX) and rank_of(array.dims) == 0):
        return array.like(dtype=op.default_float)
    return array.like(dtype=either_dtype(own, op.default_float))
