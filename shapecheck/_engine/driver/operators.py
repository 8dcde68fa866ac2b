"""Sums up a check's record of operator calls, as one outcome for each place in the source."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import cache

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.report import OUTCOMES, Loss, Operator
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import blamed_span
from shapecheck._engine.state import losses
from shapecheck._engine.state.record import OperatorCall, Outcome
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import List, Many, Site, Value

_FAILED, _PROVED, _ASSUMED, _UNKNOWN = range(len(OUTCOMES))
_MAX_LOSSES = 8


def summed_up(
    calls: Sequence[OperatorCall], is_own: Callable[[Source], bool]
) -> tuple[dict[str, list[Operator]], tuple[Loss, ...]]:
    """The operators in each of the project's files, and the losses that they refer to."""
    is_own = cache(is_own)
    best: dict[tuple[Source, ast.AST, str], int] = {}
    blind: dict[tuple[Source, ast.AST, str], list[Value]] = {}
    for call in calls:
        key = call.site.source, call.site.node, call.label
        if best.get(key) == _PROVED and call.outcome is not Outcome.FAILED:
            continue
        if hasattr(call.site.node, "lineno") and is_own(key[0]) and (judged := _judged(call)):
            best[key] = min(judged[0], best.get(key, _UNKNOWN))
            blind.setdefault(key, []).append(judged[1])
    found: dict[str, list[Operator]] = {}
    numbers: dict[Loss, int] = {}
    traced: losses.Causes = {}
    for key, rank in best.items():
        source, node, label = key
        causes = [losses.cause_of(value, traced) for value in blind[key] if rank == _UNKNOWN]
        own = dict.fromkeys(_loss(cause, Site(source, node)) for cause in causes if cause)
        indices = [numbers.setdefault(loss, len(numbers)) for loss in list(own)[:_MAX_LOSSES]]
        operator = Operator(blamed_span(node), label, OUTCOMES[rank], tuple(indices))
        found.setdefault(source.path, []).append(operator)
    return found, tuple(numbers)


def _judged(call: OperatorCall) -> tuple[int, Value] | None:
    """How a call went, and the part of its result that is lost. None if it makes no array."""
    if call.outcome is Outcome.FAILED:
        return _FAILED, None
    if type(call.result) is Unknown:
        return (_UNKNOWN, call.result) if call.result.is_array else None
    held = call.result.items if type(call.result) is List else call.result
    parts = held if isinstance(held, tuple) else (held,)
    items = [part.item if type(part) is Many else part for part in parts]
    arrays = [item for item in items if type(item) is TensorValue]
    if lost := next(filter(losses.is_lost, arrays), None):
        return _UNKNOWN, lost
    if not arrays:
        return None
    return _ASSUMED if call.outcome is Outcome.ASSUMED else _PROVED, None


def _loss(cause: Unknown, otherwise: Site) -> Loss:
    site = cause.site if cause.site and hasattr(cause.site.node, "lineno") else otherwise
    return Loss(site.source.path, blamed_span(site.node).line, cause.cause.name, cause.detail)
