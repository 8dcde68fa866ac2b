"""What all tensor methods share: finding them, their in-place forms, and changes of shape."""

from __future__ import annotations

import ast
from functools import cache

from shapecheck._algebra import dtypes
from shapecheck._algebra.conditions import Flag
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.tensors import NUMPY, TORCH, TensorValue
from shapecheck._interpreter import (
    attributes,
    calls,
    chance,
    comparisons,
    conversion,
    forgetting,
    guards,
    imports,
    mappings,
    reporting,
    samples,
)
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives.registry import native
from shapecheck._interpreter.origins import Origin
from shapecheck._interpreter.values import (
    Arguments,
    Bound,
    Class,
    External,
    Function,
    Instance,
    Unknown,
    Value,
    method,
)
from shapecheck._rules.axes import require_expands
from shapecheck._rules.elements import as_dtype, require_castable
from shapecheck._rules.op import ShapeError

_SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^", "lshift": "<<"},
    **{"rshift": ">>", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    **{"neg": "-", "pos": "+", "invert": "~"},
}
_SYNTAX = {"getitem": "Indexing", "setitem": "Assignment", "bool": "The truth value"}
# The families of rules whose operators autocast runs in the dtype that they are given.
_KEEP_PRECISION = (
    "reshaping",
    "reordering",
    "subscripts",
    "attributes",
    "joining",
    "splitting",
    "repeating",
    "creation",
)
# These hand back the very tensor that they are given if it already suits.
_MAY_GIVE_SELF = frozenset(("contiguous", "to", "cpu", "cuda", "float", "as_tensor", "asarray"))
_KEEPING_NAMES = ("relu", "gelu", "silu", "dropout", "tanh", "sigmoid", "pool")


def class_of(m: Machine, tensor: TensorValue) -> Class:
    name = "Tensor" if tensor.library == TORCH else "ndarray"
    found: Class = imports.library_member(m, tensor.library, name)
    return found


def attribute(m: Machine, tensor: TensorValue, name: str) -> Value:
    cls = class_of(m, tensor)
    member = attributes.in_classes(m, cls.mro, name)
    if member is not MISSING:
        return attributes.bound(m, member, tensor, cls)
    if any(name in base.fields for base in cls.mro):
        return samples.declared_attribute(m, Instance(cls), name)
    function = imports.library_member(m, tensor.library, name)
    if isinstance(function, Function):
        return method(function, tensor)
    if is_in_place(name) and isinstance(plain := attribute(m, tensor, name[:-1]), Bound):
        return Bound(External("torch.in_place"), Arguments((plain.function, tensor)))
    missing = m.unknown(f"{name} is not modelled")
    missing.owner = tensor
    return mappings.maybe(missing, Flag(("has", tensor.library, name)))


def as_element(m: Machine, value: Value) -> Value:
    """What taking one element out of an array gives. Of an unknown dtype it may be any object."""
    is_scalar = type(value) is TensorValue and value.library == NUMPY and not value.dims
    if is_scalar and dtypes.OTHER in m.facts.resolve_dtype(value.dtype).members:
        return m.unknown("it is an element of an array that may hold strings or objects")
    return value


def is_in_place(name: str) -> bool:
    return name.endswith("_") and not name.endswith("__")


def set_attribute(m: Machine, tensor: TensorValue, name: str, value: Value) -> None:
    if name == "shape":
        value = calls.call(m, attributes.get(m, tensor, "reshape"), Arguments((value,)))
    if name in ("data", "shape", "dtype"):
        become(m, tensor, value)


def become(m: Machine, tensor: Value, model: Value) -> None:
    """Give `tensor`, under all its names, the shape and dtype of `model`."""
    if not isinstance(tensor, TensorValue) or model is tensor:
        return
    forgetting.forget_values(tensor)
    model = m.present(model)
    if not isinstance(model, TensorValue):
        model = m.unknown("a tensor was changed in place").as_tensor(tensor.library)
    model = m.current(model)
    moved = model.like()
    moved.role, moved.source = tensor.role, model.source
    origin = tensor.source
    if isinstance(origin, Origin) and origin.label in _MAY_GIVE_SELF and moved.dims != tensor.dims:
        for original in origin.inputs[:1]:
            become(m, original, None)
    m.heap.write(m.world, tensor, moved)


def write_into(m: Machine, target: TensorValue, result: Value, name: str) -> Value:
    """Finish an in-place operator, whose result must fit its first operand."""
    now = m.current(target)
    if target.library == NUMPY and not m.facts.resolve_dims(now.dims):
        # A NumPy scalar cannot change, so the name is bound to the result.
        return result
    forgetting.forget_values(target)
    if not isinstance(result, TensorValue) or result.library != target.library:
        return target
    op, label = m.op(target.library), label_of(name, None)
    try:
        require_expands(
            op,
            m.facts.resolve_dims(result.dims),
            m.facts.resolve_dims(now.dims),
            "a result of shape",
        )
        require_castable(op, result.dtype, now)
    except ShapeError as error:
        if target.library == NUMPY and now.has_run:
            return result
        reporting.report_error(m, label, error, [result, now])
        return target
    reporting.accept(m, op, label)
    return target


def write_out(m: Machine, out: Value, result: Value) -> Value:
    """`out=`, which torch resizes and NumPy does not."""
    out = m.settle(out)
    if isinstance(out, TensorValue):
        forgetting.forget_values(out)
        if out.library == TORCH:
            is_known = isinstance(result, TensorValue)
            become(m, out, result.like(dtype=m.current(out).dtype) if is_known else result)
        return out
    for part in out if isinstance(out, tuple) else ():
        become(m, part, None)
    return result if out is None else m.unknown("it is written to out=")


def label_of(name: str, owner: Value) -> str:
    """What messages call an operator, a layer, or the syntax behind a special method."""
    if isinstance(owner, (Instance, Class)):
        cls = owner if isinstance(owner, Class) else owner.cls
        public = next((base.name for base in cls.mro if base.is_stub), cls.name)
        public = owner.name if public.startswith("_") else public
        is_whole = name == "forward" or name.startswith("__")
        if owner.name.startswith("_") and not is_whole:
            # An object that a stub keeps to itself, as for the functions of `numpy.random`.
            return name
        return public if is_whole else f"{public}.{name}"
    return _plain_label(name)


@cache
def _plain_label(name: str) -> str:
    if not name.startswith("__"):
        return name
    word = name.strip("_")
    if word in _SYMBOLS or word[1:] in _SYMBOLS:
        suffix = "=" if word not in _SYMBOLS and word[0] == "i" else ""
        return f'Operator "{_SYMBOLS.get(word) or _SYMBOLS[word[1:]]}{suffix}"'
    return _SYNTAX.get(word, f"{word}()")


def may_widen(function: Function) -> bool:
    """Whether autocast may run this operator in float32."""
    mark = function.marks.get("rule")
    rule = getattr(mark.args[0], "value", "") if isinstance(mark, ast.Call) else ""
    name = (function.owner.name if function.owner else "") + function.name
    keeps = rule.startswith(_KEEP_PRECISION) or any(word in name.lower() for word in _KEEPING_NAMES)
    return not keeps and function.name not in ("__add__", "__mul__", "__sub__", "__truediv__")


@native("torch.in_place", raw=True)
def _in_place(m: Machine, arguments: Arguments) -> Value:
    function, target, *rest = arguments.positional
    result = calls.call(m, function, Arguments((target, *rest), arguments.keywords, arguments.open))
    if not isinstance(target, TensorValue):
        return result
    name = f"{getattr(function, 'name', '')}_"
    # A comparison in place stores its result in the dtype that is there.
    return write_into(m, target, result, name)


@native("torch.named_dtype")
def _named_dtype(m: Machine, name: Value) -> Value:
    return dtypes.BY_NAME[name]


@native("numpy.dtype")
def _dtype(m: Machine, value: Value) -> Value:
    value = conversion.Exporter(m, m.facts).export(value)
    plain = isinstance(value, (str, type, DType, DTypeVar))
    dtype = as_dtype(value, dtypes.unknown_dtype()) if plain else None
    # Elements of `object` or of a record swallow axes, so these stay apart from other dtypes.
    return (
        dtype
        if isinstance(dtype, DType) or dtype is value
        else m.unknown("it is not a number type")
    )


@native("torch.set_default_dtype", "torch.set_default_tensor_type")
def _set_default_dtype(m: Machine, dtype: Value) -> None:
    m.heap.write(m.world, "default_float", dtype)


@native("torch.is_plain_inference")
def _is_plain_inference(m: Machine) -> bool:
    return m.no_grad and m.autocast is None


@native("torch.has_gpu")
def _has_gpu(m: Machine) -> Value:
    return chance.truth("GPU")


@native("torch.get_default_dtype")
def _get_default_dtype(m: Machine) -> Value:
    return m.default_float


@native("torch._assert", "torch._check")
def _assert(m: Machine, condition: Value, message: Value = None) -> None:
    node = m.frame.node
    test = node.args[0] if isinstance(node, ast.Call) and node.args else ast.Constant(False)
    guards.require(m, comparisons.truth(m, condition), test)


@native("torch.with_role")
def _with_role(m: Machine, value: Value, role: Value) -> Value:
    """`value` as a parameter or a buffer, which follows its module's dtype."""
    value = m.present(value) if role == "parameter" else value
    value = value.as_tensor(TORCH) if isinstance(value, Unknown) and role == "parameter" else value
    if not isinstance(value, TensorValue):
        return value
    now = m.current(value)
    tensor = now.like().holding(now.data if role == "buffer" else None)
    tensor.role, tensor.source = role, now.source
    return tensor


@native("operator.call_method", raw=True)
def _call_method(m: Machine, arguments: Arguments) -> Value:
    """`Tensor.name(x, ...)`."""
    name, *given = arguments.positional
    if not given or not isinstance(tensor := m.present(given[0]), TensorValue):
        return NotImplemented
    rest = Arguments(tuple(given[1:]), arguments.keywords, arguments.open)
    return calls.call(m, attribute(m, tensor, name), rest)
