"""Modules, and the functions that take the trees of a model apart or change them."""

from __future__ import annotations

from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.dtypes import INEXACT
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.stdlib import records
from shapecheck._engine.libraries.stdlib.functions import wrapper
from shapecheck._engine.libraries.transforms import fields
from shapecheck._engine.libraries.transforms.pytrees import (
    STATIC_FIELDS,
    Trees,
    is_leaf,
    is_none,
    is_number,
    unlisted,
)
from shapecheck._engine.objects import attributes, reflection
from shapecheck._engine.state import copying
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Choice,
    Class,
    External,
    Function,
    Instance,
    Store,
    Value,
    builtin_type,
    unknown_truth,
)
from shapecheck._rules.op import ShapeError

_ABSTRACT = ("AbstractVar", "AbstractClassVar")


@native("_equinox.define")
def _define(m: Machine, cls: Value) -> None:
    """A module is a dataclass, which keeps an `__init__` that it inherits."""
    if not isinstance(cls, Class):
        return
    for name, (annotation, _) in list(cls.fields.items()):
        if annotation and reflection.wrapper_of(annotation) in _ABSTRACT:
            del cls.fields[name]
    has_own = isinstance(attributes.in_classes(m, cls.mro, "__init__"), Function)
    fields.as_dataclass(m, cls, init=not has_own)
    inherited = attributes.in_classes(m, cls.mro, STATIC_FIELDS)
    fields.as_pytree(m, cls)
    if isinstance(inherited, tuple) and isinstance(own := cls.slots[STATIC_FIELDS], tuple):
        cls.slots[STATIC_FIELDS] = (*inherited, *own)
    if any(_converter(m, cls, name) is not None for name in cls.fields):
        cls.slots["__setattr__"] = wrapper("_equinox.set_field")


def _converter(m: Machine, cls: Class, name: str) -> Value:
    is_field = name in reflection.fields_of(cls)
    return records.default_of(m, cls, name).metadata.get("converter") if is_field else None


@native("_equinox.set_field")
def _set_field(m: Machine, module: Value, name: Value, value: Value) -> None:
    converter = None
    if isinstance(module, Instance) and isinstance(name, str):
        converter = _converter(m, module.cls, name)
    value = value if converter is None else m.call(converter, Arguments((value,)))
    attributes.store(m, module, name, value, plainly=True)


@native("_equinox.field")
def _field(
    m: Machine, *, static: Value = False, converter: Value = None, **options: Value
) -> Value:
    return fields.new_field(m, options, static=static is not False, converter=converter)


@native("_equinox.is_array")
def _is_array(m: Machine, value: Value, inexact: bool, with_numbers: bool) -> Value:
    if type(value) is TensorValue:
        members = m.facts.resolve_dtype(m.current(value).dtype).members
        if not inexact or members <= INEXACT or members.isdisjoint(INEXACT):
            return not inexact or members <= INEXACT
    elif not isinstance(value, (Unknown, Choice, External)):
        is_floating = builtin_type(value) in (float, complex)
        return with_numbers and is_number(value) and (is_floating or not inexact)
    return unknown_truth()


@native("_equinox.filter")
def _filter(m: Machine, pytree: Value, spec: Value, inverse: Value, replace: Value) -> Value:
    """Only a specification that is one function, or one bool, is understood."""
    trees = Trees(m)
    if not (isinstance(spec, (Function, Bound, bool)) and type(inverse) is bool):
        return trees.unknown(spec)

    def kept(_: str, leaf: Value) -> Value:
        verdict = spec if type(spec) is bool else m.settle(m.call(spec, Arguments((leaf,))))
        if isinstance(verdict, Claim):
            verdict = m.facts.decide(verdict)
        is_known = is_leaf(leaf) or isinstance(leaf, Bound)
        if type(verdict) is not bool or not is_known:
            return trees.unknown(leaf)
        return replace if verdict is inverse else leaf

    return trees.walk(kept, pytree)


@native("_equinox.combine")
def _combine(m: Machine, first: Value, second: Value) -> Value:
    trees = Trees(m)

    def either(_: str, leaf: Value, other: Value) -> Value:
        if leaf is None:
            return other
        return trees.unknown(leaf) if type(leaf) is Unknown else leaf

    try:
        return trees.walk(either, first, second, stop=is_none)
    except ShapeError:
        return trees.unknown(None)


@native("_equinox.inference_mode")
def _inference_mode(m: Machine, pytree: Value, value: Value = True) -> Value:
    trees = Trees(m)
    return trees.walk(lambda path, leaf: value if path.endswith(".inference") else leaf, pytree)


@native("_equinox.tree_at")
def _tree_at(
    m: Machine, where: Value, pytree: Value, replace: Value = MISSING, replace_fn: Value = MISSING
) -> Value:
    """`where` is run on a copy in which every array and container is an object of its own."""
    trees = Trees(m)
    unknown = m.unknown(Cause.UNDECIDED, "what tree_at replaces is not known")
    copy = trees.walk(lambda _, v: copying.deep_copy(m, v) if is_leaf(v) else v, pytree)
    chosen = m.settle(m.call(where, Arguments((copy,))))
    targets, given = unlisted(chosen), unlisted(replace)
    # A sequence names several places, unless it is itself a part of the tree.
    if not isinstance(targets, tuple) or (targets and _is_part(trees, chosen, copy)):
        targets, given = (chosen,), (replace,)
    if replace is MISSING:
        given = tuple([m.call(replace_fn, Arguments((target,))) for target in targets])
    if not (isinstance(given, tuple) and len(given) == len(targets)):
        return unknown
    if not all(isinstance(one, (TensorValue, Store, tuple)) and one != () for one in targets):
        return unknown
    new, met = dict(zip(map(id, targets), given, strict=True)), set()

    def replaced(_: str, part: Value) -> Value:
        met.add(id(part))
        return new.get(id(part), part)

    result = trees.walk(replaced, copy, stop=lambda part: id(part) in new)
    return result if met >= new.keys() else unknown


def _is_part(trees: Trees, part: Value, tree: Value) -> bool:
    ends: list[Value] = []
    trees.walk(lambda _, end: ends.append(end), tree, stop=lambda value: value is part)
    return any(end is part for end in ends)
