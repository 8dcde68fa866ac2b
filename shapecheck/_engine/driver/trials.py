"""The configurations that a constructor suggests by itself.

Its defaults are one. Others come from turning each flag, and from giving lists and counts small
lengths, since a loop of unknown length forgets which layer follows which.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, TypeAlias

from shapecheck._algebra.sizes import Expr
from shapecheck._annotations.specs import ClassSpec
from shapecheck._engine.contracts import reading
from shapecheck._engine.driver.configurations import Configuration, Copier, Given
from shapecheck._engine.driver.containment import contained
from shapecheck._engine.objects import attributes, binding, reflection
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.policy import MAX_UNROLL
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    ClassStyle,
    Function,
    Instance,
    List,
    Many,
    Value,
    is_size,
)

_MAX_FLAGS = 4
# Long enough to have a first layer, a last one and one between.
_LENGTHS = (3, 4)
_ITERATING = ("zip", "enumerate", "reversed", "pairwise")

# A parameter, and a field of it or "".
_Path: TypeAlias = tuple[str, str]


def defaults(m: Machine, init: Function) -> Configuration:
    """A parameter that has no default, but a config class, gets the defaults of that class."""
    given: dict[str, Value] = {}
    written = syntax.defaults_of(init.node)
    with contained(m, Frame(init.scope), init.node), m.silenced():
        for name in syntax.parameter_names(init.node)[1:]:
            spec = reading.signature_of(m, init).get(name)
            if node := written.get(name):
                given[name] = binding.default_of(m, init, node)
            elif isinstance(spec, ClassSpec) and not (spec.cls.is_stub or spec.cls.layer_method):
                given[name] = _default_instance(m, spec.cls, name)
    return Configuration(Copier(m).copy_all(given), "its defaults")


def _default_instance(m: Machine, cls: Class, name: str) -> Value:
    init = attributes.in_classes(m, cls.mro, "__init__")
    if cls.style in (ClassStyle.DATACLASS, ClassStyle.NAMED_TUPLE):
        fields = reflection.fields_of(cls)
        required = [key for key in fields if attributes.in_classes(m, cls.mro, key) is MISSING]
    elif cls.style is None and isinstance(init, Function) and not cls.is_protocol:
        named = syntax.layout_of(init.node).named[1:]
        required = [key for _, key, default in named if default is None]
    else:
        return _setting(name)
    return m.call(cls, Arguments((), {key: _setting(f"{name}.{key}") for key in required}))


def _fields(given: Given) -> dict[_Path, Value]:
    """Each argument, and each field of one that is a config object."""
    found: dict[_Path, Value] = {(name, ""): value for name, value in given.items()}
    for name, value in given.items():
        fields = value.slots.items() if isinstance(value, Instance) else ()
        found.update({(name, key): field for key, field in fields if type(key) is str})
    return found


def _changed(m: Machine, given: Given, changes: dict[_Path, Value]) -> Given:
    copied = Copier(m).copy_all(given)
    for (name, key), value in changes.items():
        if key and isinstance(config := copied[name], Instance):
            config.slots[key] = value
        else:
            copied[name] = value
    return copied


def _spelled(path: _Path) -> str:
    return ".".join(filter(None, path))


def without_placeholders(
    m: Machine, defaults: Configuration, constructions: Sequence[Configuration]
) -> Configuration | None:
    """The defaults, less any such as `vocab_size=-1` that whoever builds the class must replace.

    None if there are none. One that any of the `constructions` keeps is meant as it stands.
    """
    built = [_fields(construction.given) for construction in constructions]
    opened: dict[_Path, Value] = {
        path: _setting(_spelled(path))
        for path, value in _fields(defaults.given).items()
        if type(value) is int and value <= 0 and all(own.get(path) != value for own in built)
    }
    return defaults._replace(given=_changed(m, defaults.given, opened)) if opened else None


def with_flags_turned(m: Machine, stated: Configuration) -> Iterator[Configuration]:
    """`stated` with one boolean argument negated, for each of the first few."""
    flags = [
        (path, value)
        for path, value in _fields(stated.given).items()
        if type(value) is bool and not (path[1] and _derives_fields(stated.given[path[0]]))
    ]
    for path, value in flags[:_MAX_FLAGS]:
        words = f"{_spelled(path)}={not value} and {stated.words}"
        yield Configuration(_changed(m, stated.given, {path: not value}), words)


def as_built(
    m: Machine,
    turned: Configuration,
    defaults: Configuration,
    constructions: Sequence[Configuration],
) -> Configuration | None:
    """The flag of `turned` with the other arguments of a construction that may set it so."""
    usual = _fields(defaults.given)
    for path, value in _fields(turned.given).items():
        if type(value) is bool and value is not usual[path]:
            for construction in constructions:
                own = _fields(construction.given)
                if own.get(path, not value) is not (not value):
                    changes = {**_default_sizes(own, usual), path: value}
                    return construction._replace(given=_changed(m, construction.given, changes))
    return None


def _default_sizes(own: dict[_Path, Value], usual: dict[_Path, Value]) -> dict[_Path, Value]:
    """The defaults of the sizes of which a construction tells nothing, not even that two agree."""
    sizes = {path: v.size if isinstance(v, Unknown) else v for path, v in own.items()}
    symbols = [s for size in sizes.values() if isinstance(size, Expr) for s in size.symbols]
    return {
        path: usual[path]
        for path, size in sizes.items()
        if type(usual.get(path)) is int
        and isinstance(own[path], (Unknown, Expr))
        and all(symbols.count(s) == 1 for s in (size.symbols if isinstance(size, Expr) else ()))
    }


def _derives_fields(config: Value) -> bool:
    """What `__post_init__` derives from a field would not follow a change to it."""
    return isinstance(config, Instance) and any("__post_init__" in c.slots for c in config.cls.mro)


def outlines(
    init: Function,
    samples: Given,
    stated: Configuration,
    constructions: Sequence[Configuration] = (),
) -> list[Configuration]:
    """Configurations that fix which layers there are, and leave their sizes open.

    The lengths are guesses, so only what fails in all of them counts, and at those of the
    `constructions` too. `samples` are the arguments on which the class was checked for any
    configuration, and show which were used as lists.
    """
    counts = [name for name in samples if name in _loop_counts(init.node)]
    fixed = {
        name: value
        for name, value in stated.given.items()
        if value is None
        or (type(value) is int and name in counts)
        or isinstance(value, (tuple, List))
    }
    counts = [name for name in counts if name not in fixed and _may_be_count(samples[name])]
    lists = [name for name in samples if name not in fixed and _is_list(init, name, samples[name])]
    if not (counts or lists):
        return [Configuration(fixed, "the defaults that choose its layers")] if fixed else []
    found = []
    shapes = _unpacked_in_calls(init).intersection(lists)
    for lengths in _lengths_to_try(lists + counts, shapes, constructions):
        given: dict[str, Value] = {name: lengths[name] for name in counts}
        for name in lists:
            items = tuple([_setting(f"{name}[{index}]") for index in range(lengths[name])])
            given[name] = items if isinstance(samples[name], tuple) else List(items)
        words = ", ".join(f"len({name}) == {lengths[name]}" for name in lists)
        found.append(Configuration(fixed | given, words or "few layers"))
    return found


def _lengths_to_try(
    names: list[str], shapes: set[str], constructions: Sequence[Configuration]
) -> list[dict[str, int]]:
    """Lengths for the lists and counts called `names`, of which `shapes` are lists of sizes."""
    # Lists are equally long, or one has an item more, as widths have beside strides.
    longer = ["", *names] if len(names) > 1 else [""]
    tried = [
        {name: length + (name == extra) for name in names}
        for extra, length in product(longer, _LENGTHS)
    ]
    if shapes:
        # The length of a shape is a number of axes, most often the two of an image.
        tried.append(tried[0] | dict.fromkeys(shapes, 2))
    for construction in constructions:
        known = {name: n for name in names if (n := _length(construction.given.get(name)))}
        if (lengths := tried[0] | known) not in tried:
            tried.append(lengths)
    return tried


def _unpacked_in_calls(init: Function) -> set[str]:
    """The variables and attributes that its class passes as in `x.view(-1, *self.shape)`."""
    nodes = syntax.walk((init.owner and init.owner.node) or init.node)
    given = [argument for node in nodes if type(node) is ast.Call for argument in node.args]
    return {syntax.last_name(part.value) for part in given if type(part) is ast.Starred}


def _length(value: Value) -> int:
    """A count, or the length of a list. 0 if it is not known."""
    items = value.items if isinstance(value, List) else value
    if isinstance(items, tuple):
        return len(items)
    return value if type(value) is int and 0 < value <= MAX_UNROLL else 0


def _setting(name: str) -> Unknown:
    value = Unknown(Cause.INPUT, f'"{name}" is not known', name=name)
    value.configured = 1
    return value


def _may_be_count(sample: Value) -> bool:
    return isinstance(sample, Expr) or (isinstance(sample, Unknown) and sample.size is not None)


def _is_list(init: Function, name: str, sample: Value) -> bool:
    if isinstance(sample, Unknown):
        return sample.is_counted or name in _iterated_names(init.node)
    items = sample.items if isinstance(sample, List) else sample
    return isinstance(items, tuple) and any(isinstance(v, Many) and is_size(v.item) for v in items)


def _calls_of(name: str, nodes: list[Any]) -> list[ast.Call]:
    return [node for node in nodes if type(node) is ast.Call and syntax.last_name(node) == name]


@syntax.remembered
def _loop_counts(function: Any) -> set[str]:
    """The variables that a function gives to `range` as they are, or with a number added."""
    calls = _calls_of("range", syntax.nodes_of(function))
    bounds = [getattr(bound, "left", bound) for call in calls for bound in call.args]
    return {bound.id for bound in bounds if type(bound) is ast.Name}


@syntax.remembered
def _iterated_names(function: Any) -> set[str]:
    """The variables whose items, slices or length a function's loops go over."""
    loops = [n for n in syntax.nodes_of(function) if type(n) in (ast.For, ast.comprehension)]
    found, pending = set(), [loop.iter for loop in loops]
    while pending:
        node = pending.pop()
        if type(node) is ast.Name:
            found.add(node.id)
        elif type(node) is ast.Subscript and type(node.slice) is ast.Slice:
            pending.append(node.value)
        elif type(node) is ast.Call and syntax.last_name(node) == "range":
            pending += [one for call in _calls_of("len", syntax.walk(node)) for one in call.args]
        elif type(node) is ast.Call and syntax.last_name(node) in _ITERATING:
            pending += node.args
    return found
