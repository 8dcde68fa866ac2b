"""Which tensors may share memory with one whose elements are known."""

from __future__ import annotations

from collections.abc import Mapping

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import idioms
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import List, Value
from shapecheck._rules.libraries import INDEX

# The families of rules that may give a view.
_VIEWING = frozenset(
    ("subscripts", "reshaping", "reordering", "splitting", "repeating", "attributes", "creation")
)


def note(
    family: str, name: str, base: TensorValue, result: Value, given: Mapping[str, Value]
) -> None:
    """Writing to `base` or to the `result` of the operator `name` may change the other."""
    if (family and family not in _VIEWING) or _copies(name, given):
        return
    if type(result) is TensorValue and family == "subscripts" and not result.dims:
        index = given.get(INDEX)
        has_ellipsis = any(item is ... for item in (index if type(index) is tuple else (index,)))
        if result.library.has_scalars and not has_ellipsis:
            return
    link(base, result)


def _copies(name: str, given: Mapping[str, Value]) -> bool:
    if name in idioms.COPYING_OPERATORS:
        return all(given.get(keyword, True) is True for keyword in idioms.COPY_KEYWORDS)
    return name.endswith(tuple(idioms.FACTORY_SUFFIXES))


def link(base: TensorValue, result: Value) -> None:
    """`result`, or each item of it, may be a view of `base`."""
    held = result.items if isinstance(result, List) else result
    for view in held if isinstance(held, tuple) else (held,):
        if type(view) is Unknown and view.overrides:
            # What is written through it will not be seen.
            forgetting.forget_values(base)
        elif type(view) is TensorValue and view is not base:
            view.may_share(base)
