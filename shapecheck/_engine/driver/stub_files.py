"""Finds the mistakes in users' own stubs."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from shapecheck._annotations.specs import AnnotationError
from shapecheck._engine.arrays import signatures
from shapecheck._engine.contracts import reading
from shapecheck._engine.evaluation.interpreter import Interpreter
from shapecheck._engine.source.files import UNREADABLE, Files
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import span_of
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.values import Function, Module, Scope
from shapecheck._findings import Finding, Span


def problems(modules: Modules, files: Files, folders: Sequence[str]) -> list[tuple[str, Finding]]:
    found = []
    for folder in folders:
        for path in sorted(Path(folder).rglob("*.pyi")):
            parts = path.relative_to(folder).with_suffix("").parts
            name = ".".join(parts).removesuffix(".__init__")
            module = Module(name, Source(files.get(os.path.abspath(path)), name), ())
            assert module.scope is not None
            found += [
                (str(path), Finding(span, "shape-annotation", text))
                for span, text in _problems_in(modules, module.scope)
            ]
    return found


def _problems_in(modules: Modules, scope: Scope) -> Iterator[tuple[Span, str]]:
    try:
        tree = scope.source.tree
    except UNREADABLE as error:
        line = getattr(error, "lineno", None) or 1
        yield Span(line, 0, line, 0), f"Cannot read this stub: {getattr(error, 'msg', error)}"
        return
    m = Interpreter(modules, modules.policy, is_importing=True)
    m.start(Frame(scope))
    for node in ast.walk(tree):
        for note in filter(
            None, [getattr(node, "annotation", None), getattr(node, "returns", None)]
        ):
            try:
                reading.read(m, note, scope)
            except AnnotationError as error:
                yield span_of(note), str(error)
        if isinstance(node, ast.FunctionDef):
            function = Function(node, scope, node.name)
            try:
                signatures.rule_of(function)
            except (LookupError, ValueError, TypeError) as error:
                yield span_of(function.marks["rule"]), f"Cannot use this rule: {error}"
