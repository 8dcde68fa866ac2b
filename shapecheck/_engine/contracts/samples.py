"""Values that stand for whatever an annotation admits."""

from __future__ import annotations

from contextlib import nullcontext

from shapecheck._algebra.sizes import Size, configured_int, tick, unknown_int, unknown_size
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import (
    NONE,
    CallableSpec,
    ClassSpec,
    MappingSpec,
    PlainSpec,
    SequenceSpec,
    Spec,
    StreamSpec,
    TensorSpec,
    TupleSpec,
    UnionSpec,
)
from shapecheck._engine.contracts import reading
from shapecheck._engine.objects import mappings, reflection
from shapecheck._engine.state import joins
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import new_record
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Choice,
    Class,
    ClassStyle,
    Dict,
    Instance,
    List,
    ListKind,
    Many,
    Origin,
    Promise,
    Value,
    is_size,
    unknown_truth,
)

_MAX_DEPTH = 3


def plain_matcher() -> Matcher:
    return Matcher(lambda _: unknown_size())


def size_from(value: Value) -> Size:
    """What a `"{expression}"` size stands for, given the value of the expression."""
    if isinstance(value, Unknown):
        return value.as_size()
    return value if is_size(value) else unknown_size()


class Sampler:
    """`cause` says why no more is known. With `declare`, new names stand for every size."""

    def __init__(self, m: Machine, matcher: Matcher, cause: Unknown, declare: bool = False) -> None:
        self.m, self.matcher, self.cause, self.declare = m, matcher, cause, declare
        self._depth = 0

    def sample(self, spec: Spec, name: str = "") -> Value:
        if isinstance(spec, TensorSpec) and spec.library:
            tensor = self.matcher.instantiate(spec, self.declare)
            site = self.cause.site if self.declare and spec.shaped else None
            label = f'the annotation of "{name}"'
            tensor.source = Origin(label, site) if site else self.cause
            return tensor.as_promised() if site else tensor
        if isinstance(spec, PlainSpec):
            return self._plain(spec.kind, name)
        if (
            isinstance(spec, TupleSpec)
            and len(spec.items) == 1
            and self.declare
            and not spec.shaped
        ):
            # People write `tuple[int]` for `tuple[int, ...]`.
            spec = SequenceSpec(spec.items[0], tuple)
        if isinstance(spec, TupleSpec):
            return tuple(
                [self.sample(item, name and f"{name}[{i}]") for i, item in enumerate(spec.items)]
            )
        if isinstance(spec, StreamSpec) and not self.declare:
            return Sampler(self.m, self.matcher.copy(), self.cause)._sequence(spec, name)
        if isinstance(spec, SequenceSpec):
            return self._sequence(spec, name)
        if isinstance(spec, UnionSpec):
            return self.sample(spec.cover, name) if spec.cover else self._union(spec, name)
        if isinstance(spec, ClassSpec):
            return self.instance(spec.cls, name)
        if isinstance(spec, MappingSpec) and spec.shaped:
            return Dict({REST: self.sample(spec.value, name)})
        unknown = self._unknown(name)
        if isinstance(spec, CallableSpec):
            unknown.promise, unknown.is_present = Promise(spec, self.matcher), True
        return unknown

    def instance(self, cls: Class, name: str, shares_names: bool = False) -> Value:
        """Any instance of `cls`, of which only the annotated fields are known.

        Unless it `shares_names`, the described sizes of its fields are its own.
        """
        if cls.style is ClassStyle.ENUM or cls.is_array_subclass or self._depth >= _MAX_DEPTH:
            return self._unknown(name)
        self._depth += 1
        specs = {
            key: self._field_spec(cls, key, reading.field_spec(self.m, *field))
            for key, field in reflection.fields_of(cls).items()
        }
        own = [spec for spec in specs.values() if spec.shaped]
        with self.matcher.apart_from(own) if own and not shares_names else nullcontext():
            fields = {key: self.sample(spec, f"{name}.{key}") for key, spec in specs.items()}
            if self.declare and own:
                self.matcher.note_signature(object(), own)
        self._depth -= 1
        if cls.style is ClassStyle.NAMED_TUPLE:
            return new_record(cls, fields.values())
        if cls.style is ClassStyle.TYPED_DICT:
            entries = {key: mappings.maybe(value, unknown_truth()) for key, value in fields.items()}
            made = Dict.of(entries, self.cause.derived())
            made.declared = cls
            return made
        instance = Instance(cls)
        instance.name, instance.is_sample = name, True
        instance.slots.update(fields.items())
        instance.slots[REST] = self._unknown()
        return instance

    def _unknown(self, name: str = "") -> Unknown:
        value = self.cause.derived(name=name)
        value.configured = self.cause.configured
        return value

    def _field_spec(self, cls: Class, key: str, spec: Spec) -> Spec:
        is_optional = any(base.slots.get(key, MISSING) is None for base in cls.mro)
        return UnionSpec((spec, NONE)) if is_optional else spec

    def _plain(self, kind: type, name: str) -> Value:
        if kind is int:
            return configured_int(name) if self.cause.configured and name else unknown_int(name)
        if kind is bool:
            return unknown_truth()
        if kind is type(None):
            return None
        return self.cause.derived(kind if kind in (float, str) else None, name)

    def _sequence(self, spec: SequenceSpec, name: str) -> Value:
        if spec.item.shaped and (self.declare or not isinstance(spec, StreamSpec)):
            # Named sizes are shared by all the items, so they must be older than the item.
            self.sample(spec.item)
        count, since = unknown_size(name and f"len({name})"), tick()
        items = (Many(self.sample(spec.item, name if spec.item.shaped else ""), count, since),)
        if isinstance(spec, StreamSpec) and spec.is_iterator:
            return List(items, ListKind.ITERATOR)
        return (
            items
            if spec.kind is tuple
            else List(items, ListKind.LIST if spec.kind else ListKind.SEQUENCE)
        )

    def _union(self, spec: UnionSpec, name: str) -> Value:
        listed = [
            o.literal for o in spec.options if isinstance(o, PlainSpec) and o.literal is not None
        ]
        function = self.m.frame.function
        # A promise about shapes is made only for the values that a `Literal` lists.
        is_exact = self.declare and function is not None and function.has_contract
        if is_exact and len(spec.options) == len(listed) <= joins.MAX_OPTIONS:
            return Choice.among([*listed]) if len(listed) > 1 else listed[0]
        distinct = {o.kind if isinstance(o, PlainSpec) else o: o for o in spec.options}
        options = [self.sample(option, name) for option in distinct.values()]
        is_vague = any(isinstance(o, Unknown) and not (o.kind or o.promise) for o in options)
        if is_vague or len(options) > joins.MAX_OPTIONS:
            return self._unknown(name)
        return Choice.among(options) if len(options) > 1 else options[0]
