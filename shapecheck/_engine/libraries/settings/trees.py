"""Nested settings whose keys are read as attributes, as in OmegaConf and its simpler relatives.

A node is an instance of a stub's class. It has its contents in `_held`, and the node around it in
`_parent`. These are natives because a configuration has hundreds of values, and most are not used.
"""

from __future__ import annotations

import re

from shapecheck._engine.libraries.settings import files
from shapecheck._engine.objects import attributes, reflection, sequences, strings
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
    Class,
    ClassStyle,
    Dict,
    Instance,
    List,
    Value,
    is_open,
)

_REFERENCE = re.compile(r"\$\{([^${}]*)\}")
_MAX_REFERENCES = 16


@native("trees.wrap")
def wrap(m: Machine, value: Value, maps: Value, lists: Value = None, parent: Value = None) -> Value:
    """A copy of `value` in which each dict is one of the class `maps`, and each list of `lists`."""
    value = m.settle(value)
    held = contents(value)
    if isinstance(held, Dict) and isinstance(maps, Class):
        node = Instance(maps, m.site)
        shares = attributes.in_classes(m, maps.mro, "_shares_nodes") is True
        inner: Value = Dict(
            {
                key: item
                if shares and contents(item) is not item
                else wrap(m, item, maps, lists, node)
                for key, item in held.slots.items()
            }
        )
    elif isinstance(held, List) or (type(held) is tuple and lists):
        items = sequences.items_of(m, held)
        if not isinstance(lists, Class):
            return List(tuple([wrap(m, item, maps) for item in items]))
        node = Instance(lists, m.site)
        inner = List(tuple([wrap(m, item, maps, lists, node) for item in items]))
    elif isinstance(value, Instance) and value.cls.style is ClassStyle.DATACLASS and lists:
        fields = {name: attributes.get(m, value, name) for name in reflection.fields_of(value.cls)}
        return wrap(m, Dict.of(fields), maps, lists, parent)
    elif isinstance(value, Class) and value.style is ClassStyle.DATACLASS and lists:
        with m.silenced():
            return wrap(m, m.call(value, Arguments()), maps, lists, parent)
    else:
        return value
    node.slots.update({"_held": inner, "_parent": parent})
    node.is_definite = True
    return node


def contents(value: Value) -> Value:
    """The dict or the list that a node holds. Any other value is itself."""
    if isinstance(value, Instance) and value.cls.extends("Node"):
        return value.slots.get("_held", value)
    return value


@native("trees.plain")
def plain(m: Machine, value: Value, resolves: Value = False, node: Value = None) -> Value:
    """A copy in plain dicts and lists. With `resolves`, references give way to their values."""
    return _plain(m, value, resolves is not False, node, 0)


def _plain(m: Machine, value: Value, resolves: bool, node: Value, depth: int) -> Value:
    value = resolve(m, value, node) if resolves else m.settle(value)
    held = contents(value)
    if depth > _MAX_REFERENCES:
        return _unknown(m)
    if isinstance(held, Dict):
        return Dict({k: _plain(m, v, resolves, value, depth + 1) for k, v in held.slots.items()})
    if isinstance(held, List):
        return List(tuple([_plain(m, item, resolves, value, depth + 1) for item in held.items]))
    return _unknown(m) if held is not value else value


@native("trees.merge")
def merge(m: Machine, target: Value, other: Value) -> Value:
    """`target` as plain data with `other` laid over it. Dicts are merged, and all else replaced."""
    below, above = plain(m, target), plain(m, other)
    if not isinstance(above, Dict):
        return below if above == "???" else above
    if isinstance(below, List):
        # The keys are positions.
        return _unknown(m)
    if not isinstance(below, Dict):
        below = Dict({REST: _unknown(m)} if isinstance(below, (Unknown, Choice)) else {})
    if is_open(above):
        below = Dict({key: _unknown(m) for key in below.slots})
    for key, value in above.slots.items():
        old = below.slots.get(key, below.slots.get(REST, MISSING))
        below.slots[key] = value if old is MISSING else merge(m, old, value)
    return below


@native("trees.become")
def become(m: Machine, node: Value, other: Value) -> None:
    """Give `node` the contents of a new node. Its sections stay the objects that code may hold."""
    old, new = contents(node), contents(other)
    if not isinstance(node, Instance) or old is node:
        return
    if type(old) is not type(new) or not isinstance(new, (Dict, List)):
        forgetting.forget(m, (old,), _unknown(m))
        m.heap.write(node, "_held", _unknown(m))
        return
    if isinstance(old, Dict) and isinstance(new, Dict):
        for key, value in list(new.slots.items()):
            section = old.slots.get(key)
            is_alike = type(contents(section)) is type(contents(value))
            if contents(section) is not section and (is_alike or isinstance(value, Unknown)):
                become(m, section, value)
                new.slots[key] = section if is_alike else value
    for value in new.slots.values() if isinstance(new, Dict) else new.items:
        if isinstance(value, Instance) and value.slots.get("_parent") is other:
            m.heap.write(value, "_parent", node)
    m.heap.write(node, "_held", new)


@native("trees.resolve")
def resolve(m: Machine, value: Value, node: Value, depth: int = 0) -> Value:
    """What a value of `node` stands for, if it refers to others as in `${model.width}`."""
    value = m.settle(value)
    if not isinstance(value, str) or ("${" not in value and value != "???"):
        return value
    if depth > _MAX_REFERENCES or value == "???" or "\\" in value:
        return _unknown(m)
    if whole := _REFERENCE.fullmatch(value):
        return select(m, node, whole[1].strip(), depth + 1)
    parts = _REFERENCE.split(value)
    if any("${" in part for part in parts):
        return _unknown(m)
    pieces = [
        strings.formatted(select(m, node, part, depth + 1), "") if index % 2 else part
        for index, part in enumerate(parts)
    ]
    return strings.joined(m, pieces)


@native("trees.select")
def select(m: Machine, node: Value, path: Value, depth: int = 0) -> Value:
    """A path starts at the top, or with a dot at `node`. Each further dot goes up a level."""
    if not isinstance(path, str):
        return _unknown(m)
    keys = path.lstrip(".")
    ups = len(path) - len(keys) - 1
    while ups and isinstance(node, Instance) and (parent := node.slots.get("_parent")):
        node, ups = parent, ups - 1
    for key in keys.replace("[", ".").replace("]", "").split("."):
        held = contents(node)
        if isinstance(held, Dict) and key in held.slots and ups <= 0:
            node = resolve(m, held.slots[key], node, depth)
        elif (
            isinstance(held, List)
            and is_exact(held.items)
            and key in map(str, range(len(held.items)))
        ):
            node = resolve(m, held.items[int(key)], node, depth)
        else:
            return _unknown(m)
    return node


@native("trees.from_words")
def from_words(m: Machine, words: Value) -> Value:
    """The tree that words such as `model.width=64` make."""
    tree: Value = Dict()
    for word in sequences.items_of(m, words):
        if not isinstance(word, str) or "[" in word.partition("=")[0]:
            return _unknown(m)
        key, _, text = word.partition("=")
        tree = merge(m, tree, nested(key, files.read_word(m, word, text)))
    return tree


def nested(path: str, value: Value) -> Value:
    for key in reversed(path.split(".") if path else []):
        value = Dict({key: value})
    return value


def _unknown(m: Machine) -> Unknown:
    return m.unknown(Cause.SETTING, "it is a setting whose value is not known")
