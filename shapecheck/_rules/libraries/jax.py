"""JAX's arrays.

Rules compute as with 64-bit types enabled. Where they are not, the engine narrows the results.
"""

from __future__ import annotations

from types import MappingProxyType

from shapecheck._algebra.dtypes import (
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    DType,
)
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.promotion import CATEGORY, promote_by_category


class Jax(ArrayLibrary):
    name, array_class, notation = "jax", "Array", "Array"
    companions = ("flax", "equinox", "optax", "chex")
    module, functions = "jax", "jax.numpy"
    class_suffixes, runtime_classes = (".Array",), ("Array", "core.Tracer")
    default_float, other_dtype = FLOAT32, "key"
    adopts = ("numpy",)
    follows_numpy = has_weak_arrays = wraps_operators = True
    has_free_subscripts = True
    is_mutable = False
    # "traced" is set under `jit` and its like, where no size may depend on values. It is the tick
    # at which the trace began, or True if that is not known. "mapped" is set under `vmap`.
    modes = MappingProxyType({"traced": False, "mapped": False})
    fixed_size_advice = (
        "the result is reduced, so jnp.where(mask, values, neutral) can keep a fixed shape",
        "jnp.where(mask, values, neutral) keeps a fixed shape, and so does size=",
    )

    def raises(self, rules: str, is_clash: bool) -> tuple[type[Exception], ...]:
        return (TypeError, ValueError) if is_clash else (TypeError, ValueError, IndexError)

    def inexact(self, dtype: DType) -> DType:
        if dtype.kind in "fc":
            return dtype
        return FLOAT64 if dtype.bits == 64 else FLOAT32

    def promote(self, left: DType, right: DType) -> DType:
        """`jax.numpy.promote_types`."""
        if FLOAT64 in (left, right) and "c" in (left.kind, right.kind):
            return COMPLEX128
        return promote_by_category(left, right, beyond_int64=FLOAT64)

    def promote_weak(self, strong: DType, weak: DType) -> DType:
        """A Python number counts only if it is of a higher category."""
        if CATEGORY[weak.kind] <= CATEGORY[strong.kind]:
            return strong
        if strong.kind == "f":
            return COMPLEX128 if strong is FLOAT64 else COMPLEX64
        return weak
