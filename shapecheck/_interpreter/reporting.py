"""Turns a failure somewhere down the call stack into a finding in the checked code."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from shapecheck._algebra.conditions import symbols_in
from shapecheck._algebra.printing import format_condition
from shapecheck._algebra.sizes import Kind, Symbol
from shapecheck._algebra.tensors import TensorValue
from shapecheck._findings import CODES, Finding, Span
from shapecheck._interpreter import origins
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.values import Instance, LibraryTuple, Site, Unknown, Value
from shapecheck._rules.op import Op, ShapeError

_MAX_TRACE = 8
_REDUCED = re.compile(rb"\)*\.(sum|mean|prod|a?max|a?min|any|all|norm)\(")


class Entry(NamedTuple):
    """A finding, and the places inside calls that led to it, outermost first."""

    finding: Finding
    trace: tuple[Site, ...]

    @property
    def is_error(self) -> bool:
        return CODES[self.finding.code].on_by_default


class Log:
    """All that the check of one module has found."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        # The span of each `reveal_type` argument, with its text each time that it is reached.
        self.reveals: list[tuple[Span, str]] = []
        # How many findings were held back only because their path was not certain.
        self.withheld = 0


def span_of(node: Any) -> Span:
    return Span(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)


def blamed_span(node: Any) -> Span:
    """As in a traceback, a method on a later line of a chain is blamed from its name on."""
    span, link = span_of(node), getattr(node, "func", node)
    if isinstance(link, ast.Attribute) and (line := link.end_lineno or 0) > span.line:
        return span._replace(line=line, column=(link.end_col_offset or 0) - len(link.attr.encode()))
    return span


def is_reportable(m: Machine) -> bool:
    if m.log is None or m.quiet:
        return False
    if (
        all(f.is_certain for f in m.frames)
        if m.cautious
        else all(f.is_likely for f in m.frames[1:])
    ):
        return True
    m.log.withheld += 1
    return False


def report(m: Machine, code: str, message: str, notes: Sequence[str] = ()) -> None:
    """Report a mistake that makes the rest of the call meaningless."""
    m.failures += 1
    m.reported += remark(m, code, message, notes)


def remark(m: Machine, code: str, message: str, notes: Sequence[str] = ()) -> bool:
    """Record a finding at what the checked function is evaluating, if the path counts."""
    if m.log is None or not is_reportable(m):
        return False
    inner = [frame for frame in m.frames[1:] if not frame.source.is_stub and frame.node]
    here = m.frames[0].source
    trace = [
        f"in {frame.function.title if frame.function else 'a class body'} "
        f"({origins.place(Site(frame.source, frame.node), here)})"
        for frame in inner
    ]
    if len(trace) > _MAX_TRACE:
        trace[3:-4] = [f"... through {len(trace) - 7} more calls"]
    finding = Finding(blamed_span(m.frames[0].node), code, message, (*trace, *notes))
    m.log.entries.append(Entry(finding, tuple([Site(f.source, f.node) for f in inner])))
    return True


def report_error(
    m: Machine,
    label: str,
    error: ShapeError,
    tensors: Sequence[TensorValue],
    layer: Instance | None = None,
) -> Unknown:
    """Report a failed requirement with the origins of its sizes, and give the call's result."""
    notes: list[str] = []
    if m.log and not m.quiet and error.code == "shape-dtype":
        notes = origins.explain_dtypes(m, tensors)
    elif m.log and not m.quiet:
        # A kernel's size is not one of the layer's counts, though it may equal one.
        notes = origins.explain(m, error.sizes, tensors, None if "kernel" in error.text else layer)
        notes = notes or origins.explain_shapes(m, tensors)
    report(m, error.code, f"{label} {error.text}", notes)
    return m.unknown("of an earlier error")


def report_tuple(m: Machine, value: Value, use: str) -> bool:
    """Report it if `value`, used as a tensor, is the several results of one operator."""
    is_results = isinstance(value, LibraryTuple) and bool(value) and type(value[0]) is TensorValue
    if not is_results or not getattr(getattr(value, "cls", None), "is_stub", True):
        return False
    notes = origins.explain_shapes(m, value[:1]) if m.log and not m.quiet else []
    report(m, "shape-mismatch", f"{use} needs a tensor, got a tuple of {len(value)} results", notes)
    return True


def accept(m: Machine, op: Op, label: str) -> None:
    """Take on what a successful call assumed, and report what it asked to."""
    m.facts = op.facts
    if m.log is None or m.quiet:
        return
    if op.warning:
        remark(m, op.warning[0], f"{label} {op.warning[1]}")
    if op.data_dependent and all(frame.source.is_stub for frame in m.frames[1:]):
        message = f"{label} has a size that depends on values, which forces a device sync"
        remark(m, "shape-data-dependent", message, [_fixed_size_advice(m)])
    for condition in op.assumed:
        kinds = {symbol.kind for symbol in symbols_in(condition)}
        if kinds and Kind.UNDECLARED not in kinds:
            proof = format_condition(condition, lambda symbol: _spelled(m, symbol))
            message = f"{label} needs {format_condition(condition)}, which is assumed"
            remark(m, "shape-unproven", message, [f"to prove it, add: assert {proof}"])
            break


def report_unchecked(m: Machine, words: str, value: Value) -> None:
    """Say that an annotation could not be checked against `value`, and why."""
    cause = origins.cause_of(value)
    where = f" at {origins.place(cause.site, m.frames[0].source)}" if cause and cause.site else ""
    notes = [f"the shape was lost{where}, because {cause.reason}"] if cause else []
    message = f"The shape of {words.replace('its ', 'the ')} is not known, so it was not checked"
    remark(m, "shape-unknown", message, notes)


def _spelled(m: Machine, symbol: Symbol) -> str:
    """A declared size as code that the checked function could run."""
    for name, value in m.frames[0].scope.slots.items():
        if isinstance(value, TensorValue) and symbol.size in value.dims:
            axis = value.dims.index(symbol.size)
            return f"{name}.shape[{axis - len(value.dims) if value.has_run and axis else axis}]"
    return symbol.name


def _fixed_size_advice(m: Machine) -> str:
    frame = m.frames[0]
    line = frame.source.text.split("\n")[frame.node.end_lineno - 1].encode()
    if _REDUCED.match(line, frame.node.end_col_offset):
        return "the result is reduced, so torch.where(mask, values, neutral) can keep a fixed shape"
    return "torch.nonzero_static(mask, size=...) gives indices of a fixed size"
