"""Brings mypy's answers to `reveal_type` and `assert_type` into line with the shape pass."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from mypy import errorcodes
from mypy.errors import ErrorInfo
from mypy.nodes import AssertTypeExpr, CallExpr, Expression, IndexExpr, RevealExpr

from shapecheck._findings import Reveal

from ._internals import ModuleCheck, expressions_in
from ._written import items_of, last_name

Place = tuple[int, int]

_TENSOR = re.compile(r"\b(?:Tensor|Parameter|ndarray|NDArray|Array|array)\b")
_ASSERT_FAILURE = re.compile(r'Expression is of type "(.*)", not "(.*)"')


def edit_answers(module: ModuleCheck, reveals: Sequence[Reveal]) -> None:
    """Show shapes in mypy's `reveal_type` notes, and leave a shaped `assert_type` to the pass."""
    calls = [node for node in expressions_in(module.tree) if isinstance(node, CallExpr)]
    revealed = _revealed_shapes(calls, reveals)
    shaped_asserts = _shaped_asserts(calls)

    def edit(info: ErrorInfo) -> str | None:
        place, message = (info.line, info.column), info.message
        if place in revealed:
            if message.startswith("Revealed type is "):
                return f'Revealed type is "{revealed[place]}"'
            if message.startswith("'reveal_type' always outputs"):
                return None
        is_shaped_assert = info.code == errorcodes.ASSERT_TYPE and place in shaped_asserts
        return None if is_shaped_assert and _differs_in_tensors(message) else message

    if revealed or shaped_asserts:
        module.edit_messages(edit)


def _revealed_shapes(calls: Iterable[CallExpr], reveals: Iterable[Reveal]) -> dict[Place, str]:
    """The pass's answers that show a tensor, by the place that mypy gives to the argument."""
    mypys: dict[int, list[Place]] = {}
    for call in calls:
        if isinstance(call.analyzed, RevealExpr) and (argument := call.analyzed.expr):
            mypys.setdefault(argument.line, []).append((argument.line, argument.column))
    ours: dict[int, list[Reveal]] = {}
    for reveal in sorted(reveals):
        ours.setdefault(reveal.span.line, []).append(reveal)
    shapes = {}
    for line, answers in ours.items():
        # mypy's parsers disagree on columns after a non-ASCII character, so prefer the order.
        places = sorted(set(mypys.get(line, ())))
        if len(places) != len(answers):
            places = [(line, answer.span.column) for answer in answers]
        for place, answer in zip(places, answers, strict=True):
            if answer.has_tensor:
                shapes[place] = answer.text
    return shapes


def _shaped_asserts(calls: Iterable[CallExpr]) -> set[Place]:
    """The places of the `assert_type` calls that ask for more than a library's bare class."""
    return {
        (call.line, call.column)
        for call in calls
        if isinstance(call.analyzed, AssertTypeExpr) and not _has_bare_class(call.args[1])
    }


def _has_bare_class(written: Expression) -> bool:
    if isinstance(written, IndexExpr):
        is_annotated = last_name(written.base) == "Annotated"
        return not is_annotated and any(map(_has_bare_class, items_of(written.index)))
    return last_name(written) in ("Tensor", "ndarray", "Array", "array")


def _differs_in_tensors(message: str) -> bool:
    """mypy often knows a tensor only as Any, or as an array of some other dtype or rank."""
    failure = _ASSERT_FAILURE.fullmatch(message)
    if not failure or not _TENSOR.search(failure[2]):
        return False
    return failure[1] == "Any" or _without_tensors(failure[1]) == _without_tensors(failure[2])


def _without_tensors(text: str) -> str:
    """A type's text with Any in place of each tensor or array, and of its arguments."""
    while tensor := _TENSOR.search(text):
        end, depth = tensor.end(), 0
        while end < len(text) and (depth or text[end] == "["):
            depth += (text[end] == "[") - (text[end] == "]")
            end += 1
        text = re.sub(r"[\w.]*$", "", text[: tensor.start()]) + "Any" + text[end:]
    return text
