"""The collectives that keep a shape."""

from _markers import rule

from shapecheck import Array

@rule("mlx.arrays.unary")
def all_sum(x: object, *, group: object = None) -> Array: ...

all_max = all_min = all_sum
