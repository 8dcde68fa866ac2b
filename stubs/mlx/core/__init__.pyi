"""`mlx.core`."""

from _markers import named_dtype, rule
from mlx._numpy import (
    ArithmeticMethods,
    AttributeMethods,
    IndexingMethods,
    ProductMethods,
    ViewMethods,
    bool_,
    float16,
    float32,
    full,
    int32,
    ones,
    reshape,
    transpose,
    uint32,
    zeros,
)

from shapecheck import Array

bfloat16 = named_dtype("bfloat16")

class array(AttributeMethods, ArithmeticMethods, ViewMethods, IndexingMethods, ProductMethods):
    @rule("creation.convert", {"data": "val"})
    def __new__(cls, val: object, dtype: object = None) -> Array: ...
