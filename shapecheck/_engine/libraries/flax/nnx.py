"""The graphs of NNX: the state of a module, putting one back, and transforms that take modules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms import gradients
from shapecheck._engine.libraries.transforms.pytrees import unlisted
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.state import copying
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
    Class,
    Dict,
    Instance,
    Items,
    List,
    Value,
    is_open,
)
from shapecheck._rules.libraries import JAX

Path: TypeAlias = tuple[Value, ...]


def _is_a(value: Value, name: str) -> bool:
    return type(value) is Instance and value.cls.extends(name)


def _not_known(m: Machine) -> Unknown:
    return m.unknown(Cause.UNDECIDED, "the module's state is not known")


class _Walk:
    """Puts what `visit` gives in place of each variable and array, and of what may hold some."""

    def __init__(self, m: Machine, visit: Callable[[Path, Value], Value]) -> None:
        self.m, self.visit = m, visit
        # The modules that were met. One that is shared counts where it is first met.
        self.seen: dict[Instance, None] = {}

    def through(self, value: Value, path: Path = ()) -> Value:
        m = self.m
        m.budget.steps += 1
        value = m.settle(value)
        if type(value) is Instance:
            if value in self.seen or not value.cls.extends("Variable", "Pytree", "Rngs"):
                return value
            self.seen[value] = None
            if value.cls.extends("Variable"):
                return self.visit(path, value)
        if isinstance(value, (Instance, Dict)):
            self._through_slots(value, path)
        elif isinstance(value, (List, tuple)):
            items = value.items if isinstance(value, List) else value
            if not is_exact(items):
                return self.visit(path, value)
            new = tuple([self.through(item, (*path, index)) for index, item in enumerate(items)])
            if any(one is not other for one, other in zip(new, items, strict=True)):
                return List(new) if isinstance(value, List) else new
        elif isinstance(value, (TensorValue, Choice)) or (
            type(value) is Unknown and not value.kind
        ):
            return self.visit(path, value)
        return value

    def _through_slots(self, holder: Instance | Dict, path: Path) -> None:
        for key, held in list(holder.slots.items()):
            new = self.through(held, (*path, None if key is REST else key))
            if new is not held:
                self.m.heap.write(holder, key, new)  # type: ignore[misc]


@native("_nnx.clone")
def _clone(m: Machine, node: Value) -> Value:
    return node.derived() if type(node) is Unknown else copying.deep_copy(m, node)


@native("_nnx.set_attributes")
def _set_attributes(m: Machine, module: Value, **attributes: Value) -> None:
    walk = _Walk(m, lambda _, leaf: leaf)
    walk.through(module)
    for inner in walk.seen:
        for name in sorted(attributes.keys() & inner.slots.keys()):
            m.heap.write(inner, name, attributes[name])


@native("_nnx.states")
def _states(m: Machine, node: Value, filters: Value) -> Value:
    return _split(m, node, filters) if isinstance(filters, tuple) and is_exact(filters) else MISSING


def _split(m: Machine, node: Value, filters: Items) -> Items:
    """Only a class of variables and `...` are understood as filters."""
    states = [Dict() for _ in filters]

    def note(path: Path, leaf: Value) -> Value:
        is_sure = type(leaf) is TensorValue or _is_a(leaf, "Variable")
        for state, wanted in zip(states, map(m.settle, filters), strict=True):
            if not (is_sure and (wanted is ... or isinstance(wanted, Class))):
                _put(state, path, _not_known(m))
                is_sure = False
            elif wanted is ... or (type(leaf) is Instance and wanted in leaf.cls.mro):
                _put(state, path, leaf)
                break
        return leaf

    if not (_is_a(node, "Pytree") or isinstance(node, (tuple, List, Dict))):
        return tuple([_not_known(m) for _ in filters])
    _Walk(m, note).through(node)
    wrap = m.stub_member("flax.nnx", "State")
    return tuple([m.call(wrap, Arguments((state,))) for state in states])


def _put(state: Dict, path: Path, leaf: Value) -> None:
    for key in path[:-1]:
        inner = state.slots.setdefault(key, Dict())
        if type(inner) is not Dict:
            return
        state = inner
    state.slots[REST if not path or path[-1] is None else path[-1]] = leaf


def _found(m: Machine, state: Value, path: Path) -> Value:
    """What `state` has at `path`, or MISSING if it certainly has nothing there."""
    for key in path:
        if type(state := m.settle(state)) is Instance and state.cls.extends("State"):
            state = m.settle(state.slots.get("raw_mapping", _not_known(m)))
        if type(state) is not Dict:
            return MISSING if state is None else _not_known(m)
        if key not in state.slots:
            return _not_known(m) if is_open(state) else MISSING
        state = state.slots[key]
    return MISSING if state is None else m.settle(state)


@native("_nnx.load")
def _load(m: Machine, node: Value, states: Value, is_whole: bool) -> Value:
    """Give `node` the values in `states`. If they are its whole state, it keeps none of its own."""
    if not isinstance(states, tuple):
        return MISSING

    def loaded(path: Path, leaf: Value) -> Value:
        found = [one for state in states if (one := _found(m, state, path)) is not MISSING]
        if type(leaf) is Unknown or not (found or is_whole):
            return leaf
        # The states that are merged do not overlap, and of updates the last one stays.
        known = [one for one in found if type(one) is not Unknown] if is_whole else found
        value: Value = known[-1] if known else _not_known(m)
        if type(value) is Instance and _is_a(value, "Variable"):
            value = value.slots.get("value", _not_known(m))
        if type(leaf) is not Instance:
            return value if type(value) is TensorValue else _not_known(m)
        m.heap.write(leaf, "value", value)
        return leaf

    return _Walk(m, loaded).through(node)


@native("_nnx.value_and_grad", raw=True)
def _value_and_grad(m: Machine, arguments: Arguments) -> Value:
    """The function gets the modules themselves, and the gradient of one is that of its `Param`s."""
    label, function, argnums, has_aux = arguments.positional[:4]
    transform = Transform(m, JAX, str(label))
    given = arguments.without_first(4)
    rest = given.positional

    def gradient(place: Value) -> Value:
        if isinstance(place, tuple):
            return tuple(map(gradient, place))
        if type(place) is not int or not -len(rest) <= place < len(rest) or not is_exact(rest):
            return _not_known(m)
        tree = rest[place]
        if _is_a(tree, "Pytree"):
            params = m.stub_member("flax.nnx", "Param")
            (tree,) = _split(m, tree, (params,))
        elif type(tree) is not TensorValue:
            return _not_known(m)
        return gradients.gradient_of(transform, tree)

    def run() -> Value:
        result = gradients.call_for_scalar(transform, function, given, has_aux)
        slopes = gradient(unlisted(m.settle(argnums)))
        if label == "grad":
            return gradients.in_place_of_value(transform, result, slopes, has_aux)
        return result, slopes

    return transform.run(run)
