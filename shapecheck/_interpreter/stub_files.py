"""Finds the mistakes in users' own stubs."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from shapecheck._annotations.specs import AnnotationError
from shapecheck._findings import Finding, Span
from shapecheck._interpreter import meanings, stub_calls, syntax
from shapecheck._interpreter.machine import Frame, Machine
from shapecheck._interpreter.reporting import span_of
from shapecheck._interpreter.sources import Project
from shapecheck._interpreter.values import Function, Module, Scope


def problems(project: Project, folders: Sequence[str]) -> list[tuple[str, Finding]]:
    found = []
    for folder in folders:
        for path in sorted(Path(folder).rglob("*.pyi")):
            parts = path.relative_to(folder).with_suffix("").parts
            name = ".".join(parts).removesuffix(".__init__")
            module = Module(name, project.source(str(path), name), [])
            found += [
                (str(path), Finding(span, "shape-annotation", text))
                for span, text in _problems_in(project, module.scope)  # type: ignore[arg-type]
            ]
    return found


def _problems_in(project: Project, scope: Scope) -> Iterator[tuple[Span, str]]:
    try:
        tree = scope.source.tree
    except (SyntaxError, OSError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        yield Span(line, 0, line, 0), f"Cannot read this stub: {getattr(error, 'msg', error)}"
        return
    m = Machine(project)
    m.start(Frame(scope))
    for node in ast.walk(tree):
        for note in filter(
            None, [getattr(node, "annotation", None), getattr(node, "returns", None)]
        ):
            try:
                meanings.read(m, note, scope)
            except AnnotationError as error:
                yield span_of(note), str(error)
        if isinstance(node, ast.FunctionDef):
            function = Function(node, scope, node.name)
            function.marks = {syntax.last_name(mark): mark for mark in node.decorator_list}
            try:
                stub_calls.rule_of(function)
            except (LookupError, ValueError, TypeError) as error:
                yield span_of(function.marks["rule"]), f"Cannot use this rule: {error}"
