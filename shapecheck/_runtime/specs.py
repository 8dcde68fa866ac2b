"""The specs that only the checks at run time use."""

from __future__ import annotations

from shapecheck._annotations.specs import (
    ANYTHING,
    CallableSpec,
    SequenceSpec,
    Spec,
    StreamSpec,
    TupleSpec,
)


class RecordSpec(Spec):
    """A dataclass, a named tuple or a typed dict, with those of its fields that have shapes."""

    def __init__(self, cls: type, fields: dict[str, Spec]) -> None:
        self.cls = cls
        self.fields = {name: spec for name, spec in fields.items() if spec.shaped}
        self.shaped = bool(self.fields)


class OpenTupleSpec(Spec):
    """A tuple with any number of `item` between fixed items, as `tuple[A, *tuple[B, ...]]`."""

    def __init__(self, head: list[Spec], item: Spec, tail: list[Spec]) -> None:
        self.head, self.item, self.tail = head, item, tail
        self.parts = self._made_of((*head, item, *tail))

    def of_length(self, length: int) -> TupleSpec:
        """Longer than `length` if that is too short."""
        middle = [self.item] * (length - len(self.head) - len(self.tail))
        return TupleSpec((*self.head, *middle, *self.tail))


def joined(first: Spec, second: Spec) -> Spec:
    """The tuple of the items of two others, of which at most one is of any length."""
    left, right = _as_tuple(first), _as_tuple(second)
    if isinstance(left, OpenTupleSpec):
        return OpenTupleSpec(left.head, left.item, [*left.tail, *right.parts])
    if isinstance(right, OpenTupleSpec):
        return OpenTupleSpec([*left.items, *right.head], right.item, right.tail)
    return TupleSpec(left.items + right.items)


def _as_tuple(spec: Spec) -> TupleSpec | OpenTupleSpec:
    if isinstance(spec, TupleSpec | OpenTupleSpec):
        return spec
    return OpenTupleSpec([], spec.item if isinstance(spec, SequenceSpec) else ANYTHING, [])


def is_lazy(spec: Spec) -> bool:
    """Whether it has a shape that only calling or iterating a value would show."""
    is_own = spec.shaped and isinstance(spec, CallableSpec | StreamSpec)
    return is_own or any(map(is_lazy, spec.parts))
