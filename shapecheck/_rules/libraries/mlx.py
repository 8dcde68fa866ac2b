"""MLX's arrays."""

from __future__ import annotations

from shapecheck._algebra.dtypes import FLOAT32, INT32, UINT32, DType
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.promotion import CATEGORY, promote_by_category


class Mlx(ArrayLibrary):
    name, array_class, notation = "mlx", "array", "Array"
    module = functions = "mlx.core"
    class_suffixes, runtime_classes = (".array",), ("array",)
    default_float, default_int, index_dtype = FLOAT32, INT32, UINT32
    follows_numpy = True
    resizes_in_place = True
    inert_keywords = ("stream",)
    fixed_size_advice = (
        "the result is reduced, so mx.where(mask, values, neutral) can keep a fixed shape",
        "mx.where(mask, values, neutral) keeps a fixed shape",
    )

    def raises(self, rules: str, is_clash: bool) -> tuple[type[Exception], ...]:
        return (ValueError,) if is_clash else (ValueError, IndexError, TypeError)

    def promote(self, left: DType, right: DType) -> DType:
        return promote_by_category(left, right, beyond_int64=FLOAT32)

    def promote_weak(self, strong: DType, weak: DType) -> DType:
        """A Python number counts only if it is of a higher category."""
        return strong if CATEGORY[weak.kind] <= CATEGORY[strong.kind] else weak
