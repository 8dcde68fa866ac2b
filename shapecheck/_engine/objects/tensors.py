"""What all tensor methods share: finding them, their in-place forms, and changes of shape."""

from __future__ import annotations

from shapecheck._algebra import dtypes
from shapecheck._algebra.conditions import Flag
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, labels, mappings
from shapecheck._engine.source import idioms
from shapecheck._engine.state import forgetting, joins, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Class,
    External,
    Function,
    Instance,
    Origin,
    Value,
    method,
)
from shapecheck._rules.axes import require_expands
from shapecheck._rules.elements import require_castable
from shapecheck._rules.libraries import ARRAY_LIBRARIES
from shapecheck._rules.op import ShapeError

# Loops multiply the names that a tensor may have. Past this many, their shapes are not kept.
_MAX_ALIASES = 32


def class_of(m: Machine, tensor: TensorValue) -> Class:
    found = m.stub_member(tensor.library.module, tensor.library.array_class)
    assert isinstance(found, Class), "a library's stub defines its class of arrays"
    return found


def attribute(m: Machine, tensor: TensorValue, name: str) -> Value:
    cls = class_of(m, tensor)
    member = attributes.in_classes(m, cls.mro, name)
    if member is not MISSING:
        return attributes.bound(m, member, tensor, cls)
    if any(name in base.fields for base in cls.mro):
        return m.declared_attribute(Instance(cls), name)
    function = m.stub_member(tensor.library.functions, name)
    if isinstance(function, Function):
        return method(function, tensor)
    if is_in_place(name) and isinstance(plain := attribute(m, tensor, name[:-1]), Bound):
        return Bound(External("array.in_place"), Arguments((plain.function, tensor)))
    missing = m.unknown(Cause.NOT_MODELLED, f"{name} is not modelled")
    # As with `is_sparse`, a branch on it may be one that no run takes.
    missing.owner, missing.is_unread_answer = tensor, True
    return mappings.maybe(missing, Flag(("has", tensor.library, name)))


def as_element(m: Machine, value: Value) -> Value:
    """What taking one element out of an array gives. Of an unknown dtype it may be any object."""
    if (
        type(value) is TensorValue
        and value.library.has_scalars
        and not value.dims
        and dtypes.OTHER in m.facts.resolve_dtype(value.dtype).members
    ):
        if isinstance(cls := getattr(value.dtype, "element", None), Class):
            return Instance(cls, m.site)
        return m.unknown(
            Cause.UNDECIDED, "it is an element of an array that may hold strings or objects"
        )
    return value


def is_in_place(name: str) -> bool:
    return name.endswith("_") and not name.endswith("__")


def become(m: Machine, tensor: Value, model: Value) -> None:
    """Give `tensor`, under all its names, the shape and dtype of `model`."""
    if type(tensor) is Unknown:
        tensor.forget_shape()
        for one in tensor.may_be:
            become(m, one, None)
    if not isinstance(tensor, TensorValue) or model is tensor:
        return
    forgetting.forget_values(tensor)
    if type(whole := tensor.source) is Unknown and whole.is_taken_for(tensor):
        whole.forget_shape()
    model = m.present(model)
    if not isinstance(model, TensorValue):
        model = m.unknown(Cause.MAY_HAVE_CHANGED, "a tensor was changed in place").as_tensor(
            tensor.library
        )
    model = m.current(model)
    if tensor in m.heap.summaries:
        m.heap.note_uneven(tensor)
        either = joins.join_values(m, [m.current(tensor).like(), model.like()])
        model = either if type(either) is TensorValue else model
    moved = model.like()
    moved.role, moved.source = tensor.role, model.source
    for twin in tensor.twins or ():
        same = model.like()
        same.role, same.source = twin.role, model.source
        m.heap.write(m.world, twin, same)
    origin = tensor.source
    if (
        isinstance(origin, Origin)
        and origin.label in idioms.MAY_GIVE_SELF
        and moved.dims != tensor.dims
    ):
        for original in origin.inputs[:1]:
            become(m, original, None)
    before = m.current(tensor)
    m.heap.write(m.world, tensor, moved)
    if moved.dims != before.dims or moved.dtype is not before.dtype:
        _change_aliases(m, tensor, moved)


def change_in_place(m: Machine, owner: Unknown, method: str) -> None:
    """An in-place method is called on what may be a known tensor, or a view of one."""
    for one in (*owner.may_be, *owner.within):
        if type(one) is TensorValue:
            forgetting.forget_values(one)
    if method in idioms.RESHAPE_IN_PLACE:
        become(m, owner, None)


def _change_aliases(m: Machine, tensor: TensorValue, moved: TensorValue) -> None:
    """Whatever `tensor` may be has either kept its shape, or is now like `moved`."""
    others = m.tensor_aliases.others(tensor)
    m.heap.note_uneven(*others)
    for other in others:
        m.step()
        if isinstance(m.world.slots.get(other), Unknown):
            continue
        if len(others) > _MAX_ALIASES:
            either: Value = m.unknown(Cause.MAY_HAVE_CHANGED, "a tensor was changed in place")
        else:
            either = joins.join_values(m, [m.current(other).like(), moved.like()])
        m.heap.write(m.world, other, either)


def write_into(m: Machine, target: TensorValue, result: Value, name: str) -> Value:
    """Finish an in-place operator, whose result must fit its first operand."""
    now = m.current(target)
    is_scalar = target.library.has_scalars and not m.facts.resolve_dims(now.dims)
    if not target.library.is_mutable:
        # It cannot change, so the name is bound to the result.
        return result
    forgetting.forget_values(target)
    if is_scalar:
        # Nor can a scalar, though the 0-d array that it may be does.
        return result
    if not isinstance(result, TensorValue) or result.library != target.library:
        return target
    if target.library.resizes_in_place:
        if result.dims != now.dims or result.dtype is not now.dtype:
            become(m, target, result)
        return target
    op, label = m.op(target.library), labels.label_of(name, None)
    try:
        require_expands(
            op,
            m.facts.resolve_dims(result.dims),
            m.facts.resolve_dims(now.dims),
            "a result of shape",
        )
        require_castable(op, result.dtype, now)
    except ShapeError as error:
        if target.library.has_scalars and now.has_run:
            return result
        reporting.report_error(m, label, error, [result, now])
        return target
    reporting.accept(m, op, label)
    return target


def write_out(m: Machine, out: Value, result: Value) -> Value:
    """Finish an operator that may have been given `out=`."""
    out = m.settle(out)
    if isinstance(out, TensorValue):
        forgetting.forget_values(out)
        if out.library.resizes_out:
            dtype = m.current(out).dtype
            become(m, out, result.like(dtype=dtype) if isinstance(result, TensorValue) else result)
        return out
    for part in out if isinstance(out, tuple) else (out,):
        become(m, part, None)
    return result if out is None else m.unknown(Cause.MAY_HAVE_CHANGED, "it is written to out=")


@native("array.in_place", raw=True)
def _in_place(m: Machine, arguments: Arguments) -> Value:
    function, target = arguments.positional[:2]
    result = m.call(function, arguments.without_first(1))
    if not isinstance(target, TensorValue):
        return result
    name = f"{getattr(function, 'name', '')}_"
    return write_into(m, target, result, name)


@native("array.call_method", raw=True)
def _call_method(m: Machine, arguments: Arguments) -> Value:
    """A method that is called through the class of arrays."""
    name, *given = arguments.positional
    if not (given and isinstance(name, str)):
        return MISSING
    if not isinstance(tensor := m.present(given[0]), TensorValue):
        if type(tensor) is Unknown and is_in_place(name):
            change_in_place(m, tensor, name)
        return MISSING
    return m.call(attribute(m, tensor, name), arguments.without_first(2))


@native("array.named_dtype")
def _named_dtype(m: Machine, name: str) -> Value:
    return dtypes.BY_NAME[name]


def call_on_unknown(
    m: Machine, callee: Value, arguments: Arguments, library: ArrayLibrary, own_method: str = ""
) -> Value:
    """Take an unknown object for an array of `library` if it is reshaped to known sizes.

    `own_method` reshapes in this library alone. MISSING if the call shows nothing of the kind.
    """
    if not (type(callee) is Unknown and isinstance(callee.owner, Unknown)) or callee.owner.kind:
        return MISSING
    if callee.overrides:
        return MISSING
    name, given = callee.last_name, arguments.positional
    sizes = given[0] if len(given) == 1 and isinstance(given[0], tuple) else given
    if not name or name not in (own_method, *idioms.RESHAPING_METHODS):
        return MISSING
    imported = m.frame.source.imported_packages & ARRAY_LIBRARIES.keys()
    is_telling = any(type(size) is int and size > 1 for size in sizes)
    if not (is_telling and library.name in imported and (name == own_method or len(imported) == 1)):
        return MISSING
    return m.call(attributes.get(m, callee.owner.as_tensor(library), name), arguments)
