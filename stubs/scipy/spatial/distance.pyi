"""Distances between points."""

from typing import Any

import _given
import numpy
from _given import NUMBER, rank_is
from _helpers import unknown
from _markers import rule

@rule("scientific.distances.between")
def cdist(XA: object, XB: object, metric: object = None, **options: object) -> Any: ...
@rule("scientific.distances.within")
def pdist(X: object, metric: object = None, **options: object) -> Any: ...
@rule("scientific.distances.squareform")
def squareform(X: object, force: object = "no", checks: object = True) -> Any: ...
def euclidean(u: Any, v: Any, w: object = None) -> Any:
    first, second = numpy.asarray(u), numpy.asarray(v)
    if not (rank_is(first, 1) and rank_is(second, 1)):
        return unknown()
    numpy.broadcast_shapes(first.shape, second.shape)
    return _given.array((), NUMBER)

cityblock = chebyshev = sqeuclidean = cosine = euclidean
