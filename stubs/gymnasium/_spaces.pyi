"""Spaces. `_repeated` gives a new space with more leading axes, or with none a copy."""

from typing import Any

import numpy
from _given import array
from _helpers import certainly, is_known, surely, unknown
from _markers import native

sample = observation = array

class Space:
    def __init__(self, shape: Any = None, dtype: Any = None, seed: object = None) -> None:
        self._shape, self.dtype = shape, dtype
    @property
    def shape(self) -> Any:
        return self._shape
    def sample(self, mask: object = None, probability: object = None) -> Any:
        return self._draw(sample)
    def seed(self, seed: object = None) -> Any: ...
    def contains(self, x: object) -> bool: ...
    def __getattr__(self, name: str) -> Any: ...
    def __eq__(self, other: object) -> bool: ...
    def __ne__(self, other: object) -> bool: ...
    def _repeated(self, *counts: Any) -> Any: ...
    def _draw(self, make: Any = observation) -> Any: ...

class _Arrays(Space):
    def _draw(self, make: Any = observation) -> Any:
        return make(self.shape, self.dtype)
    def _repeated(self, *counts: Any) -> Any:
        return Box(0, 0, (*counts, *self.shape), self.dtype) if counts else self

def _shape_of_one(low: Any, high: Any) -> Any:
    """Two scalars bound a vector of one, but a 0-d array keeps its shape."""
    return () if isinstance(low, numpy.ndarray) or isinstance(high, numpy.ndarray) else (1,)

class Box(_Arrays):
    def __init__(
        self, low: Any, high: Any, shape: Any = None, dtype: Any = "float32", seed: object = None
    ) -> None:
        if shape is None:
            shape = numpy.shape(low) or numpy.shape(high) or _shape_of_one(low, high)
        self.low = self.high = sample(shape, dtype)
        self._shape, self.dtype = self.low.shape, self.low.dtype
    def _repeated(self, *counts: Any) -> Any:
        return Box(0, 0, (*counts, *self.shape), self.dtype)

@native("gym_versions.is_gym")
def _is_gym() -> bool: ...

class Discrete(_Arrays):
    def __init__(self, n: Any, seed: object = None, start: Any = 0, dtype: Any = "int64") -> None:
        self.n, self.start, self._shape, self.dtype = n, start, (), numpy.dtype(dtype)
        # Gymnasium's is a NumPy scalar, but one of those would lose a size that has only a name.
        if is_known(n) and not _is_gym():
            self.n = self.dtype.type(n)
    def _repeated(self, *counts: Any) -> Any:
        return MultiDiscrete(sample(counts), self.dtype) if counts else self

class MultiDiscrete(_Arrays):
    def __init__(
        self, nvec: Any, dtype: Any = "int64", seed: object = None, start: object = None
    ) -> None:
        self.nvec = numpy.array(nvec, dtype)
        self._shape, self.dtype = self.nvec.shape, self.nvec.dtype

class MultiBinary(_Arrays):
    def __init__(self, n: Any, seed: object = None) -> None:
        self.n, self._shape, self.dtype = n, sample(n).shape, numpy.int8

class AnySpace(Space, unknown()):
    """One of unknown class, whose elements may be dicts or tuples.

    They are taken for arrays once the program has asked for the shape, which only arrays have.
    """

    def __init__(self, counts: Any = (), single: Any = None) -> None:
        self._counts, self._single = counts, self if single is None else single
        self._shape = sample(unknown()).shape if single is None else (*counts, *single._shape)
        self._is_measured, self.n, self.dtype = False, unknown(), unknown()
    @property
    def shape(self) -> Any:
        self._single._is_measured = True
        return self._shape
    @property
    def low(self) -> Any:
        return sample(self.shape)
    @property
    def high(self) -> Any:
        return sample(self.shape)
    def _draw(self, make: Any = observation) -> Any:
        return make(self._shape) if surely(self._single._is_measured) else unknown()
    def _repeated(self, *counts: Any) -> Any:
        return AnySpace(counts, self._single)

def or_any(space: Any) -> Any:
    return space if certainly(space, Space) else AnySpace()
