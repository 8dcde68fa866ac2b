"""Which tensors may share memory with one whose elements are known."""

from __future__ import annotations

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.values import List, Value

# The families of rules that may give a view, and the operators among them that never do.
_VIEWING = frozenset(
    ("subscripts", "reshaping", "reordering", "splitting", "repeating", "attributes", "creation")
)
_COPYING = frozenset(("clone", "copy", "tensor", "array", "astype"))


def note(family: str | None, name: str, base: TensorValue, result: Value) -> None:
    """Writing to `base` or to the `result` of the operator `name` may change the other."""
    if (family and family not in _VIEWING) or name in _COPYING or name.endswith("_like"):
        return
    held = result.items if isinstance(result, List) else result
    for view in held if isinstance(held, tuple) else (held,):
        if type(view) is not TensorValue or view is base:
            continue
        if view.dims or not view.library.has_scalars:
            view.views = base.views = base.views or [base]
            base.views.append(view)
