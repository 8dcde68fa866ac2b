"""Runs a function that has a contract: once as a whole, then on cases that the whole may hide.

The cases are one way at a fork, a size of 1, one dtype of a family, and one rank of a named run.
Each is something that the annotations admit, so a failure in any of them is a mistake.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from shapecheck._algebra.conditions import Condition, all_of, among, equal
from shapecheck._algebra.dtypes import OTHER, DType, DTypeVar
from shapecheck._algebra.printing import format_size
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Kind, Symbol, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.specs import RunSpec, tensor_specs
from shapecheck._engine.contracts import reading
from shapecheck._engine.evaluation import calls
from shapecheck._engine.state import origins
from shapecheck._engine.state.budget import OutOfSteps
from shapecheck._engine.state.cases import Cases, Route, Turn
from shapecheck._engine.state.frames import Frame, PathEnds
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.values import Function, Value, parts_of
from shapecheck._findings import Note, Place

_MAX_RERUNS = 48
# No rerun starts once the function has spent this share of its steps.
_BUDGET_SHARE = 150
# Code that is written for a batch may take it to have an axis.
_RANKS = (1, 2)
_NAMED = (Kind.DECLARED, Kind.DESCRIBED)


class _Case(NamedTuple):
    # What completes "this is when ...", apart from the route.
    words: str = ""
    condition: Condition = True
    route: Route = ()
    # Whether an operator that fails counts too, and not only an annotation.
    is_strict: bool = False


def run(m: Machine, function: Function, since: int) -> None:
    """As `calls.run_body`, for an own check whose parameters were made after `since`."""
    if not function.has_contract or m.reporter.quiet:
        calls.run_body(m, function)
        return
    entry, reported = m.snapshot(), m.reporter.reported
    dtypes = list(_dtypes(m))
    first = m.cases = Cases((since, entry.version.sealed))
    try:
        calls.run_body(m, function)
    finally:
        m.cases = None
    if m.reporter.reported > reported:
        return
    pending = [*_sizes_of_one(m, _Case(), first), *_ranks(m, function)]
    if first.is_in_doubt:
        pending += [*dtypes, *[_Case(route=(turn,)) for turn in _distinct(first.turns, set())]]
    end, seen = m.snapshot(), {turn.site.node for turn in first.turns}
    for _ in range(_MAX_RERUNS):
        if not pending or m.budget.steps > m.budget.limit // _BUDGET_SHARE:
            break
        case = pending.pop(0)
        cases = Cases(first.born, case.route)
        if _fails(m, function, entry, case, cases):
            break
        if case.is_strict:
            # The axes of a run have only now been seen.
            pending += _sizes_of_one(m, case, cases)
        if case.route and cases.is_in_doubt:
            inner = _distinct(cases.turns, seen)
            pending += [_Case(route=(*case.route, turn)) for turn in inner]
            seen.update(turn.site.node for turn in inner)
    m.restore(end)


def _fails(m: Machine, function: Function, entry: State, case: _Case, cases: Cases) -> bool:
    """Run one case, of which only a failure is kept."""
    facts = entry.facts.assume(case.condition)
    if facts is None:
        return False
    own, reporter, checkpoint = m.frame, m.reporter, Checkpoint(m)
    frame = Frame(own.scope, function)
    frame.node, frame.receiver, frame.matcher = function.node, own.receiver, own.matcher
    known, outer = len(reporter.entries), (m.frames, m.frame, m.observer, m.memos)
    cut = m.budget.first_cut
    m.restore(State(entry.version, facts))
    m.frames, m.frame, m.observer, m.memos, m.cases = [frame], frame, None, {}, cases
    try:
        # In this case a branch that is still undecided may be impossible.
        with suppress(PathEnds, OutOfSteps, RecursionError), m.careful():
            calls.run_body(m, function)
    finally:
        (m.frames, m.frame, m.observer, m.memos), m.cases = outer, None
        m.budget.first_cut = cut
    errors = reporter.errors_since(known)
    checkpoint.roll_back()
    if not errors or not (case.is_strict or errors[0] in cases.breaches):
        return False
    places = tuple([origins.place(turn.site, m.frame.source) for turn in case.route])
    words = case.words or " and ".join(map(_spelled, case.route, places))
    finding = errors[0].finding
    notes = (Note(f"this is when {words}", places), *finding.explanation)
    reporter.entries.append(errors[0]._replace(finding=finding._replace(explanation=notes)))
    return True


def _distinct(turns: list[Turn], seen: set[ast.AST]) -> list[Turn]:
    return list({(t.site.node, t.way): t for t in turns if t.site.node not in seen}.values())


def _spelled(turn: Turn, place: Place) -> str:
    if isinstance(turn.way, bool):
        return f"the test at {place} is {str(turn.way).lower()}"
    return f"the loop at {place} makes {turn.way} pass{'es' * (turn.way > 1)}"


def _sizes_of_one(m: Machine, within: _Case, noted: Cases) -> Iterator[_Case]:
    """A case for each named size that the `noted` run assumed not to be 1, as in a broadcast."""
    for size in dict.fromkeys(noted.not_one):
        if all(s.kind in _NAMED for s in size.symbols) and not m.facts.may_limit(size.symbols):
            words = " and ".join(filter(None, [within.words, f"{format_size(size)} is 1"]))
            yield _Case(words, all_of([within.condition, equal(size, 1)]))


def _ranks(m: Machine, function: Function) -> Iterator[_Case]:
    """Spell out all the named runs, with a name for each axis."""
    bound = m.frame.matcher.runs if m.frame.matcher else {}
    runs = [run for dims in bound.values() for run in dims if isinstance(run, Run)]
    if not runs or any(m.facts.may_limit(symbols_of(run.length)) for run in runs):
        return
    specs = [t for spec in reading.signature_of(m, function).values() for t in tensor_specs(spec)]
    kinds = {dim.name: dim.kind for t in specs for dim in t.dims if isinstance(dim, RunSpec)}
    for rank in _RANKS:
        claims = [equal(run.length, rank) for run in runs]
        for run in runs:
            kind = kinds.get(run.name, Kind.DESCRIBED)
            axes = [Symbol(f"{run.name}[{index}]", kind, low=1).size for index in range(rank)]
            claims += [equal(run.at(index), axis) for index, axis in enumerate(axes)]
        words = " and ".join([f"*{run.name} has {rank} ax{'ie'[rank > 1]}s" for run in runs])
        is_strict = all(kinds.get(run.name) is Kind.DECLARED for run in runs)
        yield _Case(words, all_of(claims), is_strict=is_strict)


def _dtypes(m: Machine) -> Iterator[_Case]:
    """The narrowest and the widest dtype of each kind that a parameter admits."""
    seen = set()
    for name, value in m.frame.scope.slots.items():
        for tensor in _tensors_in(value):
            dtype = tensor.dtype
            if isinstance(dtype, DTypeVar) and OTHER not in dtype.members and dtype not in seen:
                seen.add(dtype)
                for member in _extremes(dtype):
                    yield _Case(f'"{name}" is {member.name}', among(dtype, member.members))


def _extremes(family: DTypeVar) -> list[DType]:
    # bfloat16 sorts after float16, which every library has.
    members = sorted(family.members, key=lambda dtype: (dtype.kind, dtype.bits, len(dtype.name)))
    kinds = [list(group) for _, group in groupby(members, lambda dtype: dtype.kind)]
    return list(dict.fromkeys([dtype for group in kinds for dtype in (group[-1], group[0])]))


def _tensors_in(value: Value) -> Iterator[TensorValue]:
    if isinstance(value, TensorValue):
        yield value
    for part in parts_of(value) or ():
        yield from _tensors_in(part)
