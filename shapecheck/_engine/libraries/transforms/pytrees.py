"""Pytrees: nests of tuples, lists, dicts and registered objects, with arrays for leaves.

A value is a node, a leaf, or opaque: unknown, or a container whose entries are not all known.
Nothing is required of an opaque value, and whatever is made from one is unknown.

An instance is a node if its class, or a stub among its bases, has the attribute `_static_fields`.
If that is a tuple of names, its other attributes are its children. If it is None, which ones are
static is not known, and its children are those that are neither constants nor functions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import Expr, tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, sequences
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import is_exact, may_be_absent, new_record
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Bound,
    Class,
    Dict,
    External,
    Function,
    Instance,
    List,
    ListKind,
    Ratio,
    Record,
    Value,
    is_constant,
    is_open,
)
from shapecheck._rules.op import ShapeError

STATIC_FIELDS = "_static_fields"
_MAX_DEPTH = 24

# It takes the path to a leaf, as in `[0].bias`, the leaf, and what other trees have there.
Visit: TypeAlias = Callable[..., Value]


class Node(NamedTuple):
    """One level of a tree. `children` go by how a path spells them, as in `[0]` or `.bias`."""

    kind: type
    children: dict[str, Value]
    rebuild: Callable[[list[Value]], Value]


def is_number(value: Value) -> bool:
    """Whether it is a Python number, as opposed to an array."""
    if type(value) is Unknown:
        return value.kind in (float, complex)
    return isinstance(value, (int, float, complex, Expr, Ratio, Claim))


def is_leaf(value: Value) -> bool:
    if type(value) is Instance:
        # A stub sets this on a class whose instances describe an array.
        return "_is_leaf" in value.cls.slots
    return type(value) in (TensorValue, str, Function, DType) or is_number(value)


def is_none(value: Value) -> bool:
    """As the `stop` of a walk, it makes None a leaf in place of a node without children."""
    return value is None


def unlisted(value: Value) -> Value:
    """An option that may be a list or a tuple, with a tuple in place of the list."""
    return value.items if type(value) is List else value


class Trees:
    """With `sorts_keys`, the entries of a plain dict are taken, and put back, in order of key."""

    def __init__(self, m: Machine, sorts_keys: bool = True) -> None:
        self.m, self.sorts_keys = m, sorts_keys

    def node(self, value: Value) -> Node | None:
        """None for a leaf and for an opaque value."""
        if value is None:
            return Node(type(None), {}, lambda _: None)
        if isinstance(value, Record):
            names = [f".{name}" for name in value.cls.fields]
            cls, fields = value.cls, dict(zip(names, value, strict=False))
            return Node(Record, fields, lambda items: new_record(cls, items))
        if isinstance(value, tuple) or (type(value) is List and value.kind is ListKind.LIST):
            items = sequences.items_of(self.m, value)
            if not is_exact(items):
                return None
            build: Any = tuple if isinstance(value, tuple) else lambda new: List(tuple(new))
            return Node(tuple, {f"[{index}]": item for index, item in enumerate(items)}, build)
        if type(value) is Dict:
            return self._of_dict(value)
        return self._of_instance(value) if type(value) is Instance else None

    def walk(
        self, visit: Visit, tree: Value, *others: Value, stop: Callable[[Value], bool] | None = None
    ) -> Value:
        """`tree`, with what `visit` gives in place of each leaf and each opaque value.

        It must be a prefix of the `others`, or `ShapeError` is raised. `stop` makes more leaves.
        """

        def descend(path: str, values: Sequence[Value], depth: int) -> Value:
            first, *rest = map(self.m.settle, values)
            self.m.budget.steps += 1
            if depth > _MAX_DEPTH or self.m.budget.is_exhausted:
                first = self.m.unknown(Cause.BUDGET, "it is part of a tree that is too large")
            node = None if stop and stop(first) else self.node(first)
            if node is None:
                return visit(path, first, *rest)
            rows = [self._children_like(node, other, path) for other in rest]
            return node.rebuild(
                [
                    descend(path + key, [child, *[row[key] for row in rows]], depth + 1)
                    for key, child in node.children.items()
                ]
            )

        return descend("", (tree, *others), 0)

    def map(self, change: Callable[[Value], Value], tree: Value) -> Value:
        """`tree` with `change` applied to each leaf, and an unknown for each opaque value."""
        return self.walk(lambda _, v: change(v) if is_leaf(v) else self.unknown(v), tree)

    def unknown(self, opaque: Value) -> Unknown:
        """A value that is made from an opaque one."""
        if type(opaque) is Unknown:
            return opaque.derived()
        return self.m.unknown(Cause.UNDECIDED, "it comes from a tree whose leaves are not known")

    def _children_like(self, node: Node, value: Value, path: str) -> dict[str, Value]:
        other = self.node(value)
        if other and other.children.keys() == node.children.keys():
            return other.children
        # What is annotated as a tuple may be a named one.
        are_tuples = other and {node.kind, other.kind} == {tuple, Record}
        if other and are_tuples and len(node.children) == len(other.children):
            return dict(zip(node.children, other.children.values(), strict=True))
        # A registered object may be taken apart in a way of its own.
        is_loose = Instance in (node.kind, other and other.kind)
        if is_loose or not (other or is_leaf(value)):
            return {key: self.unknown(value) for key in node.children}
        raise unlike(node, other, path)

    def _of_dict(self, mapping: Dict) -> Node | None:
        entries: dict[Any, Value] = {k: self.m.settle(v) for k, v in mapping.slots.items()}
        keys = [key for key, entry in entries.items() if entry is not MISSING]
        if is_open(mapping) or any(map(may_be_absent, entries.values())):
            return None
        if not all(map(is_constant, keys)):
            return None
        is_sorted = self.sorts_keys and not mapping.is_ordered
        if is_sorted:
            try:
                keys.sort()
            except TypeError:
                return None

        def rebuild(items: list[Value]) -> Value:
            made = Dict(dict(zip(keys, items, strict=True)))
            made.is_ordered = mapping.is_ordered
            made.has_lost_order = mapping.has_lost_order and not is_sorted
            return made

        return Node(dict, {f"[{key!r}]": entries[key] for key in keys}, rebuild)

    def _of_instance(self, instance: Instance) -> Node | None:
        static = attributes.in_classes(self.m, instance.cls.mro, STATIC_FIELDS)
        if static is MISSING:
            return None
        names = [
            name
            for name, value in instance.slots.items()
            if name is not REST
            and (name not in static if isinstance(static, tuple) else not _is_setting(value))
        ]

        def rebuild(items: list[Value]) -> Value:
            twin = Instance(instance.cls)
            vars(twin).update(vars(instance), slots={**instance.slots}, born=tick())
            twin.slots.update(zip(names, items, strict=True))
            if is_open(instance):
                twin.slots[REST] = self.unknown(instance.slots[REST])
            return twin

        return Node(Instance, {f".{name}": instance.slots[name] for name in names}, rebuild)


def unlike(first: Node | None, second: Node | None, path: str) -> ShapeError:
    """The error for two trees that part at `path`. None stands for a leaf."""
    text = f"{_outline(first)} and {_outline(second)}{path and ' at ' + path}"
    return ShapeError("shape-mismatch", f"expects trees of one structure, got {text}")


def _is_setting(value: Value) -> bool:
    if isinstance(value, (tuple, List, Dict)):
        return all(map(_is_setting, value if isinstance(value, tuple) else value.slots.values()))
    is_code = isinstance(value, (Function, Bound, Class, External, DType))
    return is_code or is_constant(value) or is_number(value)


def _outline(node: Node | None) -> str:
    if node is None:
        return "a leaf"
    if node.kind is tuple:
        return f"a sequence of {len(node.children)}"
    keys = ", ".join(key.strip(".[]") for key in node.children)
    if node.kind is type(None):
        return "None"
    return f"a dict of {{{keys}}}" if node.kind is dict else f"a record of ({keys})"
