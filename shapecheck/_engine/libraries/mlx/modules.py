"""`mlx.nn.Module`, whose parameters are all the arrays in its public attributes, lists and dicts.

Parameters are replaced and never changed, so whoever holds an old one keeps its shape and dtype.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from shapecheck._algebra.dtypes import FLOATING, AnyDType, DType, DTypeVar, one_of, unknown_dtype
from shapecheck._algebra.sizes import unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.objects import attributes
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Choice,
    Dict,
    Instance,
    List,
    Many,
    Value,
    is_layer,
    is_open,
)
from shapecheck._rules.axes import expect_shape, unknown_dims
from shapecheck._rules.libraries import MLX, OPTIONS
from shapecheck._rules.optimizers import stepped

# The parameters of a larger model are not listed, since each would cost a call.
MAX_LEAVES = 200
# The same for all that a model holds, its options included. This also ends a cycle.
_MAX_PATHS = 1000


def _entries(m: Machine, holder: Value, only_public: bool = False) -> dict[Any, Value]:
    """What a module, a dict or a list holds, by name or position."""
    if isinstance(holder, List):
        return dict(enumerate(map(m.settle, holder.items)))
    if not (is_layer(holder) or type(holder) is Dict):
        return {}
    hides = only_public and is_layer(holder)
    return {
        key: m.settle(value)
        for key, value in holder.slots.items()
        if key is not REST and not (hides and str(key).startswith("_"))
    }


def _put(m: Machine, holder: Any, key: Any, value: Value) -> None:
    if isinstance(holder, List):
        m.heap.write(holder, "items", (*holder.items[:key], value, *holder.items[key + 1 :]))
    else:
        m.heap.write(holder, key, value)


def _inside(m: Machine, root: Value, only_public: bool = False) -> Iterator[Value]:
    """`root` and all that it may hold, each once."""
    pending, seen = [root], set()
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen.add(id(value))
            yield value
            if isinstance(value, Choice):
                pending += [option for _, option in value.options]
            elif type(value) is Many:
                pending.append(value.item)
            else:
                pending += _entries(m, value, only_public).values()


def _is_open(value: Value) -> bool:
    """Whether it may be, or may directly hold, an array or a module that is not known."""
    if isinstance(value, (Instance, Dict)):
        return is_open(value) or (is_layer(value) and value.is_sample)
    if isinstance(value, List):
        return not is_exact(value.items)
    return isinstance(value, Choice) or (type(value) is Unknown and value.kind is None)


def _replace(m: Machine, root: Value, change: Callable[[TensorValue], Value]) -> None:
    """Put what `change` makes of each parameter in its place."""

    def changed(value: Value) -> Value:
        if type(value) is TensorValue:
            return change(m.current(value))
        if type(value) is Many and (item := changed(value.item)) is not value.item:
            return Many(item, value.count, value.since)
        if type(value) is Choice and any(type(v) is TensorValue for _, v in value.options):
            return Choice(tuple([(case, changed(option)) for case, option in value.options]))
        return value

    for holder in list(_inside(m, root, only_public=True)):
        for key, value in _entries(m, holder, only_public=True).items():
            if (new := changed(value)) is not value:
                _put(m, holder, key, new)


def _like(old: TensorValue, dtype: AnyDType | None = None) -> TensorValue:
    new = old.like(dtype=dtype)
    new.source, new.role = old.source, old.role
    return new


def _loosen(m: Machine, root: Value, keeps_shapes: bool = False) -> None:
    """Parameters came from elsewhere. Their ranks stay, and a floating one stays floating."""
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "the parameters of its module were replaced")

    def loosened(old: TensorValue) -> TensorValue:
        new = _like(old, one_of(FLOATING) if old.dtype.members <= FLOATING else unknown_dtype())
        if not keeps_shapes:
            new = new.like(unknown_dims(old.dims))
            new.source, new.role = cause, old.role
        return new

    _replace(m, root, loosened)


@native("_mlx_modules.train")
def train(m: Machine, module: Value, mode: Value) -> None:
    for inner in filter(is_layer, list(_inside(m, module))):
        m.heap.write(inner, "training", mode)


@native("_mlx_modules.length")
def _length(m: Machine, module: Value) -> Value:
    """A module without arrays or containers is an empty dict, and so is false."""
    entries = _entries(m, module).values()
    return unknown_size(low=any(type(v) is TensorValue or is_layer(v) for v in entries))


@native("_mlx_modules.parameters")
def parameters(m: Machine, module: Value, only_trainable: Value) -> Value:
    """The tree of the parameters, if it is known in full."""
    found = list(_inside(m, module, only_public=True))
    layers = [value for value in found if is_layer(value)]
    is_partial = only_trainable and any(attributes.get(m, one, "_is_frozen") for one in layers)
    count = sum(type(value) is TensorValue for value in found)
    if is_partial or count > MAX_LEAVES or not is_layer(module) or any(map(_is_open, found)):
        return m.unknown(Cause.UNDECIDED, "the parameters of the module are not all known")
    return _tree(m, module, only_trainable is True, ())


def _tree(m: Machine, value: Value, only_trainable: bool, above: tuple[Value, ...]) -> Value:
    if type(value) is TensorValue:
        return _like(m.current(value))
    entries = {} if any(value is outer for outer in above) else _entries(m, value, only_public=True)
    if is_layer(value):
        fixed = attributes.get(m, value, "_untrained") if only_trainable else ()
        entries = {
            key: entry
            for key, entry in entries.items()
            if type(entry) in (TensorValue, List, Dict) or is_layer(entry)
            if isinstance(fixed, tuple) and key not in fixed
            # A stub keeps its `**options` too.
            if not (value.cls.is_stub and key == OPTIONS)
        }
    made = {key: _tree(m, entry, only_trainable, (*above, value)) for key, entry in entries.items()}
    return List(tuple(made.values())) if isinstance(value, List) else Dict(made)


@native("_mlx_modules.update")
def _update(m: Machine, holder: Value, tree: Value) -> None:
    tree = m.settle(tree)
    is_known = (isinstance(tree, (List, Dict)) or is_layer(tree)) and not _is_open(tree)
    if not is_known or (isinstance(holder, (Choice, List)) and _is_open(holder)):
        _loosen(m, holder)
        return
    held = _entries(m, holder)
    for key, given in _entries(m, tree).items():
        old = held.get(key)
        if type(old) is TensorValue and type(given) is TensorValue:
            new = _like(m.current(given))
            new.role = old.role
            _put(m, holder, key, new)
        elif type(old) in (TensorValue, Choice, Unknown):
            _put(m, holder, key, m.unknown(Cause.MAY_HAVE_CHANGED, "its module was updated"))
        elif old is not None and old is not given:
            _update(m, old, given)


@native("_mlx_modules.load")
def _load(m: Machine, module: Value, weights: Value, strict: Value) -> None:
    if strict is True and type(weights) is List:
        transform = Transform(m, MLX, "load_weights")
        transform.run(lambda: _require_shapes(transform, module, weights))
    _loosen(m, module, keeps_shapes=strict is True)


def _require_shapes(transform: Transform, module: Value, weights: List) -> None:
    m = transform.m
    own = dict(_paths(m, module) or ())
    # A later pair would take the place of an earlier one.
    pairs = [pair for pair in weights.items if isinstance(pair, tuple) and len(pair) == 2]
    if len(pairs) < len(weights.items) or not all(isinstance(name, str) for name, _ in pairs):
        return
    for name, given in dict(pairs).items():
        old, new = own.get(str(name)), m.settle(given)
        if type(old) is TensorValue and type(new) is TensorValue:
            old, new = m.current(old), m.current(new)
            with transform.requiring(old, new) as op:
                expect_shape(op, new, old.dims, str(name))


@native("_mlx_modules.quantize", raw=True)
def _quantize(m: Machine, arguments: Arguments) -> Value:
    """Put `layer.to_quantized(**keywords)` in place of each innermost layer that has the method."""
    if _paths(m, arguments.first) is None:
        return MISSING
    for holder in list(_inside(m, arguments.first)):
        for key, layer in _entries(m, holder).items():
            if is_layer(layer) and sum(map(is_layer, _inside(m, layer))) == 1:
                convert = attributes.special_method(m, layer, "to_quantized")
                if convert is not MISSING:
                    _put(m, holder, key, m.call(convert, Arguments((), arguments.keywords)))
    return None


@native("_mlx_modules.overwrite")
def _overwrite(m: Machine, module: Value) -> None:
    op = m.op(MLX)

    def after_step(old: TensorValue) -> TensorValue:
        dtype = stepped(op, old).dtype if old.dtype.members <= FLOATING else old.dtype
        return old if old.data is None and dtype is old.dtype else _like(old, dtype)

    _replace(m, module, after_step)


@native("_mlx_modules.apply")
def _apply(m: Machine, module: Value, function: Value) -> None:
    count = sum(type(value) is TensorValue for value in _inside(m, module))
    if type(function) is Unknown or count > MAX_LEAVES:
        cause = m.unknown(Cause.NOT_FOLLOWED, "it is given too many parameters")
        forgetting.forget(m, (function,), cause, objects=False)
        _loosen(m, module)
        return
    with m.silenced():
        _replace(m, module, lambda old: m.call(function, Arguments((old,))))


@native("_mlx_modules.cast")
def _cast(m: Machine, module: Value, dtype: Value) -> None:
    def recast(old: TensorValue) -> TensorValue:
        members = m.facts.resolve_dtype(old.dtype).members
        if not isinstance(dtype, (DType, DTypeVar)):
            return _like(old, unknown_dtype())
        if members.isdisjoint(FLOATING):
            return old
        return _like(old, dtype if members <= FLOATING else one_of(members | dtype.members))

    _replace(m, module, recast)


@native("_mlx_modules.named")
def _named(m: Machine, module: Value) -> Value:
    found = _paths(m, module)
    return MISSING if found is None else List(tuple([pair for pair in found if is_layer(pair[1])]))


def _paths(m: Machine, root: Value) -> list[tuple[str, Value]] | None:
    """All that is inside `root` by dotted path, last child first. None if that is not known."""
    if any(map(_is_open, _inside(m, root))):
        return None
    found: list[tuple[str, Value]] = []
    pending: list[tuple[str, Value]] = [("", root)]
    while pending and len(found) < _MAX_PATHS:
        found.append(pending.pop())
        path, value = found[-1]
        pending += [(f"{path}.{key}".lstrip("."), v) for key, v in _entries(m, value).items()]
    return None if pending else found
