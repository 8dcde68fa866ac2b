"""NumPy's functions on another library's array, whose class many of them give their result."""

from __future__ import annotations

from shapecheck._algebra.dtypes import BOOL, UINT8, one_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import Function, List, Many, Value
from shapecheck._rules.libraries import NUMPY, TORCH

# These call a method of the argument, or hand their result to its `__array_wrap__`.
_KEEP_THE_CLASS = frozenset(
    """argmax argmin argpartition argsort array_split cholesky cumprod cumsum delete diagflat dsplit
    hsplit insert inv matmul permute_dims pinv ptp repeat reshape solve split squeeze swapaxes
    take transpose vsplit""".split()  # noqa: SIM905
)
# So do these, but only for some arguments, or the method means something else.
_MAY_KEEP_THE_CLASS = frozenset(
    """argwhere choose compress diff ediff1d linspace logspace lstsq nonzero qr searchsorted svd
    vecdot""".split()  # noqa: SIM905
)
# These share their rules with ufuncs, which keep the class, but convert their argument first.
_CONVERT = frozenset(("angle", "i0", "isclose", "iscomplex", "nan_to_num", "sinc"))


def result_for(m: Machine, function: Function, given: TensorValue, result: Value) -> Value:
    name = function.name
    if function.owner or not function.source.name.startswith(NUMPY.name):
        return result
    if name in _CONVERT and isinstance(result, TensorValue):
        return TensorValue(result.dims, result.dtype, NUMPY)
    if name in _KEEP_THE_CLASS and given.library is TORCH:
        return _as_tensor(m, result)
    if name in _KEEP_THE_CLASS or name in _MAY_KEEP_THE_CLASS:
        return m.unknown(Cause.NOT_MODELLED, f"{name} may give an array of either library")
    return result


@native("numpy.wraps_results")
def _wraps_results(m: Machine, array: Value) -> bool:
    """Whether it has an `__array_wrap__` that gives a result another class."""
    return isinstance(array, TensorValue) and array.library is TORCH


def _as_tensor(m: Machine, result: Value) -> Value:
    if isinstance(result, List):
        return List(tuple([_as_tensor(m, item) for item in result.items]))
    if isinstance(result, Many):
        return Many(_as_tensor(m, result.item), result.count, result.since)
    if not isinstance(result, TensorValue):
        return result
    members = result.dtype.members
    # `__array_wrap__` turns bools into bytes, and a method does not.
    dtype = one_of(members | {UINT8}) if BOOL in members else result.dtype
    tensor = TensorValue(result.dims, dtype, TORCH)
    tensor.source, tensor.is_data = result.source, result.is_data
    return tensor
