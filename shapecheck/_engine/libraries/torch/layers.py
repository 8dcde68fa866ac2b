"""`torch.nn.Module`: calling one, and the methods that go through the tree of modules inside it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from shapecheck._algebra.dtypes import EVERY, FLOATING, INEXACT, AnyDType, DType, DTypeVar, one_of
from shapecheck._algebra.tensors import Role, TensorValue
from shapecheck._engine.arrays import conversion
from shapecheck._engine.libraries.torch import hooks, registering
from shapecheck._engine.objects import attributes, sequences, tensors
from shapecheck._engine.source import changes, idioms, syntax, uses
from shapecheck._engine.state import branches, copying, forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import count_of, is_exact, unknown_items
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Bound,
    Choice,
    Dict,
    Function,
    Instance,
    Items,
    List,
    Many,
    Rest,
    Value,
    is_constant,
    is_layer,
    unknown_truth,
)
from shapecheck._rules.attributes import moved_dtype

# The link from a compiled module to the one that it wraps.
ORIGINAL = "_orig_mod"
SWITCHING_METHODS = frozenset(
    ("eval", "train", "to", "type", "half", "float", "double", "bfloat16")
)
# Calls that are given a module and leave it as it is.
_INSPECTIONS = frozenset(("isinstance", "type", "hasattr", "getattr", "print", "reset_parameters"))


def members(m: Machine, module: Instance) -> list[tuple[str | Rest, Value]]:
    """The name and value of all that `module` holds. A container's items may be a `Many`."""
    found: list[tuple[str | Rest, Value]] = []
    held = module.slots.get("_items")
    if isinstance(held, List):
        positions = module.slots.get("_positions")
        names = (
            {v: str(k) for k, v in positions.slots.items() if type(v) is int}
            if isinstance(positions, Dict)
            else {}
        )
        found += [(names.get(i, str(i)), m.settle(item)) for i, item in enumerate(held.items)]
    elif isinstance(held, Dict):
        found += [
            (key if key is REST else str(key), m.settle(item)) for key, item in held.slots.items()
        ]
    listed: set[object] = {ORIGINAL, *[name for name, _ in found]}
    if is_constant(left_out := module.slots.get(registering.UNREGISTERED)) and left_out:
        listed.update(cast("tuple[str, ...]", left_out))
    return found + [
        (name, m.settle(value)) for name, value in module.slots.items() if name not in listed
    ]


def has_doubtful_members(module: Instance) -> bool:
    """Whether it has an attribute that is registered on some paths only."""
    return not is_constant(module.slots.get(registering.UNREGISTERED))


def member_values(m: Machine, module: Instance) -> Sequence[Value]:
    return [member for _, member in members(m, module)]


def _children(m: Machine, module: Instance) -> Sequence[Value]:
    """What `to`, `train` and `apply` go on to. They ask `children`, which a subclass may change."""
    if not (own_method(m, module, "children") or own_method(m, module, "named_children")):
        return member_values(m, module)
    with m.silenced():
        found = sequences.items_of(m, m.call(attributes.get(m, module, "children"), Arguments()))
    if is_exact(found) and all(map(is_layer, found)):
        return found
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "the children of its module are not known")
    forgetting.forget(m, member_values(m, module), cause)
    return ()


def walk(
    m: Machine,
    module: Value,
    seen: set[Instance],
    inside: Callable[[Machine, Instance], Sequence[Value]] = member_values,
) -> Iterator[Instance]:
    """`module` and every module that may be inside it, each once."""
    if type(module) is Many:
        yield from walk(m, module.item, seen, inside)
    elif type(module) is Choice:
        for _, option in module.options:
            yield from walk(m, option, seen, inside)
    elif is_layer(module) and module not in seen:
        seen.add(module)
        yield module
        for member in inside(m, module):
            yield from walk(m, member, seen, inside)


def own_method(m: Machine, module: Instance, name: str) -> Value:
    """The method that a subclass puts in place of torch's, or None."""
    if module.cls.is_stub:
        return None
    found = attributes.in_classes(m, module.cls.mro, name)
    is_torch = found is MISSING or (isinstance(found, Function) and found.source.is_stub)
    return None if is_torch else found


@native("torch.module.overrides")
def _overrides(m: Machine, module: Value, name: str) -> bool:
    return isinstance(module, Instance) and own_method(m, module, name) is not None


def set_training(m: Machine, module: Value, mode: Value) -> None:
    with m.heap.throughout(module):
        for inner in walk(m, module, set()):
            # The layers of other libraries have no such flag, and would take it for a field.
            if any(cls.scope.source.name == "torch.nn._containers" for cls in inner.cls.mro):
                m.heap.write(inner, "training", mode)


@native("torch.module.train")
def _train(m: Machine, module: Value, mode: Value = True) -> Value:
    seen: set[Instance] = set()
    for inner in walk(m, module, seen, _children):
        if inner is not module and own_method(m, inner, "train"):
            # It decides for all that is inside it.
            m.call(attributes.get(m, inner, "train"), Arguments((mode,)))
            seen.update(walk(m, inner, set()))
        else:
            with m.heap.throughout(module):
                m.heap.write(inner, "training", mode)
    return module


def allow_for(m: Machine, module: Instance, method: str, cause: Unknown) -> None:
    """Code that is not followed may call a method that switches, casts or hooks `module`."""
    if method in hooks.KINDS:
        m.heap.write(module, hooks.KINDS[method], cause.derived())
    elif method in ("eval", "train"):
        set_training(m, module, unknown_truth())
    else:
        with m.silenced():
            _cast(m, module, None, EVERY if method == "type" else INEXACT)


@native("torch.module.call", raw=True)
def _call(m: Machine, arguments: Arguments) -> Value:
    module = arguments.first
    override = own_method(m, module, "_call_impl") if isinstance(module, Instance) else None
    return _call_impl(m, arguments) if override is None else m.call(override, arguments)


@native("torch.module.call_impl", raw=True)
def _call_impl(m: Machine, arguments: Arguments) -> Value:
    module, *inputs = arguments.positional
    if not isinstance(module, Instance):
        return MISSING
    m.budget.last_layer = m.budget.steps
    if m.observer is None:
        return _forward(m, module, tuple(inputs), arguments)
    m.observer.layer_entered(m, module)
    result: Value = None
    try:
        result = _forward(m, module, tuple(inputs), arguments)
    finally:
        m.observer.layer_left(m, module, result)
    return result


def _forward(m: Machine, module: Instance, given: Items, arguments: Arguments) -> Value:
    keywords = arguments.keywords
    if hooks.may_replace(m, module, "_input_hooks", given):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a hook may replace it")
        given = unknown_items(cause, count_of(given))
        keywords = {name: cause.derived() for name in keywords}
    forward = attributes.get(m, module, "forward")
    result = m.call(forward, Arguments(given, keywords, arguments.open))
    return (
        m.unknown(Cause.MAY_HAVE_CHANGED, "a hook may replace it")
        if hooks.may_replace(m, module, "_output_hooks", given, result)
        else result
    )


@native("torch.module.to", raw=True)
def _to(m: Machine, arguments: Arguments) -> Value:
    module, *rest = arguments.positional
    exporter = conversion.Exporter(m, m.facts)
    given = tuple(
        map(exporter.export, rest if is_exact(tuple(rest)) else [m.unknown(Cause.UNDECIDED, "")])
    )
    dtype = moved_dtype(given, exporter.export(arguments.keywords.get("dtype")))
    if dtype is None and not arguments.open:
        return module
    is_known = dtype is not None and dtype.members <= INEXACT
    return _cast(m, module, dtype if is_known else None, INEXACT)


@native("torch.module.cast_floats")
def _cast_floats(m: Machine, module: Value, dtype: AnyDType) -> Value:
    return _cast(m, module, dtype, FLOATING)


@native("torch.module.type")
def _type(m: Machine, module: Value, dtype: Value) -> Value:
    """Unlike `to`, this casts integers too."""
    return _cast(m, module, dtype if isinstance(dtype, (DType, DTypeVar)) else None, EVERY)


def _cast(m: Machine, module: Value, dtype: AnyDType | None, affected: frozenset[DType]) -> Value:
    """Without a `dtype` it may be any of `affected`, or each tensor may stay as it is."""
    if type(module) is Instance:
        with m.heap.throughout(module):
            _cast_parts(m, module, dtype, affected)
    elif type(module) is Choice:
        branches.for_each_option(m, module, lambda one: _cast(m, one, dtype, affected))
    elif type(module) is Unknown:
        for one in module.may_be:
            _cast(m, one, None, affected)
    else:
        _cast_parts(m, module, dtype, affected)
    return module


def _cast_parts(
    m: Machine, module: Value, dtype: AnyDType | None, affected: frozenset[DType]
) -> None:
    targets: dict[AnyDType, AnyDType] = {}
    doubted: set[Instance] = set()

    def inside(m: Machine, outer: Instance) -> Sequence[Value]:
        children = _children(m, outer)
        # A member under a name that is not known may be used through another name too.
        hidden = [one for child in children if type(child) is Unknown for one in child.may_be]
        doubted.update([part for one in hidden for part in walk(m, one, set())])
        return [*children, *hidden]

    for inner in walk(m, module, set(), inside):
        if has_doubtful_members(inner):
            doubted.update(walk(m, inner, set()))
        # Such an override is there to convert tensors that are not registered, or to spare some.
        override = own_method(m, inner, "_apply")
        if isinstance(override, Function) and "_apply" not in syntax.methods_called(override.node):
            doubted.update(walk(m, inner, set()))
        for name, member in members(m, inner):
            state = state_in(member)
            is_plain = override and not state
            for tensor in [member] if is_plain and isinstance(member, TensorValue) else state:
                now = m.current(tensor)
                current = m.facts.resolve_dtype(now.dtype)
                if current.members.isdisjoint(affected):
                    continue
                moved = dtype or targets.setdefault(current, DTypeVar(affected))
                if is_plain or inner in doubted or not current.members <= affected:
                    moved = one_of(current.members | moved.members)
                if tensor.role is Role.BUFFER and inner.slots.get(name) is tensor:
                    # A parameter changes in place, but a buffer is replaced.
                    m.heap.write(inner, name, _recast(now, moved))
                else:
                    tensors.become(m, tensor, _recast(now, moved))


@native("torch.module.convert")
def _convert(m: Machine, module: Value, function: Value, recurse: Value) -> Value:
    for inner in walk(m, module, set(), _children if recurse else lambda *_: ()):
        for member in member_values(m, inner):
            for tensor in state_in(member):
                with m.silenced():
                    tensors.become(m, tensor, m.call(function, Arguments((tensor,))))
    return module


def _recast(tensor: TensorValue, dtype: AnyDType) -> TensorValue:
    moved = tensor.like(dtype=dtype)
    moved.source, moved.role = tensor.source, tensor.role
    return moved


def state_in(member: Value) -> list[TensorValue]:
    """The parameters and buffers that one member may be."""
    options = (
        [v for _, v in member.options]
        if isinstance(member, Choice)
        else [getattr(member, "item", member)]
    )
    return [value for value in options if isinstance(value, TensorValue) and value.role]


@native("torch.module.apply")
def _apply(m: Machine, module: Value, function: Value) -> Value:
    target = function.function if isinstance(function, Bound) else function
    if isinstance(target, Function) and _only_fills_in(target):
        # Nearly all do, and running one for each layer would be slow.
        return module
    hand_out(m, module)
    with m.silenced():
        for inner in _children_first(m, module, set()):
            m.call(function, Arguments((inner,)))
    return module


def hand_out(m: Machine, module: Value) -> list[Instance]:
    """All the modules in `module`, for code that may change some of them."""
    layers = list(walk(m, module, set()))
    copying.hand_out(m, [member for inner in layers for member in member_values(m, inner)])
    return layers


def _children_first(m: Machine, module: Value, seen: set[Instance]) -> Iterator[Instance]:
    for inner in walk(m, module, set(seen), lambda *_: ()):
        if inner not in seen:
            seen.add(inner)
            for member in _children(m, inner):
                yield from _children_first(m, member, seen)
            yield inner


def _only_fills_in(function: Function) -> bool:
    """Whether it does nothing to a module but look at it and write into its weights."""
    node = function.node
    if changes.attributes_set(node) or any(changes.variables_changed(node)):
        return False
    used = uses.uses_of(node).by_variable
    for use in [use for name in syntax.parameter_names(node) for use in used.get(name, ())]:
        if isinstance(use, uses.Change):
            if use.method or use.attribute or not _is_within_weight(use.owner):
                return False
        elif not all(path[-1] in _INSPECTIONS for path in use.callees):
            paths = [*use.callees, *[path for _, path in use.arguments]]
            own = [path for path in paths if path[0] in syntax.parameter_names(node)]
            if not all(_is_within_weight(path) or "__name__" in path for path in own):
                return False
    return True


def _is_within_weight(path: Sequence[str]) -> bool:
    return not idioms.ARRAY_ATTRIBUTES.isdisjoint(path[1:])
