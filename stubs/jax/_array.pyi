"""The class of arrays, and moving them between devices."""

from typing import Any

import numpy as _numpy_itself
from _helpers import certainly, unknown
from _markers import rule
from jax._numpy import (
    ArithmeticMethods,
    AttributeMethods,
    ProductMethods,
    ViewMethods,
)

from shapecheck import Array as _Array

class _At:
    def __init__(self, array: Any) -> None:
        self.array = array
    def __getitem__(self, index: Any) -> Any:
        return at(self.array, index)

# It is named as messages call it.
class at:
    def __init__(self, array: object, index: object) -> None: ...
    @rule("jax.indexing.get")
    def get(
        self, *, mode: object = None, fill_value: object = None, **options: object
    ) -> _Array: ...
    @rule("jax.indexing.update")
    def set(self, values: object, *, mode: object = None, **options: object) -> _Array: ...
    @rule("jax.indexing.update", gives="quotient")
    def divide(self, values: object, *, mode: object = None, **options: object) -> _Array: ...
    @rule("jax.indexing.update", gives="bool as int32")
    def power(self, values: object, *, mode: object = None, **options: object) -> _Array: ...
    @rule("jax.indexing.update")
    def apply(self, func: object, *, mode: object = None, **options: object) -> _Array: ...
    add = subtract = multiply = mul = min = max = set

class Array(AttributeMethods, ArithmeticMethods, ViewMethods, ProductMethods):
    @rule("jax.indexing.get", {"array": "self"})
    def __getitem__(self, index: object, /) -> _Array: ...
    @rule("jax.indexing.store")
    def __setitem__(self, index: object, value: object, /) -> None: ...
    @rule("elementwise.array_operator", gives="bool as int32", fold="**")
    def __pow__(self, other: object) -> _Array: ...
    @rule("elementwise.array_operator", gives="bool as int32", fold="**", reflected=True)
    def __rpow__(self, other: object) -> _Array: ...
    @rule("elementwise.array_operator", accepts="real", gives="bool as int32", fold="//")
    def __floordiv__(self, other: object) -> _Array: ...
    @rule("elementwise.array_operator", accepts="real", gives="bool as int32", fold="%")
    def __mod__(self, other: object) -> _Array: ...
    @rule("elementwise.array_operator", accepts="real", gives="bool as int32")
    def __rfloordiv__(self, other: object) -> _Array: ...
    @rule("elementwise.array_operator", accepts="bits", gives="bool as int32")
    def __lshift__(self, other: object) -> _Array: ...
    __rmod__ = __rfloordiv__
    __rshift__ = __rlshift__ = __rrshift__ = __lshift__
    @rule("elementwise.unary")
    def __pos__(self) -> _Array: ...
    @property
    def at(self) -> Any:
        return _At(self)
    @rule("attributes.itself")
    def block_until_ready(self) -> _Array: ...
    @rule("jax.sized.compress")
    def compress(
        self, condition: object, axis: int | None = None, *, size: object = None, **options: object
    ) -> _Array: ...

def block_until_ready(x: Any) -> Any:
    return x

def device_put(x: Any, device: object = None, **options: object) -> Any:
    from jax.numpy import asarray
    from jax.tree import map

    return map(asarray, x)

def device_get(x: Any) -> Any:
    from jax.tree import map

    return map(lambda leaf: _numpy_itself.asarray(leaf) if certainly(leaf, Array) else unknown(), x)
