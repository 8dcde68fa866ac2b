"""The values that stubs of data libraries hand over. Notes trace a size to the name used here.

A public module says `_given.array`, so that a star import of it does not hide NumPy's `array`.
"""

from typing import Any

from _helpers import surely, unknown
from _markers import rule

from shapecheck import Array

FLOAT = "float32 | float64"
NUMBER = "int64 | float32 | float64"

@rule("given.array")
def array(shape: object, dtype: object = None) -> Array: ...
def some_count() -> int: ...
def some_float() -> float: ...
def some_flag() -> bool: ...
def some_shape() -> Any:
    return array(unknown()).shape

def rank_is(values: Any, rank: Any) -> Any:
    return surely(values.ndim == rank)
