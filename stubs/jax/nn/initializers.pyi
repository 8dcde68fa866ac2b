"""Each gives a function from a key and a shape to an array, or is one."""

from typing import Any

from _markers import rule

from shapecheck import Array

@rule("creation.blank")
def zeros(
    key: object, shape: object, dtype: object = None, out_sharding: object = None
) -> Array: ...

ones = zeros

def _in(default: Any) -> Any:
    def init(key: object, shape: Any, dtype: Any = default, out_sharding: object = None) -> Any:
        return zeros(key, shape, dtype)
    return init

def constant(value: object, dtype: object = None) -> Any:
    return _in(dtype)

def uniform(scale: object = 0.01, dtype: object = None) -> Any:
    return _in(dtype)

def normal(stddev: object = 0.01, dtype: object = None) -> Any:
    return _in(dtype)

def truncated_normal(
    stddev: object = 0.01, dtype: object = None, lower: object = -2.0, upper: object = 2.0
) -> Any:
    return _in(dtype)

def orthogonal(scale: object = 1.0, column_axis: object = -1, dtype: object = None) -> Any:
    return _in(dtype)

def variance_scaling(
    scale: object,
    mode: object,
    distribution: object,
    in_axis: object = -2,
    out_axis: object = -1,
    batch_axis: object = (),
    dtype: object = None,
) -> Any:
    return _in(dtype)

def he_normal(
    in_axis: object = -2, out_axis: object = -1, batch_axis: object = (), dtype: object = None
) -> Any:
    return _in(dtype)

delta_orthogonal = orthogonal
he_uniform = kaiming_normal = kaiming_uniform = lecun_normal = lecun_uniform = he_normal
glorot_normal = glorot_uniform = xavier_normal = xavier_uniform = he_normal
