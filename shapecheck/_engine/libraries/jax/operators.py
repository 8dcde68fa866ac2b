"""What holds of every JAX operator, whichever rule it shares with NumPy."""

from __future__ import annotations

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import AnyDType, map_dtype
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import Operator
from shapecheck._rules.op import Op

_NARROWER = {
    dtypes.INT64: dtypes.INT32,
    dtypes.UINT64: dtypes.UINT32,
    dtypes.FLOAT64: dtypes.FLOAT32,
    dtypes.COMPLEX128: dtypes.COMPLEX64,
}


def run(m: Machine, operator: Operator) -> tuple[Op, object]:
    op, result = operator.solve()
    for part in result if isinstance(result, (tuple, list)) else (result,):
        if isinstance(part, TensorValue) and part.library is op.library and part not in op.shown:
            part.dtype = _narrowed(part.dtype)
    return op, result


def _narrowed(dtype: AnyDType) -> AnyDType:
    if len(dtype.members) > 1:
        return dtype
    return map_dtype(dtype, lambda member: _NARROWER.get(member, member))
