"""`expect`: checks one tensor in the middle of a function."""

from __future__ import annotations

import re
import sys
from functools import lru_cache
from types import FrameType
from typing import Any

from shapecheck._annotations.specs import AnnotationError
from shapecheck._notation import Shape, Size, without_guesses
from shapecheck._rules.op import ShapeError
from shapecheck._runtime.bindings import NOTHING_BOUND, REMEMBERED, Clause, bind
from shapecheck._runtime.calls import broken
from shapecheck._runtime.contracts import malformed
from shapecheck._runtime.decorating import call_running_in
from shapecheck._runtime.observing import evaluate, observe
from shapecheck._runtime.reading import MISSING, Scope
from shapecheck._runtime.switch import DISABLED, is_tracing

_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")


def expect(tensor: Any, /, *dims: object, dtype: object = Any) -> Any:
    """Check that `tensor` is as `Shape(*dims, dtype=dtype)` says, and return it."""
    if DISABLED or is_tracing():
        return tensor
    frame = owner = sys._getframe(1)
    while owner.f_code.co_name in _COMPREHENSIONS and owner.f_back:
        owner = owner.f_back
    clause = _clause_at(frame, without_guesses(dims), dtype)
    seen = (observe(clause.subjects[0][1], tensor),)
    values = evaluate(clause.expressions, lambda name: _find(frame, name))
    call = call_running_in(owner)
    if call:
        call.rewind(owner.f_lasti)
    try:
        known = bind(call.known if call else NOTHING_BOUND, clause, seen, values)
    except ShapeError as error:
        raise broken("This check", error) from None
    if call:
        call.known = known
    return tensor


def _find(frame: FrameType, name: str) -> Any:
    code = frame.f_code
    # Before Python 3.13, `f_locals` is a copy that keeps every local tensor alive until the return.
    if name in code.co_varnames or name in code.co_cellvars or name in code.co_freevars:
        return frame.f_locals.get(name, MISSING)
    return frame.f_globals.get(name, MISSING)


def _clause_at(frame: FrameType, dims: tuple[object, ...], dtype: object) -> Clause:
    # A name in a string means the caller's variable, if that is a size.
    variables = [
        (name, value)
        for dim in dims
        if type(dim) is str
        for name in _names_in(dim)
        if isinstance(value := _find(frame, name), (int, Size))
    ]
    try:
        try:
            return _clause(tuple(variables), dtype, *dims)
        except TypeError:
            # Symbolic sizes cannot be hashed.
            return _clause.__wrapped__(tuple(variables), dtype, *dims)
    except AnnotationError as error:
        raise malformed("expect", error) from None


@lru_cache(maxsize=REMEMBERED)
def _names_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*", re.sub(r"\{.*?\}", "", text))


@lru_cache(maxsize=REMEMBERED, typed=True)
def _clause(variables: tuple[tuple[str, Any], ...], dtype: object, *dims: object) -> Clause:
    for dim in dims:
        if isinstance(dim, (tuple, list)):
            raise AnnotationError("Sizes are separate arguments, as in expect(x, *y.shape)")
    scope = Scope({}, dict(variables))
    spec = scope.read(Shape(*dims, dtype=dtype))
    return Clause("shape-mismatch", [("its argument", spec)], scope.nonzero)
