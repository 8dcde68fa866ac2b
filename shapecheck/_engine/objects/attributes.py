"""Reading and setting attributes, by Python's rules for instances, classes and descriptors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shapecheck._algebra.conditions import Flag
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import candidates, mappings, patches, reflection, tensors
from shapecheck._engine.source import idioms
from shapecheck._engine.state import (
    branches,
    forgetting,
    holdings,
    iterators,
    joins,
    raising,
    reporting,
)
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.registry import BY_ARRAYS, DTYPE_ATTRIBUTES, NATIVES, VARIABLES
from shapecheck._engine.state.stretches import may_be_absent
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    LAZY_TYPES,
    MISSING,
    REST,
    Arguments,
    Bound,
    Choice,
    Class,
    Descriptor,
    DescriptorKind,
    Dict,
    External,
    Function,
    Instance,
    LibraryTuple,
    List,
    Module,
    Range,
    Record,
    Super,
    Value,
    builtin_type,
    is_constant,
    is_open,
    method,
    unknown_truth,
)

_OBJECT_METHODS = frozenset(
    ("__init__", "__new__", "__setattr__", "__getattribute__", "__init_subclass__")
)
# Such as `__call__` and `__name__`, which `str` has and a string does not.
_OF_CLASSES_ONLY = frozenset(dir(type)).difference(dir(object), ("__or__", "__ror__"))
# Set on a dict that is its own `__dict__`.
_ITEMS_AS_ATTRIBUTES = "<items>"
_MAY_HOLD_SHAPES = frozenset((TensorValue, tuple, List, Dict))


def get(m: Machine, owner: Value, name: str) -> Value:
    owner = m.present(owner)
    if type(owner) is Unknown and owner.kind is not str:
        return m.settle(_of_unknown(owner, name))
    found = find(m, owner, name)
    is_absent = found is MISSING or (type(owner) is Record and type(found) is Choice)
    if (
        is_absent
        and name in idioms.ARRAY_ONLY_ATTRIBUTES
        and reporting.report_tuple(m, owner, f'"{name}"')
    ):
        return m.after_error()
    if found is MISSING:
        return raising.fails(m, "AttributeError", f"the attribute {name} was not found")
    if m.catches and may_be_absent(found):
        raising.note_risk(m, "AttributeError")
    return m.settle(mappings.if_there(m, found))


def find(m: Machine, owner: Value, name: str) -> Value:
    """The attribute: MISSING if there is none, and a choice if there may be none."""
    if m.planning and isinstance(owner, (Instance, Class)):
        m.planning.slots_read.add((owner, name))
    if type(owner) is Instance:
        return of_instance(m, owner, name)
    if isinstance(owner, (Module, External)):
        if name == "__dict__" and isinstance(owner, Module):
            return reflection.globals_of(m, owner)
        # As in `__getattr__ = dict.__getitem__`, for a subclass.
        cls = reflection.stand_in(m, owner) if name.startswith("__") or name == "get" else owner
        return _of_class(m, cls, name) if type(cls) is Class else m.member(owner, name)
    if isinstance(owner, TensorValue):
        return tensors.attribute(m, owner, name)
    if isinstance(owner, Unknown):
        if owner.kind is str:
            return method(External(f"builtins.str.{name}"), owner)
        part = _of_unknown(owner, name)
        return mappings.maybe(part, Flag(("has", part)))
    if isinstance(owner, Class):
        return _of_class(m, owner, name)
    if isinstance(owner, Super):
        return _of_super(m, owner, name)
    if isinstance(owner, Choice):
        return branches.for_each_option(m, owner, lambda option: find(m, option, name))
    if isinstance(owner, Record):
        if name in owner.cls.fields:
            return owner[list(owner.cls.fields).index(name)]
        if (found := in_classes(m, owner.cls.mro, name)) is not MISSING:
            return bound(m, found, owner, owner.cls)
    return _of_builtin(m, owner, name)


def in_classes(m: Machine, classes: Sequence[Class], name: str) -> Value:
    for cls in classes:
        if name in cls.slots:
            found = cls.slots[name]
            if type(found) not in LAZY_TYPES:
                return found
            if may_be_absent(found):
                inherited = in_classes(m, classes[classes.index(cls) + 1 :], name)
                if inherited is not MISSING:
                    return mappings.or_else(m, m.resolved(found), inherited)
            return m.resolved(found)
    return MISSING


def special_method(m: Machine, owner: Value, name: str) -> Value:
    """A method that syntax calls, which Python looks up on the class alone.

    MISSING if there is none, or if `owner` is neither an instance nor a tensor.
    """
    if type(owner) is Instance:
        cls = owner.cls
    elif type(owner) is TensorValue:
        cls = tensors.class_of(m, owner)
    else:
        return MISSING
    found = in_classes(m, cls.mro, name)
    return found if found is MISSING else bound(m, found, owner, cls)


def call_special(m: Machine, owner: Value, name: str, *arguments: Value) -> Value:
    """The result of `special_method`, or MISSING if there is no such method."""
    found = special_method(m, owner, name)
    return found if found is MISSING else m.call(found, Arguments(arguments))


def bound(m: Machine, member: Value, receiver: Value, cls: Class) -> Value:
    """A member of `cls` as `receiver` sees it; as the class does if that is MISSING."""
    if type(member) is Descriptor:
        if member.kind is DescriptorKind.STATIC_METHOD:
            return member.function
        if member.kind is DescriptorKind.CLASS_METHOD:
            return method(member.function, cls)
        if receiver is MISSING:
            return member
        return m.call(member.function, Arguments((receiver,)))
    if type(member) is Instance and not member.cls.is_stub:
        got = call_special(m, member, "__get__", None if receiver is MISSING else receiver, cls)
        if got is not MISSING:
            return got
    if receiver is MISSING:
        return member
    if isinstance(member, Function) or (isinstance(member, Bound) and member.is_wrapper):
        return method(member, receiver)
    if isinstance(member, Choice):
        return branches.for_each_option(m, member, lambda option: bound(m, option, receiver, cls))
    if isinstance(member, Unknown) and isinstance(receiver, Instance):
        hidden = member.derived()
        hidden.owner, hidden.callbacks = receiver, member.callbacks
        return hidden
    return member


def store(m: Machine, owner: Value, name: Value, value: Value, plainly: bool = False) -> None:
    """Set an attribute, whose name may be unknown. `plainly` passes over `__setattr__`."""
    owner, name = m.present(owner), m.settle(name)
    if isinstance(owner, (Class, Module)):
        m.memos.clear()
        if isinstance(owner, Module) and isinstance(name, str):
            patches.note(m, owner, name, value)
    if type(owner) is Instance:
        _store_on_instance(m, owner, name, value, plainly)
    elif isinstance(owner, Choice):
        branches.for_each_option(m, owner, lambda option: store(m, option, name, value, plainly))
    elif not isinstance(name, str):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an attribute of unknown name was set")
        forgetting.forget(m, (owner, *owner.within) if type(owner) is Unknown else (owner,), cause)
        if isinstance(owner, Class):
            forgetting.forget_data(m, owner, cause)
    elif isinstance(owner, Class):
        if isinstance(found := _of_metaclass(m, owner, name), Descriptor) and found.setter:
            m.call(found.setter, Arguments((owner, value)))
        else:
            m.heap.write(owner, name, value)
            m.has_set_globals = True
    elif isinstance(owner, Module) and m.default_run and owner in m.default_run.scopes:
        m.heap.write(m.default_run.scopes[owner], name, value)
    elif isinstance(owner, Module) or (
        isinstance(owner, External) and f"{owner.name}.{name}" in VARIABLES
    ):
        m.heap.write(m.world, (owner, name), value)
    elif isinstance(owner, TensorValue):
        BY_ARRAYS[owner.library].set_array_attribute(m, owner, name, value)
    elif isinstance(owner, Function) and name in idioms.PATCHABLE:
        forgetting.note_patch(m, owner)
    else:
        if isinstance(owner, Unknown):
            candidates.set_attribute(m, owner, name, value)
        elif isinstance(owner, Bound) and not (owner.is_partial or owner.is_wrapper):
            raising.note_risk(m, "AttributeError")
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it was stored in something that is not followed")
        forgetting.forget(m, (value,), cause, objects=False)


def delete(m: Machine, owner: Value, name: str) -> None:
    owner = m.present(owner)
    if isinstance(owner, Instance):
        if isinstance(member := in_classes(m, owner.cls.mro, name), Descriptor) and member.deleter:
            m.call(member.deleter, Arguments((owner,)))
        elif (custom := special_method(m, owner, "__delattr__")) is not MISSING:
            raising.note_risk(m, "AttributeError")
            with m.silenced():
                m.call(custom, Arguments((name,)))
        elif mappings.presence(owner.slots.get(name, MISSING)) is not True:
            raising.note_risk(m, "AttributeError")
            raising.may_raise(m)
        m.heap.write(owner, name, MISSING)
    elif isinstance(owner, Class):
        if mappings.presence(owner.slots.get(name, MISSING)) is not True:
            raising.note_risk(m, "AttributeError")
        m.memos.clear()
        m.heap.write(owner, name, MISSING)
    elif isinstance(owner, Unknown):
        candidates.set_attribute(m, owner, name, MISSING)
    elif isinstance(owner, Choice):
        branches.for_each_option(m, owner, lambda option: delete(m, option, name))


def _store_on_instance(
    m: Machine, owner: Instance, name: Value, value: Value, plainly: bool
) -> None:
    custom = MISSING if plainly else special_method(m, owner, "__setattr__")
    if type(custom) is Bound:
        m.call(custom, Arguments((name, value)))
    elif name == "__dict__" and value is owner and isinstance(owner.slots.get("_held"), Dict):
        m.heap.write(owner, _ITEMS_AS_ATTRIBUTES, owner.slots["_held"])
    elif isinstance(items := owner.slots.get(_ITEMS_AS_ATTRIBUTES), Dict):
        mappings.store(m, items, name, value)
    elif name in ("__dict__", "__class__"):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"its {name} was replaced")
        for called in sorted(idioms.LAYER_METHODS):
            m.heap.write(owner, called, cause)
        forgetting.forget_slots(m, owner, cause)
    elif not isinstance(name, str):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an attribute of unknown name was set")
        for key in [*[key for key in owner.slots if mappings.may_name(name, key)], REST]:
            held = holdings.instances_in((owner.slots.get(key), value))
            m.heap.write(owner, key, joins.covering(cause.derived(), held))
    elif isinstance(found := in_classes(m, owner.cls.mro, name), Descriptor) and found.setter:
        m.call(found.setter, Arguments((owner, value)))
    elif type(found) is Instance and (put := special_method(m, found, "__set__")) is not MISSING:
        m.call(put, Arguments((owner, value)))
    else:
        if type(value) in _MAY_HOLD_SHAPES and not owner.cls.is_stub:
            value = m.checked_member(owner, name, value)
        if owner.is_copy or owner in m.heap.summaries:
            _store_on_one_of_many(m, owner, name, value)
        else:
            m.heap.write(owner, name, value)


def _store_on_one_of_many(m: Machine, owner: Instance, name: str, value: Value) -> None:
    """Whatever `owner` may be has either kept its attribute, or now has the new value."""
    for one in (owner, *m.heap.aliases.others(owner)):
        is_sure = one is owner and owner not in m.heap.summaries
        old = one.slots.get(name, MISSING)
        m.heap.note_uneven(one)
        m.heap.write_alone(one, name, value if is_sure else joins.join_values(m, [old, value]))


def of_instance(m: Machine, owner: Instance, name: str, plainly: bool = False) -> Value:
    """`plainly` passes over `__getattribute__`."""
    for cls in owner.cls.mro:
        if "__getattribute__" in cls.slots and not plainly:
            found = _by_hook(m, owner, "__getattribute__", name)
            return _by_hook(m, owner, "__getattr__", name) if found is MISSING else found
    own = owner.slots.get(name, MISSING)
    if own is not MISSING and type(own) is not Choice:
        return m.own(own) if type(own) is Unknown and not own.born else own
    member = in_classes(m, owner.cls.mro, name)
    items = owner.slots.get(_ITEMS_AS_ATTRIBUTES)
    if type(items) is Dict and (member is MISSING or name in items.slots):
        return items if name == "__dict__" else mappings.find(m, items, name)
    if member is not MISSING and not _may_be_overridden(owner, member):
        if own is not MISSING:
            return mappings.or_else(m, m.settle(own), bound(m, member, owner, owner.cls))
        value = bound(m, member, owner, owner.cls)
        if isinstance(member, Descriptor) and member.kind is DescriptorKind.CACHED_PROPERTY:
            m.heap.write(owner, name, value)
        return value
    if own is not MISSING:
        return m.settle(own)
    if name == "__class__":
        return m.unknown(Cause.INPUT, "it may be of a subclass") if owner.is_sample else owner.cls
    if name == "__dict__":
        return reflection.variables_of(owner)
    declared = m.declared_attribute(owner, name)
    if declared is not MISSING:
        return declared
    if name == "__module__" and not owner.is_sample:
        return _of_class(m, owner.cls, name)
    if not is_open(owner) and (found := _by_hook(m, owner, "__getattr__", name)) is not MISSING:
        return found
    return _among_rest(m, owner, name)


def _among_rest(m: Machine, owner: Instance, name: str) -> Value:
    """An attribute that was not found, which `owner` may still have if it is not fully known."""
    is_partial = owner.cls.is_stub and not owner.cls.is_complete
    if not (is_open(owner) or owner.is_sample or owner.cls.has_foreign_base or is_partial):
        return MISSING
    rest = owner.slots.get(REST)
    label = f"{owner.name}.{name}" if owner.name else name
    if not isinstance(rest, Unknown):
        rest = m.unknown(Cause.UNDECIDED, f"the attribute {name} is not known")
    part = rest.part(name, label)
    part.owner = owner
    return mappings.maybe(part, Flag(("has", rest, name)))


def _by_hook(m: Machine, owner: Instance, hook: str, name: str) -> Value:
    """What `__getattr__` or `__getattribute__` gives for `name`, or MISSING."""
    found = special_method(m, owner, hook)
    if found is MISSING:
        return MISSING
    value = unless_it_raises(m, lambda: m.call(found, Arguments((name,))))
    return mappings.maybe(value, unknown_truth()) if type(value) is Unknown else value


def unless_it_raises(m: Machine, lookup: Callable[[], Value]) -> Value:
    """Code that raises while it computes an attribute is saying that there is none."""
    start = m.snapshot()
    raised: list[State] = []
    m.handlers.append(raised)
    try:
        with m.silenced():
            value = lookup()
    except PathEnds:
        m.restore(start)
        return MISSING
    finally:
        m.handlers.pop()
    is_sure = not raised or value is MISSING or type(value) is Choice
    return value if is_sure else mappings.maybe(value, unknown_truth())


def _may_be_overridden(owner: Instance, member: Value) -> bool:
    """Whether a class's plain value may not be the one that this instance has."""
    if isinstance(member, (Function, Descriptor, Class, Bound, Unknown)):
        return False
    if is_open(owner) and not owner.cls.is_stub:
        return True
    # An empty value in a class is there for subclasses to replace.
    slots = getattr(member, "slots", None)
    is_empty = (is_constant(member) and not member) or slots in ({}, {"items": ()})
    return owner.is_sample and is_empty


def _of_unknown(owner: Unknown, name: str) -> Value:
    part = owner.part(name, f"{owner.name}.{name}" if owner.name else name)
    part.owner = owner
    if part.overrides and name in idioms.GIVE_PLAIN_VALUES:
        part.overrides = False
    if owner.may_be:
        found = candidates.attributes(owner, name)
        plain = [one for one in found if one is not None and type(one) is not Descriptor]
        if not owner.within and len(plain) == len(owner.may_be):
            # The way from each candidate to it is known.
            part.within = ()
        joins.covering(part, found)
    return part


def _of_metaclass(m: Machine, cls: Class, name: str) -> Value:
    """A property there comes before the class's own attribute, and anything else after."""
    return in_classes(m, cls.metaclass.mro, name) if cls.metaclass else MISSING


def _of_class(m: Machine, cls: Class, name: str) -> Value:
    member, meta = in_classes(m, cls.mro, name), cls.metaclass
    of_meta = _of_metaclass(m, cls, name)
    if isinstance(of_meta, Descriptor) and of_meta.kind is DescriptorKind.PROPERTY:
        member = MISSING
    if isinstance(member, Function) and cls.is_array_class:
        # Its first argument may be of a subclass, or not known.
        return Bound(External("array.call_method"), Arguments((name,)))
    if member is not MISSING:
        return bound(m, member, MISSING, cls)
    if of_meta is not MISSING and meta:
        return bound(m, of_meta, cls, meta)
    if (own := reflection.of_class(cls, name)) is not MISSING:
        return own
    if cls.is_array_class and (package := cls.scope.top.module):
        return m.member(package, name)
    if name in _OBJECT_METHODS and not cls.has_foreign_base:
        return External(f"builtins.object.{name}")
    return mappings.maybe(
        m.unknown(Cause.UNDECIDED, f"the attribute {name} is not known"), unknown_truth()
    )


def _of_super(m: Machine, owner: Super, name: str) -> Value:
    receiver = owner.receiver
    cls = receiver if isinstance(receiver, Class) else getattr(receiver, "cls", owner.after)
    place = next((i for i, base in enumerate(cls.mro) if base.node is owner.after.node), None)
    member = MISSING if place is None else in_classes(m, cls.mro[place + 1 :], name)
    if member is not MISSING:
        return bound(m, member, MISSING if receiver is cls else receiver, cls)
    if name in _OBJECT_METHODS and not (name == "__init__" and cls.has_foreign_base):
        plain = External(f"builtins.object.{name}")
        return plain if name == "__new__" else method(plain, receiver)
    inherited = m.unknown(
        Cause.NOT_FOLLOWED, f"{name} comes from a base class that is not followed"
    )
    inherited.owner = receiver
    return inherited


def _of_builtin(m: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, (DType, DTypeVar)) and name in DTYPE_ATTRIBUTES:
        found = DTYPE_ATTRIBUTES[name](owner)
        if found is not MISSING:
            return found
    if isinstance(owner, Descriptor) and name in ("setter", "deleter"):
        return method(External(f"builtins.property.{name}"), owner)
    if isinstance(owner, Function):
        own = reflection.of_function(m, owner, name)
        if own is not MISSING:
            return own
    if isinstance(owner, Bound) and name == "__func__":
        return owner.function
    if isinstance(owner, Bound) and owner.is_partial and name in ("func", "keywords"):
        return owner.function if name == "func" else Dict.of(owner.arguments.keywords)
    if isinstance(owner, (slice, Range)) and name in ("start", "stop", "step"):
        limit: Value = getattr(owner, name)
        return limit
    if name == "close" and iterators.is_iterator(owner):
        # Only a generator has it.
        return mappings.maybe(method(External("builtins.generator.close"), owner), unknown_truth())
    kind = builtin_type(owner)
    if kind is not None:
        qualified = f"builtins.{kind.__name__}.{name}"
        is_extra = isinstance(owner, (List, Dict, LibraryTuple)) and qualified in NATIVES
        is_own = hasattr(kind, name) and name not in _OF_CLASSES_ONLY
        if is_extra or (is_own and callable(getattr(kind, name))):
            return method(External(qualified), owner)
        if is_own:
            return m.unknown(Cause.NOT_MODELLED, f"{kind.__name__}.{name} is not modelled")
        if not isinstance(owner, (List, Dict, Record)):
            return MISSING
    missing = m.unknown(Cause.UNDECIDED, f"the attribute {name} is not known")
    missing.owner = owner
    return mappings.maybe(missing, unknown_truth())
