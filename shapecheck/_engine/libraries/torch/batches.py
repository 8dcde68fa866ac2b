"""The batches that a `DataLoader` gives."""

from __future__ import annotations

import ast

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import BOOL, FLOAT64, INT64, AnyDType, DType, one_of
from shapecheck._algebra.sizes import Size, ceil_divide, is_undeclared, tick, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.builtins import iteration, numbers
from shapecheck._engine.objects import attributes, comparisons, sequences, subscripts
from shapecheck._engine.source import changes, syntax
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact, new_record
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Dict,
    Function,
    Instance,
    List,
    Many,
    Origin,
    Record,
    Value,
    builtin_type,
)
from shapecheck._rules.libraries import TORCH

_NUMBERS: dict[type | None, DType] = {bool: BOOL, int: INT64, float: FLOAT64}
_COLLATIONS = "default_collate_fn_map"


@native("torch.data.batches")
def _batches(
    m: Machine, dataset: Value, count: Value, size: Value, drop_last: Value, collate: Value
) -> Value:
    """Full batches, then the short last one. `count` is how many samples there are."""
    count, size = iteration.as_size(m, count), iteration.as_size(m, size)
    if not m.facts.assume(at_least(size, 1)):
        return MISSING
    _forget_state(m, dataset, collate)
    dropped = m.decide(comparisons.truth(m, drop_last))
    full, rest = m.facts.resolve(count // size), m.facts.resolve(count % size)
    if not dropped and is_undeclared(m.facts.resolve(size)):
        # The last batch is no less known than the others, so one stands for them all.
        since = tick()
        batch = _batch(m, dataset, unknown_size(low=1), collate)
        return iteration.iterator((Many(batch, m.facts.resolve(ceil_divide(count, size)), since),))
    entries: list[Value] = []
    if full != 0:
        since = tick()
        entries.append(Many(_batch(m, dataset, size, collate), full, since))
    if isinstance(rest, int) and rest and dropped is False:
        entries.append(_batch(m, dataset, rest, collate, "the last batch of DataLoader"))
    elif rest != 0 and not dropped:
        since = tick()
        entries.append(
            Many(_batch(m, dataset, unknown_size(), collate), unknown_size(high=1), since)
        )
    return iteration.iterator(tuple(entries))


@native("torch.data.is_customised")
def _is_customised(m: Machine, worker_init_fn: Value) -> bool:
    """Whether workers may change their copy of the data set, or the table of collations is used."""
    function = worker_init_fn
    while isinstance(function, Bound):
        function = function.function
    if isinstance(function, Function) and "get_worker_info" in syntax.names_in(function.node):
        nodes = syntax.walk(function.node)
        if any(type(node) is ast.Attribute and node.attr == "dataset" for node in nodes):
            return True
    sources = {frame.source for frame in m.frames if not frame.source.is_stub}
    return any(
        _COLLATIONS in (getattr(node, "attr", None), getattr(node, "name", None))
        for source in sources
        for node in syntax.walk_near(_COLLATIONS, source.tree, source.file.text)
    )


def _forget_state(m: Machine, dataset: Value, collate: Value) -> None:
    """One batch stands for many, so it must not rest on what making the others changes."""
    while isinstance(dataset, Instance) and dataset.cls.is_stub and "dataset" in dataset.slots:
        dataset = dataset.slots["dataset"]
    for code, name in ((dataset, "__getitem__"), (collate, "__call__")):
        found = attributes.special_method(m, code, name) if isinstance(code, Instance) else code
        function = found.function if isinstance(found, Bound) else found
        if not isinstance(function, Function) or function.source.is_stub:
            continue
        node = function.node
        if changes.attributes_set(node) or any(changes.variables_changed(node)):
            cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it changes from batch to batch")
            forgetting.forget(m, (found,), cause, objects=False)


def _batch(
    m: Machine, dataset: Value, size: Size, collate: Value, label: str = "DataLoader"
) -> Value:
    since = tick()
    if isinstance(dataset, List) and collate is None:
        # Unlike tuples, lists that exist already are not merged into one sample.
        dataset = tuple([row.items if isinstance(row, List) else row for row in dataset.items])
    sample = subscripts.get(m, dataset, numbers.below(m, iteration.length(m, dataset)))
    if collate is None:
        return _collated(m, sample, size, label)
    return m.call(collate, Arguments((List((Many(sample, size, since),)),)))


def _collated(m: Machine, sample: Value, size: Size, label: str) -> Value:
    sample = m.settle(sample)
    if isinstance(sample, Dict):
        return Dict({key: _collated(m, value, size, label) for key, value in sample.slots.items()})
    if isinstance(sample, (tuple, List)) and is_exact(items := sequences.items_of(m, sample)):
        parts = tuple([_collated(m, item, size, label) for item in items])
        return new_record(sample.cls, parts) if isinstance(sample, Record) else List(parts)
    if isinstance(sample, TensorValue):
        now = m.current(sample)
        batch = TensorValue((size, *now.dims), now.dtype, TORCH)
        batch.source = Origin(label, m.site, (now,))
        return batch
    dtype: AnyDType | None = _NUMBERS.get(builtin_type(sample))
    if isinstance(sample, Unknown) and sample.may_be_int:
        # Only a batch that starts with a float is made double.
        dtype = one_of({INT64, FLOAT64, *m.default_float(TORCH).members})
    if dtype is None:
        return m.unknown(Cause.UNDECIDED, "it is a batch of samples that are not known")
    batch = TensorValue((size,), dtype, TORCH)
    batch.source = Origin(label, m.site)
    return batch
