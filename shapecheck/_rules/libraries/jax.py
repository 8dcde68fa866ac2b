"""JAX's arrays.

Rules compute as with 64-bit types enabled. Where they are not, the engine narrows the results.
"""

from __future__ import annotations

from types import MappingProxyType

from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    DType,
)
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.promotion import CATEGORY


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
    # at which the trace began, or True if that is not known.
    modes = MappingProxyType({"traced": False})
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
        low, high = sorted((left, right), key=lambda dtype: (CATEGORY[dtype.kind], dtype.bits))
        if high.kind == "c" and low is FLOAT64:
            return COMPLEX128
        if low is high or low is BOOL or CATEGORY[low.kind] < CATEGORY[high.kind]:
            return high
        if low.kind == high.kind:
            return FLOAT32 if low.bits == high.bits else high
        signed, unsigned = (low, high) if low.kind == "i" else (high, low)
        return BY_NAME.get(f"int{max(signed.bits, 2 * unsigned.bits)}", FLOAT64)

    def promote_weak(self, strong: DType, weak: DType) -> DType:
        """A Python number counts only if it is of a higher category."""
        if CATEGORY[weak.kind] <= CATEGORY[strong.kind]:
            return strong
        if strong.kind == "f":
            return COMPLEX128 if strong is FLOAT64 else COMPLEX64
        return weak
