"""NumPy arrays that another library hands over, in a shape that its stub works out."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import BY_NAME, AnyDType, one_of, unknown_dtype
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.creation import new_shape
from shapecheck._rules.elements import as_dtype
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import Op


def array(op: Op, shape: Any, dtype: Any = None) -> TensorValue:
    """`dtype` may be None for any, or list the alternatives as "float32 | float64" does."""
    op.gives_data = True
    return TensorValue(new_shape(op, shape), _dtype(dtype), NUMPY)


def _dtype(dtype: Any) -> AnyDType:
    if isinstance(dtype, str) and " | " in dtype:
        return one_of(BY_NAME[name] for name in dtype.split(" | "))
    return as_dtype(dtype, unknown_dtype())


def in_numpy(op: Op) -> Op:
    """For a library that computes in NumPy's arrays, whatever its first argument is."""
    op.library, op.default_float = NUMPY, NUMPY.default_float
    return op
