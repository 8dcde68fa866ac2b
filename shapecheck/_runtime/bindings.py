"""Runs the static pass's matcher on observations, and remembers what has passed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from shapecheck._algebra import dtypes
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.specs import (
    MappingSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    TreeSpec,
    TupleSpec,
    UnionSpec,
    expressions_in,
)
from shapecheck._rules.op import Op, ShapeError
from shapecheck._runtime.observing import Observation, Values
from shapecheck._runtime.reading import dtype_name
from shapecheck._runtime.specs import OpenTupleSpec, RecordSpec
from shapecheck._runtime.unchecked import warn_unchecked

REMEMBERED = 4096

# A matcher outlives the step that made it, so each step's `{...}` values reach it through here.
_values: ContextVar[Values] = ContextVar("values")


class Clause:
    """Specs that are matched together, each with the words that name its value in a message.

    The sizes named in `nonzero` may not be 0.
    """

    def __init__(
        self, code: str, subjects: Sequence[tuple[str, Spec]], nonzero: Collection[str] = ()
    ) -> None:
        self.code, self.subjects, self.nonzero = code, subjects, nonzero
        self.expressions = expressions_in([spec for _, spec in subjects])


class Bindings:
    """What the names stand for so far in a call. Never changed, since calls share it."""

    def __init__(self, matcher: Matcher, facts: Facts) -> None:
        self.matcher, self.facts = matcher, facts


def _value_of(text: str) -> Size:
    value = dict(_values.get()).get(text)
    if isinstance(value, str):
        raise ShapeError("shape-annotation", f"cannot read the size {{{text}}}: {value}")
    if value is None:
        warn_unchecked(f"the size {{{text}}}", "it is no integer, or calls something but len")
    return unknown_size() if value is None else value


NOTHING_BOUND = Bindings(Matcher(_value_of), Facts())


@lru_cache(maxsize=REMEMBERED)
def bind(known: Bindings, clause: Clause, seen: Observation, values: Values) -> Bindings:
    """`known` with the names that `clause` adds. Raises `ShapeError`."""
    _values.set(values)
    step = _Step(known.matcher, known.facts, clause.code)
    for (words, spec), one in zip(clause.subjects, seen, strict=True):
        step.match(spec, one, words)
    step.finish()
    for name, size in step.matcher.sizes.items():
        if size == 0 and name in clause.nonzero:
            raise ShapeError(clause.code, f"expects {name} to be at least 1, got 0")
        if not (isinstance(size, int) or step.is_symbolic or name in known.matcher.sizes):
            warn_unchecked(f"a size with {name} in it", f"no axis says what {name} is")
    return Bindings(step.matcher, step.op.facts)


class _Step:
    def __init__(self, matcher: Matcher, facts: Facts, code: str) -> None:
        self.matcher, self.op, self.code = matcher.copy(), Op(facts), code
        self.op.is_assertion = True
        # Whether some tensor's size was not a number.
        self.is_symbolic = False
        self._unions: list[tuple[list[tuple[Spec, Observation]], str]] = []

    def match(self, spec: Spec, seen: Observation, words: str) -> None:
        if seen is None:
            return
        if isinstance(seen, str):
            raise ShapeError(self.code, f"expects {words} to be {_describe(spec)}, got {seen}")
        if isinstance(spec, TensorSpec):
            self._tensor(spec, seen, words)
        elif isinstance(spec, UnionSpec):
            self._union(spec, seen, words)
        elif isinstance(spec, RecordSpec):
            outer = _values.set(seen[1])
            for (name, inner), field in zip(spec.fields.items(), seen[0], strict=True):
                self.match(inner, field, f'field "{name}" of {words}')
            _values.reset(outer)
        elif isinstance(spec, MappingSpec):
            for key, entry in seen:
                self.match(spec.value, entry, words if key is ... else f"{words}[{key!r}]")
        elif isinstance(spec, TreeSpec):
            for leaf in seen:
                self.match(spec.leaf, leaf, f"a leaf of {words}")
        elif isinstance(spec, OpenTupleSpec):
            self.match(spec.of_length(len(seen)), seen, words)
        elif isinstance(spec, (TupleSpec, SequenceSpec)):
            for index, item in enumerate(seen):
                inner = spec.items[index] if isinstance(spec, TupleSpec) else spec.item
                self.match(inner, item, f"item {index} of {words}")

    def finish(self) -> None:
        # Unions come last, when the other values have bound what they can.
        while self._unions:
            options, words = self._unions.pop(0)
            errors = [self._try(spec, seen, words) for spec, seen in options]
            if errors[0] and all(errors):
                raise errors[0]
            if errors.count(None) == 1:
                self.match(*options[errors.index(None)], words)
        self.matcher.finish(self.op)

    def _tensor(self, spec: TensorSpec, seen: Observation, words: str) -> None:
        library, shape, real_dtype = seen
        dims = [Run()] if shape is None else [unknown_size() if n is None else n for n in shape]
        self.is_symbolic |= shape is None or None in shape
        if not spec.library:
            spec = TensorSpec(library, spec.dtype, spec.dims)
        tensor = TensorValue(dims, _dtype(real_dtype, spec.dtype.members), library)
        self.matcher.match(self.op, spec, tensor, words, self.code)

    def _union(self, spec: UnionSpec, seen: Observation, words: str) -> None:
        pairs = list(zip(spec.options, seen, strict=True))
        options = [pair for pair in pairs if not isinstance(pair[1], str)]
        options = options or [pair for pair in pairs if pair[0].shaped][:1]
        if len(options) == 1:
            self.match(*options[0], words)
        else:
            self._unions.append((options, words))

    def _try(self, spec: Spec, seen: Observation, words: str) -> ShapeError | None:
        trial, values = _Step(self.matcher, self.op.facts, self.code), _values.get()
        try:
            trial.match(spec, seen, words)
            trial.finish()
        except ShapeError as error:
            _values.set(values)
            return error
        return None


@lru_cache(maxsize=256)
def _dtype(real: Any, admitted: frozenset[dtypes.DType]) -> dtypes.AnyDType:
    name = dtype_name(real)
    if name in dtypes.BY_NAME:
        return dtypes.BY_NAME[name]
    # The notation has no word for the likes of float8, so only their whole family admits them.
    families = {"float": dtypes.FLOATING, "complex": dtypes.COMPLEX}
    members = next((found for key, found in families.items() if name.startswith(key)), None)
    if members is None or not members <= admitted:
        members = dtypes.OTHER.members
    return dtypes.DTypeVar(members, name)


def _describe(spec: Spec) -> str:
    if isinstance(spec, TupleSpec):
        return f"a tuple of length {len(spec.items)}"
    if isinstance(spec, OpenTupleSpec):
        return f"a tuple of length {len(spec.head) + len(spec.tail)} or more"
    if isinstance(spec, SequenceSpec):
        return f"a {spec.kind.__name__ if spec.kind else 'sequence'}"
    if isinstance(spec, RecordSpec):
        return spec.cls.__name__
    return "a mapping" if isinstance(spec, MappingSpec) else str(spec)
