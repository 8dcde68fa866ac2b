"""Binds linen's modules to their variables, so that the shapes which `init` makes hold `apply`.

A bound module has a `_Scope`, which says where in the variables its own are. What a module gives
never depends on them, since Flax only accepts the shapes that it would have made. So a module that
is not bound, or whose place is not known, is computed all the same, and nothing is compared.
"""

from __future__ import annotations

from typing import NamedTuple

from shapecheck._algebra.dtypes import FLOATING, one_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.flax import structs
from shapecheck._engine.libraries.stdlib.functions import wrapper
from shapecheck._engine.libraries.transforms import fields
from shapecheck._engine.libraries.transforms.pytrees import unlisted
from shapecheck._engine.objects import attributes, externals, labels, mappings, reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state import copying, origins, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Bound,
    Class,
    Dict,
    Instance,
    List,
    ListKind,
    Origin,
    Value,
    is_constant,
    is_open,
    unknown_truth,
)
from shapecheck._findings import Note
from shapecheck._rules.axes import aligned
from shapecheck._rules.libraries import JAX
from shapecheck._rules.op import ShapeError

_SCOPE, _INIT = "<scope>", "init"
_CONSTRUCTORS = ("__init__", "__post_init__")


class _Scope(NamedTuple):
    variables: Dict
    # None if the module is checked on its own.
    is_initializing: bool | None
    # How many calls had not been followed when `init` or `apply` began.
    unfollowed: int
    # The bound copy of each module that was made outside, which may be held in several places.
    adopted: Dict
    # The names of the collections that may be changed, or None if any may be.
    mutable: Value = None
    # The names of the modules from the root down, or None if they are not known.
    path: tuple[str, ...] | None = ()


def _scope_of(m: Machine, module: Value) -> _Scope | None:
    """A scope is kept as a plain tuple, which the engine can join and forget."""
    held = m.settle(module.slots.get(_SCOPE)) if isinstance(module, Instance) else None
    match held:
        case (
            Dict() as variables,
            (bool() | None) as is_initializing,
            int(count),
            Dict() as adopted,
            mutable,
            path,
        ):
            known = tuple(map(str, path)) if is_constant(path) and isinstance(path, tuple) else None
            return _Scope(variables, is_initializing, count, adopted, mutable, known)
    return None


def _is_module(value: Value) -> bool:
    return type(value) is Instance and any("_is_linen" in cls.slots for cls in value.cls.mro)


def _is_marked(frame: Frame, decorator: str) -> bool:
    return frame.function is not None and decorator in syntax.decorator_names(frame.function.node)


def _not_known(m: Machine) -> Unknown:
    return m.unknown(Cause.UNDECIDED, "the module's variables are not known")


@native("_linen.define")
def _define(m: Machine, cls: Value, **options: Value) -> None:
    """Every module is a dataclass, which also takes the keywords `name` and `parent`."""
    if isinstance(cls, Class):
        fields.as_dataclass(m, cls, **options | {"init": False})
        cls.slots.setdefault("__init__", wrapper("_linen.construct", cls))


@native("_linen.renamed")
def _renamed(m: Machine, cls: Value, prefix: str) -> Value:
    """The subclass that a transform makes of a module, where only its name is new."""
    if not isinstance(cls, Class):
        return cls
    made = Class(prefix + cls.name, None, cls.scope)
    made.mro += cls.mro
    made.style, made.layer_method = cls.style, cls.layer_method
    return made


@native("_linen.construct", raw=True)
def _construct(m: Machine, arguments: Arguments) -> None:
    keywords, module = {**arguments.keywords}, (*arguments.positional, None)[1]
    unset = _not_known(m) if arguments.open else None
    if isinstance(module, Instance):
        for name in ("name", "parent"):
            if name not in reflection.fields_of(module.cls):
                default = unset if name == "name" else MISSING
                m.heap.write(module, name, keywords.pop(name, default))
        m.budget.last_built = m.budget.steps
    given = Arguments(arguments.positional, keywords, arguments.open)
    externals.call(m, "dataclasses.__init__", given)


@native("_linen.attach")
def _attach(m: Machine, module: Value) -> None:
    """A new module belongs to the one whose method is running."""
    frames = [
        frame
        for frame in m.frames
        if frame.function
        and frame.function.owner
        and frame.function.name not in _CONSTRUCTORS
        and _is_module(frame.receiver)
        and not _is_marked(frame, "nowrap")
    ]
    if not (frames and isinstance(module, Instance)) or "parent" in module.slots:
        return
    parent, name = frames[-1].receiver, m.settle(module.slots.get("name"))
    own = [frame for frame in frames if frame.receiver is parent]
    scope = _scope_of(m, parent) or _Scope(Dict(), None, -1, Dict(), path=None)
    if name is None:
        if any(frame.function and frame.function.name == "setup" for frame in own):
            # It is named after the attribute that it is assigned to.
            return
        # Code that was not followed may have taken some of the numbers.
        is_counted = m.unfollowed == scope.unfollowed
        name = _next_name(m, own, module.cls.name) if is_counted else MISSING
        m.heap.write(module, "name", _not_known(m) if name is MISSING else name)
    _bind(m, module, scope, name)


def _next_name(m: Machine, frames: list[Frame], prefix: str) -> Value:
    """Numbers start again with each call of a compact method, so its frame holds the counts."""
    compact = next((frame for frame in frames if _is_marked(frame, "compact")), None)
    key = f"<count of {prefix}>"
    count = m.settle(compact.scope.slots.get(key, 0)) if compact else None
    if compact is None or type(count) is not int:
        return MISSING
    m.heap.write(compact.scope, key, count + 1)
    return f"{prefix}_{count}"


def _bind(m: Machine, module: Instance, above: _Scope, name: Value) -> None:
    path = (*above.path, name) if above.path is not None and isinstance(name, str) else None
    module.name = "/".join(path) if path else module.name
    _set_up(m, module, above._replace(path=path))


def _set_up(m: Machine, module: Instance, scope: _Scope) -> None:
    """Flax runs `setup` when an attribute is first needed. Running it at once gives the same."""
    m.heap.write(module, _SCOPE, tuple(scope))
    _adopt_attributes(m, module, scope)
    if attributes.call_special(m, module, "setup") is not MISSING:
        _adopt_attributes(m, module, scope)


def _adopt_attributes(m: Machine, module: Instance, scope: _Scope) -> None:
    for name, value in list(module.slots.items()):
        if isinstance(name, str) and name not in (_SCOPE, "parent"):
            adopted = _adopted(m, value, scope, name)
            if adopted is not value:
                m.heap.write(module, name, adopted)


def _adopted(m: Machine, value: Value, scope: _Scope, name: str) -> Value:
    """`value`, with a bound copy in place of each module in it that is not bound."""
    if type(value) is Instance and _is_module(value) and _SCOPE not in value.slots:
        if value not in scope.adopted.slots:
            twin = _twin(m, value)
            twin.slots["name"] = name
            m.heap.write(scope.adopted, value, twin)
            _bind(m, twin, scope, name)
        return scope.adopted.slots[value]
    if type(value) is Dict and not is_open(value):
        # A module that is held twice is named after the key that sorts first.
        keys = sorted(value.slots, key=str)
        entries = {key: _adopted(m, value.slots[key], scope, f"{name}_{key!s}") for key in keys}
        is_same = all(entries[key] is value.slots[key] for key in keys)
        return value if is_same else Dict(value.slots | entries)
    items = value.items if type(value) is List and value.kind is ListKind.LIST else value
    if type(items) is not tuple or not is_exact(items):
        return value
    new = tuple([_adopted(m, item, scope, f"{name}_{index}") for index, item in enumerate(items)])
    if all(one is other for one, other in zip(new, items, strict=True)):
        return value
    return new if items is value else List(new)


def _twin(m: Machine, module: Instance) -> Instance:
    twin = copying.shallow_copy(module)
    assert isinstance(twin, Instance)
    twin.is_definite, twin.has_numbers = module.is_definite, module.has_numbers
    twin.name = module.name
    twin.slots.pop(_SCOPE, None)
    if any("__post_init__" in cls.slots and not cls.is_stub for cls in module.cls.mro):
        # Flax builds each copy anew, so a field that this changes again depends on their number.
        again = Instance(module.cls, module.site)
        again.slots = {**twin.slots, "parent": None}
        attributes.call_special(m, again, "__post_init__")
        for name in reflection.fields_of(module.cls).keys() & twin.slots.keys():
            old, new = twin.slots[name], again.slots.get(name)
            if old is not new and not (is_constant(old) and is_constant(new) and old == new):
                twin.slots[name] = m.unknown(Cause.MAY_HAVE_CHANGED, "__post_init__ changes it")
    return twin


@native("_linen.clone")
def _clone(m: Machine, module: Value, **updates: Value) -> Value:
    if not isinstance(module, Instance):
        return MISSING
    twin = _twin(m, module)
    twin.slots.update(updates.items())
    return twin


@native("_linen.run")
def _run(
    m: Machine,
    module: Value,
    variables: Value,
    method: Value,
    args: Value,
    kwargs: Value,
    mutable: Value,
) -> Value:
    if not (isinstance(module, Instance) and isinstance(args, tuple) and type(kwargs) is Dict):
        return MISSING
    scope, root = _root_scope(m, variables, mutable), _twin(m, module)
    _set_up(m, root, scope)
    keywords = {key: value for key, value in kwargs.slots.items() if isinstance(key, str)}
    given = Arguments(args, keywords, is_open(kwargs))
    if method is None or isinstance(method, str):
        result = m.call(attributes.get(m, root, method or "__call__"), given)
    elif isinstance(method, Bound) and not method.is_partial and _is_module(method.arguments.first):
        result = m.call(method.function, given.after(root))
    else:
        result = m.call(method, given.after(root))
    if m.unfollowed != scope.unfollowed and mutable is not False:
        _allow_for_more(m, scope.variables, with_params=variables is None)
    if variables is None:
        _mark_as_made(m, scope.variables)
    return result, _collections(m, scope.variables, mutable)


@native("_linen.bind")
def _bind_root(m: Machine, module: Value, variables: Value, **options: Value) -> Value:
    if not isinstance(module, Instance):
        return MISSING
    root = _twin(m, module)
    _set_up(m, root, _root_scope(m, variables))
    return root


def _root_scope(m: Machine, variables: Value, mutable: Value = None) -> _Scope:
    """None stands for the variables that `init` is about to make."""
    held = Dict() if variables is None else structs.copy_of_dicts(m, variables)
    held = held if type(held) is Dict else Dict.of({}, _not_known(m))
    return _Scope(held, variables is None, m.unfollowed, Dict(), _names(mutable))


def _mark_as_made(m: Machine, variables: Dict) -> None:
    """Let each array point back to this call of `init`, for the note on a mismatch."""
    for name, entry in list(variables.slots.items()):
        if type(entry) is Dict:
            _mark_as_made(m, entry)
        elif type(entry) is TensorValue:
            marked = entry.like().laid_out_as(entry)
            marked.source = Origin(_INIT, m.site, (entry,))
            m.heap.write(variables, name, marked)


def _where_made(m: Machine, array: TensorValue) -> list[Note]:
    while isinstance(origin := array.source, Origin) and origin.inputs:
        if origin.label == _INIT:
            place = origins.place(origin.site, m.frames[0].source)
            return [Note.at("the variables were made by init", place)]
        array = origin.inputs[0]
    return []


def _allow_for_more(m: Machine, variables: Dict, with_params: bool = True) -> None:
    """Code that was not followed may have made variables anywhere."""
    for name, entry in list(variables.slots.items()):
        if type(entry) is Dict and (with_params or name != "params"):
            _allow_for_more(m, entry)
    m.heap.write(variables, REST, _not_known(m))


def _names(mutable: Value) -> tuple[Value, ...] | None:
    """The collections that `mutable` lists, if it is such a list."""
    names = (
        () if mutable is False else (mutable,) if isinstance(mutable, str) else unlisted(mutable)
    )
    return names if is_constant(names) and isinstance(names, tuple) else None


def _collections(m: Machine, variables: Dict, mutable: Value) -> Value:
    """Those that `mutable` names. None stands for the default of `init`."""
    if mutable is True:
        return variables
    if mutable is None:
        return Dict({k: v for k, v in variables.slots.items() if k != "intermediates"})
    names = _names(mutable)
    if names is None:
        return _not_known(m)
    return Dict({k: v for k, v in variables.slots.items() if k is REST or k in names})


def _stored(m: Machine, module: Value, collection: Value, name: Value) -> Value:
    """A variable, or MISSING if there is certainly none."""
    scope = _scope_of(m, module)
    if scope is None or scope.path is None:
        return _not_known(m)
    found: Value = scope.variables
    for key in (collection, *scope.path, name):
        if type(found) is not Dict or not isinstance(key, str):
            return _not_known(m)
        if key not in found.slots:
            return _not_known(m) if is_open(found) else MISSING
        found = m.settle(found.slots[key])
    return found


@native("_linen.stored")
def _variable(m: Machine, module: Value, collection: Value, name: Value) -> Value:
    found = _stored(m, module, collection, name)
    return _not_known(m) if found is MISSING else mappings.if_there(m, found)


@native("_linen.has_variable")
def _has_variable(m: Machine, module: Value, col: Value, name: Value) -> Value:
    found, scope = _stored(m, module, col, name), _scope_of(m, module)
    if scope is None or type(found) is Unknown or m.unfollowed != scope.unfollowed:
        return unknown_truth()
    return mappings.presence(found)


@native("_linen.is_initializing")
def _is_initializing(m: Machine, module: Value) -> Value:
    scope = _scope_of(m, module)
    return unknown_truth() if not scope or scope.is_initializing is None else scope.is_initializing


@native("_linen.store")
def _store(m: Machine, module: Value, collection: Value, name: Value, value: Value) -> None:
    scope = _scope_of(m, module)
    if scope is None or scope.path is None or not isinstance(collection, str):
        m.unfollowed += 1
        return
    holder = scope.variables
    for key in (collection, *scope.path):
        if key not in holder.slots:
            m.heap.write(holder, key, Dict.of({}, holder.slots.get(REST, MISSING)))
        if type(inner := m.settle(holder.slots[key])) is not Dict:
            return
        holder = inner
    m.heap.write(holder, name if isinstance(name, str) else REST, value)


@native("_linen.start_variable")
def _start_variable(m: Machine, module: Value, collection: Value, name: Value, make: Value) -> None:
    scope = _scope_of(m, module)
    if scope is None or scope.path is None:
        m.unfollowed += 1
    elif _stored(m, module, collection, name) is MISSING and _may_have(m, module, collection):
        _store(m, module, collection, name, m.call(make, Arguments()))


@native("_linen.declare")
def _declare(m: Machine, module: Value, weights: Value) -> Value:
    if type(module) is not Instance or type(weights) is not Dict or is_open(weights):
        _store(m, module, "params", None, _not_known(m))
        return _not_known(m)
    found = [_parameter(m, module, name, made) for name, made in weights.slots.items()]
    return found[0] if found else None


def _parameter(m: Machine, module: Instance, name: object, made: Value) -> Value:
    """The parameter `name`, where `made` is what its initialiser gives."""
    key = name if isinstance(name, str) else None
    scope, stored = _scope_of(m, module), _stored(m, module, "params", key)
    if type(stored) is TensorValue:
        if type(made) is TensorValue and not _is_like(m, module, str(key), made, stored):
            return m.after_error()
        return stored
    if stored is MISSING and type(made) is TensorValue and not _may_have(m, module, "params"):
        return m.after_error()
    if scope is None or scope.is_initializing is not False:
        _store(m, module, "params", key, made)
        return made
    if type(made) is not TensorValue:
        return _not_known(m)
    # It may have been cast since it was made.
    cast = made.like(dtype=one_of(FLOATING | made.dtype.members))
    cast.source, cast.role = made.source, made.role
    return cast


def _may_have(m: Machine, module: Value, collection: Value) -> bool:
    """Report it if `apply` was not given a collection that it needs and may not make."""
    scope = _scope_of(m, module)
    if not (scope and isinstance(module, Instance) and isinstance(scope.mutable, tuple)):
        return True
    # Flax may never run the `setup` of a module that is not called.
    is_lazy = any(frame.function and frame.function.name == "setup" for frame in m.frames)
    if is_lazy or collection in scope.mutable or is_open(scope.variables):
        return True
    held = m.settle(scope.variables.slots.get(collection, MISSING))
    if held is MISSING:
        keys = ", ".join(f'"{key!s}"' for key in scope.variables.slots) or "nothing"
        text = f'needs the collection "{collection!s}", but its variables hold {keys}'
    elif collection == "params" and type(held) is Dict and type(held.slots.get("params")) is Dict:
        text = 'got variables that are wrapped in "params" twice'
    else:
        return True
    reporting.report_error(m, module.cls.name, ShapeError("shape-mismatch", text), [])
    return False


def _is_like(m: Machine, module: Instance, name: str, made: TensorValue, held: TensorValue) -> bool:
    """Report it if a parameter has another shape than this call would have given it."""
    op, label = m.op(JAX), labels.label_of("__call__", module)
    label = module.cls.name if label == "Module" else label
    place = "/".join([*getattr(_scope_of(m, module), "path", ()), name])
    shown = place, made.dims, held
    template = 'needs "{2}" of shape {3}, but its variables hold {4}'
    try:
        if not (made.has_run or held.has_run) and made.ndim != held.ndim:
            op.fail(template, None, None, *shown)
        for needed, got in aligned(made.dims, held.dims):
            op.require_equal(got, needed, template, *shown)
    except ShapeError as error:
        reporting.report_error(m, label, error, [held, made], more_notes=_where_made(m, held))
        return False
    reporting.accept(m, op, label)
    return True
