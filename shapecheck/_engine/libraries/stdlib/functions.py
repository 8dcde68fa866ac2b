"""Functions that take or wrap functions."""

from __future__ import annotations

from shapecheck._algebra.conditions import Condition, all_of, equal
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.sizes import Expr
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import mappings
from shapecheck._engine.state import branches, joins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import may_be_absent
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Arguments,
    Bound,
    Class,
    Descriptor,
    DescriptorKind,
    Dict,
    External,
    Function,
    Instance,
    Scope,
    Value,
    is_constant,
    is_size,
    unknown_truth,
)

_UNCHANGED = External("functools.unchanged")
# Values that equal themselves, and so find what was kept for them.
_OWN_KEYS = frozenset((Instance, Class, Expr, TensorValue, Unknown, DType))
# A call that may hit more entries of a cache than this gives an unknown.
_MAX_HITS = 8


def wrapper(name: str, *first: Value) -> Bound:
    """A decorated function: calling it calls the native `name`, with `first` in front."""
    bound = Bound(External(name), Arguments(first))
    bound.is_wrapper = True
    return bound


@native("functools.partial", raw=True)
def _partial(m: Machine, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    return Bound(arguments.first, arguments.without_first(1), is_partial=True)


@native(
    _UNCHANGED.name,
    "abc.abstractmethod",
    "enum.unique",
    "functools.total_ordering",
    "functools.update_wrapper",
    "typing.deprecated",
    "typing.final",
    "typing.no_type_check",
    "typing.overload",
    "typing.override",
    "typing.runtime_checkable",
    raw=True,
)
def unchanged(m: Machine, arguments: Arguments) -> Value:
    """A decorator, with or without options, that leaves shapes as they are."""
    first = m.present(arguments.first)
    is_option = first is None or isinstance(first, (str, int))
    return _UNCHANGED if is_option else first


@native("functools.wraps", raw=True)
def _wraps(m: Machine, arguments: Arguments) -> Value:
    return _UNCHANGED


@native("functools.cache", "functools.lru_cache", raw=True)
def _cache(m: Machine, arguments: Arguments) -> Value:
    function = m.present(arguments.first)
    size = arguments.keywords.get("maxsize", function if type(function) is int else None)
    if isinstance(function, (Function, Bound)):
        return wrapper("functools.cached", function, Dict(), size)
    if function is None or type(function) is int:
        return Bound(External("functools.cache"), Arguments((), {"maxsize": size}))
    return function


@native("functools.cached", raw=True)
def _cached(m: Machine, arguments: Arguments) -> Value:
    """A call with the same arguments as an earlier one gives the very same object."""
    function, results, size = arguments.positional[:3]
    given = arguments.without_first(3)
    is_known = all(is_constant(v) or type(v) in _OWN_KEYS for v in given.values())
    if given.open or not is_known or not isinstance(results, Dict):
        return m.call(function, given)
    key = given.positional, tuple(given.keywords.items())
    # A call around this one depends on what is kept, as it would on a variable.
    holder = Scope(m.frame.source)
    holder.born, holder.slots[""] = results.born, results
    m.variables_read.append((holder, ""))
    kept = results.slots.get(key, MISSING)
    if kept is not MISSING and type(size) is int and len(results.slots) > size:
        # It may have been dropped to make room.
        kept = mappings.maybe(mappings.if_there(m, kept), unknown_truth())
    if kept is MISSING or may_be_absent(kept):
        found = kept
        kept = branches.branch(
            m,
            mappings.presence(found),
            lambda: mappings.if_there(m, found),
            lambda: _computed(m, function, given, results, key),
        )
        m.heap.write(results, key, kept)
    return kept


def _computed(m: Machine, function: Value, given: Arguments, results: Dict, key: Value) -> Value:
    """The result for a new key, unless that turns out to equal one that is kept."""
    earlier = [pair for pair in results.slots.items() if pair[0] != key]
    start, result = m.heap.snapshot(), m.call(function, given)
    after, hits = m.facts, []
    m.budget.steps += len(earlier) // _MAX_HITS
    for other, kept in earlier:
        if other is not REST and (facts := after.assume(_are_equal(key, other))):
            hits.append(State(start, facts, mappings.if_there(m, kept)))
    if len(hits) > _MAX_HITS:
        hits = [State(start, after, m.unknown(Cause.UNDECIDED, "it may come from a cache"))]
    if hits:
        result, m.facts = joins.merge(m, [m.snapshot(result), *hits]), after
    return result


def _are_equal(left: Value, right: Value) -> Condition:
    """When two keys are equal. Those that are not known may be, without being the same."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all_of(map(_are_equal, left, right))
    first, second = (v.size if isinstance(v, Unknown) else v for v in (left, right))
    if is_size(first) and is_size(second):
        return equal(first, second)
    return left == right or (Unknown in (type(left), type(right)) and unknown_truth())


@native("functools.cached_property")
def _cached_property(m: Machine, function: Value) -> Value:
    return Descriptor(DescriptorKind.CACHED_PROPERTY, function)
