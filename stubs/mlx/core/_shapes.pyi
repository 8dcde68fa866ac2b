"""The same elements under another shape, joined, split or picked out."""

from typing import Any

from _markers import Ints, rule
from mlx._numpy._joining import concat, concatenate, split, stack
from mlx._numpy._views import (
    atleast_1d,
    atleast_2d,
    atleast_3d,
    broadcast_arrays,
    broadcast_shapes,
    broadcast_to,
    diag,
    diagonal,
    expand_dims,
    matrix_transpose,
    meshgrid,
    moveaxis,
    permute_dims,
    repeat,
    reshape,
    roll,
    squeeze,
    swapaxes,
    tile,
    transpose,
)

from shapecheck import Array

@rule("mlx.arrays.flatten")
def flatten(a: object, /, start_axis: int = 0, end_axis: int = -1) -> Array: ...
@rule("mlx.arrays.pad")
def pad(
    a: object, pad_width: object, mode: object = "constant", constant_values: object = 0
) -> Array: ...
@rule("mlx.arrays.triangle")
def tril(x: object, k: object = 0) -> Array: ...
@rule("mlx.arrays.flip")
def flip(a: object, /, axis: Ints | None = None) -> Array: ...
@rule("splitting.unbind")
def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]: ...
@rule("reshaping.unflatten", {"sizes": "shape"})
def unflatten(a: Array, /, axis: int, shape: object) -> Array: ...
@rule("reshaping.reinterpret")
def view(a: Array, dtype: object) -> Array: ...
@rule("mlx.arrays.strided")
def as_strided(
    a: object, /, shape: object = None, strides: object = None, offset: object = 0
) -> Array: ...
@rule("mlx.arrays.strided", {"shape": "slice_size"})
def slice(a: object, start_indices: object, axes: Ints, slice_size: object) -> Array: ...
@rule("mlx.arrays.strided", shape=None)
def slice_update(a: object, update: object, start_indices: object, axes: Ints) -> Array: ...
@rule("mlx.indexing.take")
def take(a: object, /, indices: object, axis: int | None = None) -> Array: ...
@rule("mlx.indexing.take_along")
def take_along_axis(a: object, /, indices: object, axis: int | None = -1) -> Array: ...
@rule("mlx.indexing.put_along")
def put_along_axis(
    a: object, /, indices: object, values: object, axis: int | None = None
) -> Array: ...
@rule("mlx.indexing.unique")
def unique(
    a: object,
    /,
    size: object = None,
    return_index: object = False,
    return_inverse: object = False,
    return_counts: object = False,
    fill_value: object = None,
) -> Any: ...
@rule("mlx.refusals.data_dependent")
def nonzero(a: object, /) -> Any: ...

triu = tril
argwhere = flatnonzero = nonzero
