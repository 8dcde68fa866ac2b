"""The classes that `Tensor[...]` evaluates to. Importing this module loads torch.

torch.fx writes a `forward`'s annotations into the code that it generates, and cannot spell an
`Annotated`. So each shape is a class, which stands for `torch.Tensor` wherever it is asked.
"""

from __future__ import annotations

import copyreg
from functools import cache
from importlib import import_module
from typing import Any

_PLAIN: Any = import_module("torch").Tensor


class _ShapedType(type(_PLAIN)):  # type: ignore[misc]
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, _PLAIN)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other, _PLAIN)

    @property
    def __bases__(cls) -> tuple[type, ...]:
        # `singledispatch` orders classes by this, and fails on two that derive from each other.
        return (object,)

    def __repr__(cls) -> str:
        return f"<class 'shapecheck.Tensor[{cls.__shape__.as_subscript()}]'>"


def tensor_type(shape: object) -> _ShapedType:
    """The one class of tensors of this `Shape`."""
    try:
        return _shared(shape)
    except TypeError:
        # A size that cannot be hashed is malformed, which is for the checks to say.
        return _new(shape)


def _new(shape: object) -> _ShapedType:
    # Under torch's own name, generated code can be saved, and loaded without shapecheck.
    return _ShapedType("Tensor", (_PLAIN,), {"__module__": "torch", "__shape__": shape})


_shared = cache(_new)
copyreg.pickle(_ShapedType, lambda cls: (tensor_type, (cls.__shape__,)))
