"""Which results of torch take memory of their own, and which values may be parameters.

Only the tools that count memory and parameters import this. It registers nothing.
"""

from __future__ import annotations

import ast

from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Instance, Origin, Value, is_layer

# These give their input back when there is nothing to convert.
_CONVERTING = frozenset(("to", "cpu", "cuda", "xpu", "type", "type_as", "contiguous"))

# Operators and layers, by what they do with the memory of their first input at inference.
# These give a view whose elements are no longer in order, or no longer adjacent.
_SCATTERING = frozenset(
    """permute transpose swapaxes swapdims movedim moveaxis t T mT expand expand_as broadcast_to
    diagonal unfold""".split()  # noqa: SIM905
)
# These copy such a view, and else share the memory.
_GATHERING = frozenset(("reshape", "reshape_as", "flatten", "Flatten", "ravel", "contiguous"))
# These copy only to change the dtype.
_CASTS = frozenset(("to", "type", "type_as", "float", "double", "half", "long", "cpu", "asarray"))
_VIEWS = _SCATTERING | frozenset(
    """view view_as unflatten Unflatten squeeze unsqueeze expand_dims split chunk unbind narrow
    select detach from_numpy numpy dropout Dropout Dropout1d Dropout2d
    Dropout3d data Assignment""".split()  # noqa: SIM905
)


def is_view(m: Machine, origin: Origin, result: TensorValue, is_scattered: bool) -> bool:
    """Whether `result` shares the memory of the first input, which may be a scattered view."""
    label, source = origin.label, origin.inputs[0]
    if label in _GATHERING:
        return not is_scattered
    if label in _CASTS:
        return m.settle(source.dtype) is m.settle(result.dtype)
    if label == "Indexing":
        return len(origin.inputs) == 1
    if origin.layer is not None:
        return label in _VIEWS or origin.layer.slots.get("inplace") is True
    keywords = getattr(origin.site.node, "keywords", ())
    return label in _VIEWS or "inplace=True" in map(ast.unparse, keywords)


def scatters(origin: Origin) -> bool:
    return origin.label in _SCATTERING


def embedding_table(origin: Origin) -> Value:
    """The weight whose rows the first input picks, if the operator is an embedding."""
    if origin.label not in ("Embedding", "embedding") or not origin.inputs:
        return None
    return origin.layer.slots.get("weight") if origin.layer else origin.inputs[-1]


def is_spelled_in_place(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return node.func.attr.endswith("_")
    return isinstance(node, ast.AugAssign)


def may_be_parameter(tensor: TensorValue) -> bool:
    """A conversion that has nothing to do gives a parameter back, which may turn on the device."""
    origin = tensor.source
    if tensor.role or not isinstance(origin, Origin) or origin.label not in _CONVERTING:
        return tensor.role is Role.PARAMETER
    return any(old.dtype is tensor.dtype and may_be_parameter(old) for old in origin.inputs[:1])


def may_hold_parameters(module: Instance, name: str, member: Value) -> bool:
    """Whether `member` may be a module or a parameter that the interpreter cannot see into."""
    if isinstance(member, Instance):
        return member.cls.has_foreign_base and not is_layer(member)
    is_state = name in ("weight", "bias") or name.startswith("parametrization_of_")
    is_setting = module.cls.is_stub and name in module.slots and not is_state
    return isinstance(member, Unknown) and member.kind is None and not is_setting
