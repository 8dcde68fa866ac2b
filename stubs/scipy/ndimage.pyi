"""Filters and transforms of images with any number of axes."""

from typing import Any

import _given
from _given import some_count
from _helpers import surely, unknown
from _markers import rule

@rule("scientific.filters.same_shape", {"each": "sigma"})
def gaussian_filter(input: object, sigma: object, *args: object, **options: object) -> Any: ...

gaussian_laplace = gaussian_gradient_magnitude = gaussian_filter

@rule("scientific.filters.same_shape", {"each": "size"})
def uniform_filter(input: object, size: object = 3, *args: object, **options: object) -> Any: ...
@rule("scientific.filters.same_shape")
def sobel(input: object, axis: object = -1, *args: object, **options: object) -> Any: ...

prewitt = sobel

@rule("scientific.filters.same_shape")
def median_filter(input: object, size: object = None, *args: object, **options: object) -> Any: ...

maximum_filter = minimum_filter = grey_erosion = grey_dilation = uniform_filter1d = median_filter
gaussian_filter1d = median_filter

@rule("scientific.filters.same_shape")
def laplace(input: object, *args: object, **options: object) -> Any: ...
@rule("scientific.filters.same_shape", {"each": "shift"})
def shift(input: object, shift: object, *args: object, **options: object) -> Any: ...
@rule("scientific.filters.same_shape", dtype="bool")
def binary_erosion(
    input: object, structure: object = None, *args: object, **options: object
) -> Any: ...

binary_dilation = binary_opening = binary_closing = binary_fill_holes = binary_erosion

@rule("scientific.filters.same_shape", dtype="float64", args=())
def distance_transform_edt(input: object, sampling: object = None, **options: object) -> Any: ...
@rule("scientific.filters.weighted")
def convolve(input: object, weights: object, *args: object, **options: object) -> Any: ...

correlate = convolve

@rule("scientific.filters.weighted", one_axis=True)
def convolve1d(
    input: object, weights: object, axis: object = -1, *args: object, **options: object
) -> Any: ...

correlate1d = convolve1d

@rule("scientific.filters.zoom")
def zoom(input: object, zoom: object, *args: object, **options: object) -> Any: ...
def rotate(
    input: Any, angle: object, axes: Any = (1, 0), reshape: Any = True, **options: Any
) -> Any:
    same = laplace(input, **options)
    if surely(not reshape):
        return same
    if not surely(same.ndim > 1 and axes in ((1, 0), (0, 1))):
        return unknown()
    return _given.array((some_count(), some_count(), *same.shape[2:]), same.dtype)

def label(input: Any, structure: object = None) -> Any:
    return _given.array(laplace(input).shape, "int32 | int64"), some_count()
