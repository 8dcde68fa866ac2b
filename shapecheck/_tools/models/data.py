"""The values of inputs: their ranges, drawing them, and reading them from files."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.target import InputShape
from shapecheck._rules.libraries import JAX
from shapecheck._tools.extras import load_extra
from shapecheck._tools.models.schemas import Constant, Data, Uniform

_LARGEST = {
    dtypes.FLOAT16: 65504.0,
    dtypes.BFLOAT16: (2 - 2**-7) * 2.0**127,
    dtypes.FLOAT32: (2 - 2**-23) * 2.0**127,
}
_USUAL = (dtypes.INT64, dtypes.UINT8, dtypes.COMPLEX64)


def usual_dtype(tensor: TensorValue) -> DType:
    """The member of its family that an input is given."""
    # JAX has no 64-bit integers unless they are switched on.
    first = dtypes.INT32 if tensor.library is JAX else tensor.library.default_int
    usual = (dtypes.FLOAT32, first, *_USUAL, *dtypes.BY_NAME.values())
    return next(dtype for dtype in usual if dtype in tensor.dtype.members)


def data_mistakes(data: Data | None, dtype: DType) -> Iterator[tuple[str, str]]:
    """The key and the reason for each number that does not suit `dtype`."""
    numbers: dict[str, float | None] = {}
    if isinstance(data, Constant):
        numbers = {"data.constant": data.value}
    elif isinstance(data, Uniform):
        numbers = {"data.random.uniform.min": data.low, "data.random.uniform.max": data.high}
        low, high = _ends(data, dtype)
        if low > high:
            yield "data.random.uniform", f"min, {low}, is above max, {high}"
    least, most = _limits(dtype)
    for key, number in numbers.items():
        if number is None:
            continue
        if dtype in dtypes.INEXACT:
            if most < abs(number) < float("inf"):
                yield key, f"{number} is too large for {dtype}"
        elif not least <= number <= most or number != int(number):
            yield key, f"{dtype} holds the whole numbers from {least} to {most}, not {number}"


def generate(data: Uniform | Constant, shape: InputShape, generator: Any) -> Any:
    """A NumPy array. Where NumPy lacks the dtype, it has a wider one."""
    numpy, dtype = load_extra("numpy", "Making inputs"), shape.dtype
    assert dtype is not None
    name = {"bfloat16": "float32", "complex32": "complex64"}.get(dtype.name, dtype.name)
    if isinstance(data, Constant):
        value = float(data.value) if dtype in dtypes.INEXACT else int(data.value)
        return numpy.full(shape.dims, value, name)
    low, high = _ends(data, dtype)
    if dtype not in dtypes.INEXACT:
        return numpy.asarray(
            generator.integers(int(low), int(high), shape.dims, name, endpoint=True)
        )
    # Unlike `low + (high - low) * share`, this cannot overflow.
    share = generator.random(shape.dims)
    return numpy.asarray(
        numpy.clip((1 - share) * float(low) + share * float(high), low, high), name
    )


def read_samples(path: str) -> tuple[Any, InputShape]:
    """The array in a .npy file and the shape of one sample. Raises `ValueError` with a reason."""
    numpy = load_extra("numpy", "Reading a data file")
    try:
        # Mapping a file never unpickles it.
        samples = numpy.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # A damaged header fails in many ways inside NumPy.
        raise ValueError(f"{path} is not a .npy file of numbers: {error}") from None
    if samples.dtype.name not in dtypes.BY_NAME:
        raise ValueError(f"{path} holds {samples.dtype.name}, which is not a tensor's dtype")
    if samples.shape[:1] in ((), (0,)):
        raise ValueError(f"{path} has no samples: its first axis counts them")
    return samples, InputShape(samples.shape[1:], dtypes.BY_NAME[samples.dtype.name])


def _limits(dtype: DType) -> tuple[float, float]:
    if dtype in dtypes.INEXACT:
        largest = _LARGEST.get(dtypes.real_part(dtype), sys.float_info.max)
        return -largest, largest
    if dtype.kind == "i":
        return -(1 << dtype.bits - 1), (1 << dtype.bits - 1) - 1
    return 0, 1 if dtype is dtypes.BOOL else (1 << dtype.bits) - 1


def _ends(data: Uniform, dtype: DType) -> tuple[float, float]:
    low, high = (-1, 1) if dtype in dtypes.INEXACT else _limits(dtype)
    return low if data.low is None else data.low, high if data.high is None else data.high
