"""Turns a failure somewhere down the call stack into a finding in the checked code.

`is_reportable` alone decides whether a failure counts. A callee is blamed only on a path that the
call must take, or that chance decides, since the caller's arguments may rule out any other. So is
a top level in the default run, since a user who takes another path may pass other options.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shapecheck._algebra.conditions import symbols_in
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.independence import Conflict
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.printing import any_name, format_condition, format_size, format_tensor
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import FREE, Kind, Size, Symbol, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import idioms, mangling, syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import blamed_span
from shapecheck._engine.state import catching, losses, origins, raising
from shapecheck._engine.state.catching import USUAL, Exceptions
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.record import Entry
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Instance,
    LibraryTuple,
    List,
    Record,
    Site,
    Value,
    is_layer,
)
from shapecheck._findings import Finding, Note
from shapecheck._rules.op import Op, ShapeError

MAX_TRACE = 8


def is_reportable(m: Machine, raises: Exceptions = USUAL) -> bool:
    reporter = m.reporter
    if m.is_importing or (reporter.quiet and catching.is_hidden(m, raises)):
        return False
    if reporter.cautious:
        counts = all(frame.is_certain for frame in m.frames)
    else:
        counts = all(frame.is_likely for frame in m.frames[1:])
    if counts and m.default_run and m.default_run.is_particular:
        counts = m.frames[0].is_likely and not m.facts.rests_on_unread_test()
        m.default_run.has_left_failures |= not counts
    else:
        counts = counts and not m.facts.rests_on_unread_test()
    reporter.withheld += not counts
    return counts


def may_be_reportable(m: Machine) -> bool:
    """Whether a failure here could count, even under `careful`. It counts nothing as withheld."""
    reporter = m.reporter
    before, reporter.cautious = (reporter.cautious, reporter.withheld), 0
    counts = is_reportable(m)
    reporter.cautious, reporter.withheld = before
    return counts


def report(
    m: Machine,
    code: str,
    message: str,
    notes: Sequence[Note | str] = (),
    raises: Exceptions = USUAL,
) -> None:
    """Report a mistake that makes the rest of the call meaningless."""
    m.reporter.failures += 1
    raising.may_raise(m)
    m.reporter.reported += remark(m, code, message, notes, raises)


def remark(
    m: Machine,
    code: str,
    message: str,
    notes: Sequence[Note | str] = (),
    raises: Exceptions = USUAL,
) -> bool:
    """Record a finding at what the checked function is evaluating, if the path counts."""
    if not is_reportable(m, raises):
        return False
    inner = [frame for frame in m.frames[1:] if not frame.source.is_stub and frame.node]
    here = m.frames[0].source
    trace = [_in_callee(frame, here) for frame in inner]
    if len(trace) > MAX_TRACE:
        trace[3:-4] = [Note(f"... through {len(trace) - 7} more calls")]
    lines = [*trace, *[Note(note) if isinstance(note, str) else note for note in notes]]
    for source in dict.fromkeys([here, *[frame.source for frame in inner]]):
        message = mangling.as_written(message, source.tree)
        lines = [line._replace(text=mangling.as_written(line.text, source.tree)) for line in lines]
    finding = Finding(blamed_span(m.frames[0].node), code, message, tuple(lines))
    if m.default_run:
        m.default_run.steps_to.setdefault(finding.span, m.budget.total)
    # A scrambling reshape in this file is wrong for every caller, so it is shown where it is.
    is_own = code == "shape-scramble" and all(frame.source.path == here.path for frame in inner)
    is_inner = bool(inner) and (is_own or _only_starts(m, m.frames[1]))
    sites = tuple([Site(frame.source, frame.node) for frame in inner])
    m.reporter.entries.append(Entry(finding, sites, is_inner))
    return True


def _in_callee(frame: Frame, here: Source) -> Note:
    title = frame.function.title if frame.function else _body_of(frame)
    place = origins.place(Site(frame.source, frame.node), here)
    return Note.at(f"in {title}", place)._replace(is_callee=True)


def _only_starts(m: Machine, callee: Frame) -> bool:
    """Whether a script's top level only sets `callee` going, as in `main(args)`."""
    function, given = callee.function, callee.arguments.values() if callee.arguments else ()
    if callee.source.is_stub and any(map(is_layer, given)):
        # A framework that is handed a model calls it.
        return False
    if m.frames[0].function or not (m.frames[0].source.is_script and function):
        return False
    listed = [item for value in given if type(value) is List for item in value.items]
    has_sizes = any(type(value) in (TensorValue, int, tuple) for value in (*given, *listed))
    return not (has_sizes or function.name == "__init__" or is_layer(callee.receiver))


def report_error(
    m: Machine,
    label: str,
    error: ShapeError,
    tensors: Sequence[TensorValue],
    layer: Instance | None = None,
    raises: Exceptions = USUAL,
    more_notes: Sequence[Note] = (),
) -> Unknown:
    """Report a failed requirement with the origins of its sizes, and give the call's result."""
    notes: list[Note | str] = []
    conflict = m.independence.refused if m.independence else None
    is_shown = not catching.is_hidden(m, raises)
    if is_shown and error.code == "shape-dtype":
        notes += origins.explain_dtypes(m, tensors)
    elif is_shown:
        # A kernel's size is not one of the layer's counts, though it may equal one.
        traced = origins.explain(m, error.sizes, tensors, layer if error.may_be_counts else None)
        notes += traced or origins.explain_shapes(m, tensors)
        notes += _in_terms_of_one(m, error.sizes)
        notes += [_advice_on(m, conflict)] if conflict else []
    notes += [error.advice] if error.advice else []
    report(m, error.code, f"{label} {error.text}", [*notes, *more_notes], raises)
    return m.after_error()


def report_tuple(m: Machine, value: Value, use: str) -> bool:
    """Report it if `value`, used as a tensor, is the several results of one operator."""
    if not (isinstance(value, LibraryTuple) and value and isinstance(value[0], TensorValue)):
        return False
    if isinstance(value, Record) and not value.cls.is_stub:
        return False
    notes = origins.explain_shapes(m, [value[0]]) if not m.reporter.quiet else []
    count = len(value) if is_exact(value) else "several"
    report(m, "shape-mismatch", f"{use} needs a tensor, got a tuple of {count} results", notes)
    return True


def accept(m: Machine, op: Op, label: str) -> None:
    """Take on what a successful call assumed, and report what it asked to."""
    m.facts = op.facts
    if op.not_one and m.cases:
        m.cases.not_one += op.not_one
    if op.warning:
        remark(m, op.warning[0], f"{label} {op.warning[1]}", raises=())
    if m.is_importing or m.reporter.quiet:
        return
    if op.data_dependent and all(frame.source.is_stub for frame in m.frames[1:]):
        message = f"{label} has a size that depends on values, which forces a device sync"
        remark(m, "shape-data-dependent", message, [fixed_size_advice(m, op.library)])
    for condition in op.assumed:
        kinds = {symbol.kind for symbol in symbols_in(condition)}
        if kinds and not kinds & FREE:
            proof = format_condition(condition, lambda symbol: _spelled(m, symbol))
            message = f"{label} needs {format_condition(condition)}, which is assumed"
            remark(m, "shape-unproven", message, [f"to prove it, add: assert {proof}"])
            break


def report_unchecked(m: Machine, words: str, value: Value) -> None:
    """Say that an annotation could not be checked against `value`, and why."""
    cause = losses.cause_of(value)
    where = f" at {origins.place(cause.site, m.frames[0].source)}" if cause and cause.site else ""
    notes = [f"the shape was lost{where}, because {cause.detail}"] if cause else []
    subject = f"The shape of {words.replace('its ', 'the ')}"
    message = f"{subject} is not known, so it was not checked"
    if isinstance(value, TensorValue) and [type(dim) for dim in value.dims] != [Run]:
        shown = format_tensor(value, Facts())
        message = f"{subject} is only known to be {shown}, so it was not fully checked"
    remark(m, "shape-unknown", message, notes)


def _in_terms_of_one(m: Machine, sizes: Sequence[Size]) -> list[str]:
    """Why two sizes clash, if neither has a name or a value to show."""
    sizes = [m.facts.resolve(size) for size in sizes]
    if [format_size(size, any_name) for size in sizes] != ["Any", "Any"]:
        return []
    if len(symbols_of(sizes[0]) | symbols_of(sizes[1])) > 1:
        return []
    left, right = (format_size(size, lambda _: "n") for size in sizes)
    return [f"the two sizes are {left} and {right}, for one n that is not known"]


def _advice_on(m: Machine, conflict: Conflict) -> str:
    """Why two sizes are not taken to be equal, and the assert that would say that they are."""
    sides = conflict.left, conflict.right
    left, right = (format_size(side, any_name) for side in sides)
    why = f"nothing says that {left} is {right}"
    if conflict.tensor is not None:
        why = f"{left} and {right} are two axes of one tensor, so they may differ"
    if any(symbol.kind is not Kind.CONFIGURED for side in sides for symbol in symbols_of(side)):
        left, right = (format_size(side, lambda symbol: _spelled(m, symbol)) for side in sides)
    return f"{why}; if they are always equal, add: assert {left} == {right}"


def _spelled(m: Machine, symbol: Symbol) -> str:
    """A named size as code that the checked function could run."""
    frame = m.frames[0]
    if symbol.kind is Kind.CONFIGURED and isinstance(frame.receiver, Instance):
        for key, value in frame.receiver.slots.items():
            if (value.size if isinstance(value, Unknown) else value) == symbol.size:
                return f"self.{key}"
    for name, value in frame.scope.slots.items():
        if isinstance(value, TensorValue) and symbol.size in value.dims:
            axis = value.dims.index(symbol.size)
            return f"{name}.shape[{axis - len(value.dims) if value.has_run and axis else axis}]"
    return symbol.name


def fixed_size_advice(m: Machine, library: ArrayLibrary) -> str:
    frame = m.frames[0]
    around = frame.function.node if frame.function else frame.source.tree
    before_reduction, elsewhere = library.fixed_size_advice
    return before_reduction if _is_reduced(frame.node, around) else elsewhere


def _is_reduced(node: ast.AST, around: ast.AST) -> bool:
    """Whether the value of `node`, somewhere in `around`, goes straight into a reduction."""
    return any(
        type(outer) is ast.Attribute and outer.value is node and outer.attr in idioms.REDUCTIONS
        for outer in syntax.walk(around)
    )


def _body_of(frame: Frame) -> str:
    return "a class body" if frame.scope.parent else f"module {frame.source.name}"
