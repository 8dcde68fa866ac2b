"""NumPy's arrays, with the promotion of NumPy 2. `value_based` has that of earlier versions."""

from __future__ import annotations

from shapecheck._algebra.dtypes import (
    BOOL,
    BY_NAME,
    COMPLEX64,
    COMPLEX128,
    FLOAT16,
    FLOAT64,
    INT64,
    DType,
    real_part,
)
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.promotion import CATEGORY, promote_by_category


class NumPy(ArrayLibrary):
    name, array_class, notation = "numpy", "ndarray", "Array"
    module = functions = name
    class_suffixes, runtime_classes = (".ndarray", ".NDArray"), ("ndarray", "generic")
    default_float = FLOAT64
    follows_numpy = has_scalars = adds_to_lists = is_used_with_others = True
    fixed_size_advice = (
        "the result is reduced, so np.where(mask, values, neutral) can keep a fixed shape",
        "np.where(mask, values, neutral) keeps a fixed shape",
    )

    def raises(self, rules: str, is_clash: bool) -> tuple[type[Exception], ...]:
        if rules in ("elementwise", "products", "reshaping", "joining") and is_clash:
            return (ValueError,)
        return (ValueError, IndexError, TypeError)

    def inexact(self, dtype: DType) -> DType:
        return self.promote(dtype, FLOAT16)

    def promote(self, left: DType, right: DType) -> DType:
        """`numpy.promote_types`."""
        low, high = sorted((left, right), key=lambda dtype: (CATEGORY[dtype.kind], dtype.bits))
        if low is high or low is BOOL or low.kind == high.kind:
            return high
        if high.kind == "c":
            return COMPLEX128 if self.promote(real_part(high), low) is FLOAT64 else high
        if high.kind == "f":
            return BY_NAME[f"float{min(64, max(high.bits, 2 * low.bits))}"]
        return promote_by_category(low, high, beyond_int64=FLOAT64)

    def promote_weak(self, strong: DType, weak: DType) -> DType:
        """A Python number counts only if it is of a higher category."""
        if CATEGORY[weak.kind] <= CATEGORY[strong.kind]:
            return strong
        if strong.kind == "f":
            return COMPLEX128 if strong is FLOAT64 else COMPLEX64
        return {"i": INT64, "f": FLOAT64}.get(weak.kind, COMPLEX128)
