"""torch's tensors."""

from __future__ import annotations

from types import MappingProxyType

from shapecheck._algebra.dtypes import (
    FLOAT32,
    INTEGER,
    OTHER,
    UINT8,
    DType,
    complex_over,
    real_part,
)
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.promotion import CATEGORY, promote_by_category

# The operators whose sizes no Python code looks at first.
_CHECKED_BY_KERNELS = frozenset(
    ("elementwise", "products", "reshaping", "joining", "einsum", "nn.linear", "nn.convolution")
)


class Torch(ArrayLibrary):
    name, array_class, notation = "torch", "Tensor", "Tensor"
    module = functions = name
    class_suffixes, runtime_classes = ("Tensor", ".Parameter"), ("Tensor",)
    default_float = FLOAT32
    resizes_out = mutators_return_self = has_shape_class = True
    # "autocast" is None where it is off, and True where code that is not seen may have it on.
    modes = MappingProxyType({"autocast": None, "no_grad": False})
    fixed_size_advice = (
        "the result is reduced, so torch.where(mask, values, neutral) can keep a fixed shape",
        "torch.nonzero_static(mask, size=...) gives indices of a fixed size",
    )

    def raises(self, rules: str, is_clash: bool) -> tuple[type[Exception], ...]:
        if rules in _CHECKED_BY_KERNELS and is_clash:
            return (RuntimeError,)
        usual = (RuntimeError, NotImplementedError, IndexError, ValueError)
        return (
            usual if is_clash and rules != "nn.attention" else (*usual, TypeError, AssertionError)
        )

    def promote(self, left: DType, right: DType) -> DType:
        """`torch.promote_types`."""
        low, high = sorted((left, right), key=lambda dtype: (CATEGORY[dtype.kind], dtype.bits))
        if (low.kind, high.kind) == ("f", "c"):
            return complex_over(self.promote(real_part(high), low))
        are_integers = low is not high and low in INTEGER and high in INTEGER
        if are_integers and any(one.kind == "u" and one is not UINT8 for one in (low, high)):
            return OTHER
        return promote_by_category(low, high, beyond_int64=OTHER)

    def promote_weak(self, strong: DType, weak: DType) -> DType:
        """A 0-d tensor or a Python number counts only if it is of a higher category."""
        if CATEGORY[weak.kind] <= CATEGORY[strong.kind]:
            return strong
        return complex_over(strong) if strong.kind == "f" else weak
