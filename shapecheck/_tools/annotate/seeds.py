"""Decides which parameters are tensors, and what their callers say of them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from shapecheck._algebra.dtypes import EVERY, DType
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import syntax
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Value
from shapecheck._rules.libraries import TORCH
from shapecheck._tools.annotate.evidence import Call, Opaque, Options, tensors_among
from shapecheck._tools.annotate.merging import widened
from shapecheck._tools.annotate.naming import PATTERN_FUNCTIONS
from shapecheck._tools.annotate.outline import place
from shapecheck._tools.annotate.parameters import Seed
from shapecheck._tools.annotate.templates import Hole

_Told = TypeVar("_Told", bound=Hashable)
# Attributes that an array of another library lacks.
_OF_TENSORS = frozenset(
    ("view", "permute", "unsqueeze", "contiguous", "dim", "expand", "chunk", "unbind")
)
_OF_ARRAYS = frozenset(("shape", "size", "reshape", "transpose", "flatten"))
# A parameter that is given to one of these may be several kinds of thing.
_SORTERS = frozenset(
    (
        "isinstance",
        "type",
        "hasattr",
        "is_tensor",
        "as_tensor",
        "tensor",
        "asarray",
        "array",
        "from_numpy",
    )
)


def seed_of(hole: Hole, calls: Sequence[Call]) -> Seed | None:
    """None if some call passes what is no tensor of that library."""
    passed = [(call.site, [o for o in call.at(hole.path) if o is not None]) for call in calls]
    passed = [(site, options) for site, options in passed if options]
    for _, options in passed:
        if any(
            o is not Opaque.UNKNOWN and getattr(o, "library", 0) != hole.library for o in options
        ):
            return None
    if hole.library is None:
        return None
    ranks, is_told = _shown(passed, lambda tensor: None if tensor.has_run else tensor.ndim)
    dtypes, has_dtypes = _shown(passed, _dtypes)
    # A family that holds what another call gives is mostly that same value, less well known.
    narrowest = [one for one in dtypes if not any(other < one for other in dtypes)]
    members = frozenset().union(*narrowest) if has_dtypes else hole.dtypes
    return Seed(hole.library, members, ranks, is_told, bool(passed))


def _dtypes(tensor: TensorValue) -> frozenset[DType] | None:
    return None if tensor.dtype.members >= EVERY else widened(tensor.dtype.members)


def _shown(
    passed: Sequence[tuple[object, Options]], read: Callable[[TensorValue], _Told | None]
) -> tuple[frozenset[_Told], bool]:
    """All that the calls show, and whether each place that makes one shows something."""
    by_site: dict[object, set[_Told]] = {}
    for site, options in passed:
        found = map(read, tensors_among(options))
        by_site.setdefault(site, set()).update(one for one in found if one is not None)
    return frozenset().union(*by_site.values()), bool(by_site) and all(by_site.values())


def is_used_as_tensor(value: Value, is_layer_input: bool) -> bool:
    """`value` is an unknown argument, on which the body has been run."""
    if not isinstance(value, Unknown):
        return False
    telling = _OF_TENSORS | _OF_ARRAYS if is_layer_input else _OF_TENSORS
    libraries = {view.library for view in value.views(0) if isinstance(view, TensorValue)}
    return libraries <= {TORCH} and bool(libraries or telling & value.parts.keys())


def is_first_rearranged(function: ast.AST, name: str) -> bool:
    """einops takes the arrays of any library, so the run does not show that it was given one."""
    nodes = syntax.walk(function)
    reads = [
        n for n in nodes if isinstance(n, ast.Name) and n.id == name and type(n.ctx) is ast.Load
    ]
    calls = [
        n for n in nodes if isinstance(n, ast.Call) and syntax.last_name(n) in PATTERN_FUNCTIONS
    ]
    return bool(reads) and any(call.args[:1] == [min(reads, key=place)] for call in calls)


def may_be_several_things(function: ast.AST, name: str) -> bool:
    calls = [node for node in syntax.walk(function) if isinstance(node, ast.Call) and node.args]
    return any(
        syntax.last_name(call) in _SORTERS and getattr(call.args[0], "id", "") == name
        for call in calls
    )
