"""Hover: an expression's shape and where each size came from, or why it is not known.

Origins can only be traced while a check runs, and cost too much to trace everywhere. So the first
hover in a function runs the checks again with an `Inspector` on its lines, and the next are free.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from shapecheck._algebra.printing import format_dims
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.tensors import TensorValue
from shapecheck._cli.server.hints import basis_of
from shapecheck._cli.server.watching import Interruptible, Signal
from shapecheck._engine.source import syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import span_of
from shapecheck._engine.state import losses, origins
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Sizes, Value, is_size
from shapecheck._findings import Note, Span
from shapecheck._tools.short_shapes import RUN, UNKNOWN, VARIES, Array, text_of
from shapecheck._tools.sightings import Basis, Occasion, Seen, Visit

_MAX_OTHERS = 4
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$#!]")


class Account(NamedTuple):
    """What one run can say of one value."""

    # For each axis of a tensor: whether it is known, and where it came from.
    axes: Sequence[tuple[bool, str]] = ()
    # Why the shape, or a part of it, is not known.
    loss: str = ""
    # The text of an int or of a tensor's `shape`.
    sizes: str = ""


class Answer(NamedTuple):
    """`title` is code, and the rest are sentences."""

    title: str
    basis: str = ""
    points: Sequence[str] = ()

    def as_text(self) -> str:
        points = [f"- {point}" for point in self.points]
        return "\n".join(filter(None, [self.title, self.basis, *points]))

    def as_markdown(self) -> str:
        """Names and paths are the user's, and must not be read as markup."""
        fence = "`" * max(3, 1 + max(map(len, re.findall("`*", self.title))))
        points = "\n".join(f"- {_escaped(point)}" for point in self.points)
        parts = [f"{fence}python\n{self.title}\n{fence}", _escaped(self.basis), points]
        return "\n\n".join(filter(None, parts))


class Inspector(Interruptible):
    """Watches every expression on some `lines` of a file."""

    def __init__(self, path: str, lines: range, stop: Signal) -> None:
        super().__init__([path], stop)
        self._lines = lines
        self._accounts: list[tuple[Span, Visit, Account]] = []
        self.accounts: dict[Span, dict[Occasion, list[Account]]] = {}

    def wants(self, node: ast.expr | ast.arg) -> bool:
        return node.lineno in self._lines

    def see(self, m: Machine, visit: Visit, node: ast.expr | ast.arg, value: Value) -> None:
        if self.wants(node):
            super().see(m, visit, node, value)
            self._accounts.append((span_of(node), visit, _account_of(m, value)))

    def settle(self) -> None:
        super().settle()
        for span, visit, account in self._accounts:
            self.accounts.setdefault(span, {}).setdefault(visit.run(), []).append(account)
        self._accounts = []


def span_at(tree: ast.Module, point: tuple[int, int]) -> Span | None:
    """The innermost expression or parameter at `point`. A function's name stands for its call."""
    around = [
        node
        for node in syntax.walk(tree)
        if isinstance(node, (ast.expr, ast.arg)) and span_of(node)[:2] <= point < span_of(node)[2:]
    ]
    # The walk comes to a node's parts after the node, so the last is the innermost.
    if not around or isinstance(around[-1], ast.Constant):
        return None
    calls = [node for node in around if isinstance(node, ast.Call) and node.func is around[-1]]
    return span_of((calls or around)[-1])


def lines_around(tree: ast.Module, line: int) -> range:
    """Those of the outermost function at `line`, or else of the statement of the module."""
    for top in tree.body:
        if top.lineno <= line <= span_of(top).end_line:
            inside = syntax.statements_in(top, into_definitions=True)
            functions = [
                s for s in inside if isinstance(s, (ast.FunctionDef, ast.AsyncFunctionDef))
            ]
            node = next((f for f in functions if f.lineno <= line <= span_of(f).end_line), top)
            return range(node.lineno, span_of(node).end_line + 1)
    return range(line, line + 1)


def answer_for(seen: Seen | None, accounts: Mapping[Occasion, Sequence[Account]]) -> Answer | None:
    if seen is None:
        return _without_shape(accounts)
    told = [account for run in seen.runs for account in accounts.get(run, ())]
    points = _on_axes(seen.short, told) if isinstance(seen.short, Array) else []
    others = {text_of(short): run for run, short in reversed(seen.by_run.items())}
    others.pop(seen.text, None)
    points += [
        f"{text} {run.words or 'for any arguments'}"
        for text, run in sorted(others.items(), key=lambda pair: pair[1])[:_MAX_OTHERS]
    ]
    basis = basis_of(seen.runs)
    return Answer(seen.text, basis[:1].upper() + basis[1:], points)


def _on_axes(shape: Array, told: Sequence[Account]) -> list[str]:
    points, is_lost = [], False
    alike = [account.axes for account in told if len(account.axes) == len(shape.axes)]
    for index, axis in enumerate(shape.axes):
        seen = [axes[index] for axes in alike]
        if axis not in (UNKNOWN, VARIES, RUN):
            points += [f"{axis} {origin}" for _, origin in seen[:1] if origin]
        elif axis == VARIES or (len(told) > 1 and all(is_known for is_known, _ in seen)):
            what = "the number of axes" if axis == RUN else f"axis {index}"
            points.append(f"{what} differs from one call or pass to another")
        else:
            is_lost = True
    reasons = [account.loss for account in told if account.loss and is_lost]
    return [*dict.fromkeys(points), *[f"part of the shape {loss}" for loss in reasons[:1]]]


def _without_shape(accounts: Mapping[Occasion, Sequence[Account]]) -> Answer | None:
    runs = sorted(accounts)
    for basis in Basis:
        chosen = [run for run in runs if run.basis is basis]
        sizes = {account.sizes for run in chosen for account in accounts[run]}
        if len(sizes) == 1 and (text := sizes.pop()):
            words = basis_of(chosen)
            return Answer(text, words[:1].upper() + words[1:])
    told = [account for run in runs for account in accounts[run]]
    if told and all(account.loss for account in told):
        return Answer(UNKNOWN, f"The shape {told[0].loss}.")
    if any(account.axes for account in told):
        return Answer(UNKNOWN, "The shape differs from one call or pass to another.")
    return None


def _account_of(m: Machine, value: Value) -> Account:
    if is_size(value):
        (text,) = _sizes_of(m, (value,))
        return Account(sizes="" if text == UNKNOWN else f"int = {text}")
    if type(value) is Sizes and all(is_size(v) or type(v) is Run for v in value):
        texts = _sizes_of(m, value)
        is_known = not {UNKNOWN, RUN}.issuperset(texts)
        return Account(sizes=f"Size([{', '.join(texts)}])" if is_known else "")
    if type(value) is TensorValue:
        value = m.current(value)
        known = [text not in (UNKNOWN, RUN) for text in _sizes_of(m, value.dims)]
        root, here = m.frames[0].source, m.frame.source
        clauses = [_seen_from(here, root, note) for note in origins.explain_axes(m, value)]
        return Account(
            list(zip(known, clauses, strict=True)), "" if all(known) else _loss(m, value)
        )
    is_open = type(value) is Unknown and value.kind is None and value.size is None
    return Account(loss=_loss(m, value) if is_open else "")


def _seen_from(here: Source, root: Source, note: Note | None) -> str:
    """How a note that was written for the checked file, `root`, reads in the hovered one."""
    if note and root.path != here.path:
        note = note.with_file_renamed("", origins.file_name(root))
        note = note.with_file_renamed(origins.file_name(here), "")
    return note.text if note else ""


def _sizes_of(m: Machine, dims: Any) -> list[str]:
    texts = format_dims(m.facts.resolve_dims(tuple(dims)))
    return [UNKNOWN if text == "Any" else text for text in texts]


def _loss(m: Machine, value: Value) -> str:
    cause = losses.cause_of(value)
    if cause is None:
        return "is not known"
    where = f" at {origins.place(cause.site, m.frame.source)}" if cause.site else ""
    return f"was lost{where}, because {cause.detail}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
