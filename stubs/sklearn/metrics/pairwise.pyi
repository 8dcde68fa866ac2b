"""Distances and kernels between all pairs of samples."""

from typing import Any

import numpy
from _given import FLOAT
from _helpers import surely, unknown
from _markers import rule
from sklearn import _results

from shapecheck import Array

@rule("scientific.distances.between", {"XA": "X", "XB": "Y"})
def pairwise(X: Array, Y: Array) -> Array: ...
def _pairs(X: Any, Y: Any = None, *args: object, **options: Any) -> Any:
    if not surely("dense_output" not in options):
        return unknown()
    found = pairwise(numpy.asarray(X), numpy.asarray(X if Y is None else Y))
    return _results.pairwise_distances(found.shape, FLOAT)

cosine_similarity = cosine_distances = euclidean_distances = manhattan_distances = _pairs
rbf_kernel = linear_kernel = polynomial_kernel = _pairs
