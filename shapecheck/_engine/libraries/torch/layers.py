"""`torch.nn.Module`: calling one, and walking the tree of modules inside it."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck._algebra.dtypes import FLOATING, AnyDType, DTypeVar, one_of
from shapecheck._algebra.sizes import tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.arrays import conversion
from shapecheck._engine.libraries.builtins import iteration
from shapecheck._engine.objects import attributes, sequences, tensors
from shapecheck._engine.source import changes, syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import column, count_of, is_exact, unknown_items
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
    Unknown,
    Value,
    is_constant,
    is_layer,
    is_open,
)
from shapecheck._rules.attributes import moved_dtype

_CHANGING_METHODS = frozenset(
    ("eval", "train", "to", "type", "half", "float", "double", "bfloat16")
)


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
    listed = {name for name, _ in found}
    return found + [
        (name, m.settle(value)) for name, value in module.slots.items() if name not in listed
    ]


def walk(m: Machine, module: Value, seen: set[Instance]) -> Iterator[Instance]:
    """`module` and every module that may be inside it, each once."""
    if isinstance(module, Many):
        yield from walk(m, module.item, seen)
    elif isinstance(module, Choice):
        for _, option in module.options:
            yield from walk(m, option, seen)
    elif is_layer(module) and module not in seen:
        seen.add(module)
        yield module
        for _, member in members(m, module):
            yield from walk(m, member, seen)


@native("torch.is_known")
def _is_known(m: Machine, value: Value) -> bool:
    """Lets a stub take the usual case for granted where the checker cannot tell."""
    return is_constant(value)


@native("torch.module.train")
def set_training(m: Machine, module: Value, mode: Value = True) -> Value:
    for inner in walk(m, module, set()):
        m.heap.write(inner, "training", mode)
    return module


@native("torch.module.call", raw=True)
def _call(m: Machine, arguments: Arguments) -> Value:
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
    if _may_replace(m, module, "_pre_hooks", given):
        given = unknown_items(
            m.unknown(Cause.MAY_HAVE_CHANGED, "a hook may replace it"), count_of(given)
        )
    result = m.call(
        attributes.get(m, module, "forward"),
        Arguments(given, arguments.keywords, arguments.open),
    )
    return (
        m.unknown(Cause.MAY_HAVE_CHANGED, "a hook may replace it")
        if _may_replace(m, module, "_hooks", given, result)
        else result
    )


def _may_replace(m: Machine, module: Instance, kind: str, *values: Value) -> bool:
    """Run the hooks of one kind. Any may have been removed, so one that answers leaves doubt."""
    if kind not in module.slots:
        return False
    hooks = module.slots[kind]
    if not isinstance(hooks, tuple) or not is_exact(hooks):
        return True
    with m.silenced():
        answers = [m.settle(m.call(hook, Arguments((module, *values)))) for hook in hooks]
    return any(answer is not None for answer in answers)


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
    dtype = dtype if dtype is not None and dtype.members <= FLOATING else DTypeVar(FLOATING)
    for inner in walk(m, module, set()):
        for _, member in members(m, inner):
            for tensor in _state_in(member):
                now = m.current(tensor)
                current = m.facts.resolve_dtype(now.dtype).members
                if current & FLOATING:
                    moved = dtype if current <= FLOATING else one_of(current)
                    tensors.become(m, tensor, _recast(now, moved))
    return module


def _recast(tensor: TensorValue, dtype: AnyDType) -> TensorValue:
    moved = tensor.like(dtype=dtype)
    moved.source = tensor.source
    return moved


def _state_in(member: Value) -> list[TensorValue]:
    options = (
        [v for _, v in member.options]
        if isinstance(member, Choice)
        else [getattr(member, "item", member)]
    )
    return [value for value in options if isinstance(value, TensorValue) and value.role]


@native("torch.module.list")
def _list(m: Machine, module: Value, what: str, named: Value, recurse: Value) -> Value:
    """The modules, parameters or buffers in `module`, as `what` says."""
    if not isinstance(module, Instance) or type(recurse) is not bool:
        return MISSING
    found = _listed(m, module, what, "", recurse, set())
    if what == "module" and recurse:
        found.insert(0, ("", module))
    return iteration.iterator(
        sequences.bounded(m, tuple(found) if named else column(tuple(found), 1))
    )


def _listed(
    m: Machine, module: Instance, what: str, prefix: str, recurse: bool, seen: set[int]
) -> list[Value]:
    own: list[Value] = []
    inner: list[Value] = []
    is_vague = is_open(module) or module.is_sample
    for name, member in members(m, module):
        if id(member) in seen or name is REST:
            continue
        if is_layer(member) or (
            isinstance(member, TensorValue) and member.role and member.role.value == what
        ):
            if what == "module" or recurse or not is_layer(member):
                seen.add(id(member))
            if is_layer(member) == (what == "module"):
                (inner if what == "module" else own).append((f"{prefix}{name}", member))
            if is_layer(member) and recurse:
                inner += _listed(m, member, what, f"{prefix}{name}.", recurse, seen)
        elif isinstance(member, (Many, Choice)):
            is_vague |= bool(
                list(walk(m, member, set())) or _state_in(member) or isinstance(member, Many)
            )
        elif isinstance(member, Unknown) and not module.cls.is_stub:
            is_vague |= member.kind is None
    if is_vague:
        since = tick()
        cause = m.unknown(Cause.UNDECIDED, "the module's members are not all known")
        inner.append(Many((cause.derived(str), cause), unknown_size(), since))
    return own + inner


@native("torch.module.apply")
def _apply(m: Machine, module: Value, function: Value) -> Value:
    target = function.function if isinstance(function, Bound) else function
    if isinstance(target, Function) and _only_fills_in(target):
        # It only fills in values, as nearly all do.
        return module
    with m.silenced():
        for inner in reversed(list(walk(m, module, set()))):
            m.call(function, Arguments((inner,)))
    return module


def _only_fills_in(function: Function) -> bool:
    calls_made = syntax.methods_called(function.node)
    return not changes.attributes_set(function.node) and not calls_made & _CHANGING_METHODS
