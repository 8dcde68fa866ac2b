"""Checks modules, and makes a report of what each check recorded."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from shapecheck._engine.driver import operators, policies
from shapecheck._engine.driver.configurations import Configuration
from shapecheck._engine.driver.containment import with_room
from shapecheck._engine.driver.importers import Importers, leading_to
from shapecheck._engine.driver.module_check import ModuleCheck
from shapecheck._engine.driver.report import Report
from shapecheck._engine.objects import describing
from shapecheck._engine.source import syntax
from shapecheck._engine.source.dependencies import Dependencies, Memo
from shapecheck._engine.source.files import Files
from shapecheck._engine.source.finder import Finder
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import blamed_span, holds_any, span_of
from shapecheck._engine.state import origins
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.modules import Modules
from shapecheck._engine.state.record import Entry
from shapecheck._engine.state.reporting import MAX_TRACE
from shapecheck._engine.state.values import Class
from shapecheck._findings import Finding, Note, Reveal, Span
from shapecheck._settings import Settings

if TYPE_CHECKING:
    from shapecheck._engine.driver.survey import Survey
    from shapecheck._engine.state.observer import Observer

# The interpreter recurses as the checked code does, some thirty frames for each of its calls.
_RECURSION_LIMIT = 10_000
# A preview takes in the users of what was edited only while that keeps it quick.
_MAX_LINES_OF_USERS = 200


class Checker:
    def __init__(self, files: Files, environment: Sequence[str], settings: Settings) -> None:
        import_module("shapecheck._engine.libraries")
        self._files, self._settings = files, settings
        finder = Finder(files, environment, settings.stub_paths)
        self.modules = Modules(files, finder, policies.IMPORT, settings.command_line)
        self._importers = Importers(files, settings)
        self._survey: Survey | None = None
        # The errors that imported modules have by themselves.
        self._own_errors: dict[Source, Memo[dict[Span, Finding]]] = {}
        # How the classes of each file were built when it was last checked, by their names.
        self._built: dict[str, dict[str, list[Configuration]]] = {}
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def refresh(self) -> None:
        """Drop what was computed from files that have changed."""
        self.modules.refresh()
        self._own_errors.clear()
        self._survey = None

    def check(self, source: Source, observer: Observer | None = None) -> Report:
        built: dict[str, list[Configuration]] = {}

        def constructions(m: Machine, cls: Class) -> list[Configuration]:
            built[cls.name] = self._constructions(m, cls)
            return built[cls.name]

        check = self._new_check(source, constructions)
        check.m.observer = observer
        if not _only_imports(source.tree):
            with_room(check.run)
        if check.m.has_skipped_imports and (_errors_of(check) or check.m.reporter.reveals):
            # Running the effects of every indirect import is too slow for all files. One that has
            # something to report is checked again with them, since they may explain it.
            check = self._new_check(source, constructions)
            check.m.may_skip_imports = False
            with_room(check.run)
        self._built[source.path] = built
        if not self.modules.is_imported(source.path):
            self._files.release(source.path)
        return self._report(check)

    def preview(self, source: Source, lines: Collection[int], observer: Observer) -> Report:
        """Check the top level and the definitions at `lines`, and spare the survey."""
        built = self._built.get(source.path, {})

        def constructions(m: Machine, cls: Class) -> list[Configuration]:
            return built[cls.name] if cls.name in built else self._constructions(m, cls)

        focus = _with_users(source, lines)
        check = self._new_check(source, constructions, focus=focus)
        check.m.observer = observer
        with_room(check.run)
        return self._report(check)

    def stub_problems(self) -> list[tuple[str, Finding]]:
        """The mistakes in the user's own stubs, each with its file."""
        from shapecheck._engine.driver import stub_files

        return stub_files.problems(self.modules, self._files, self._settings.stub_paths)

    def _constructions(self, m: Machine, cls: Class) -> list[Configuration]:
        # Only a file with an annotated class needs it.
        from shapecheck._engine.driver.survey import Survey

        self._survey = self._survey or Survey(self.modules, self._importers)
        return self._survey.constructions(m, cls)

    def _new_check(
        self,
        source: Source,
        constructions: Callable[[Machine, Class], list[Configuration]],
        focus: Collection[int] | None = None,
    ) -> ModuleCheck:
        return ModuleCheck(self.modules, source, constructions, focus, self._importers)

    def _report(self, check: ModuleCheck) -> Report:
        reporter, own = check.m.reporter, _errors_of(check)
        findings: dict[tuple[Span, str], Finding] = {}
        elsewhere: set[tuple[str, Finding]] = set()
        inside: list[tuple[str, Finding]] = []
        calls: set[tuple[Span, str]] = set()
        for entry in reporter.entries:
            # A function's own mistake is reported where it is, and not again at each caller.
            if cause := self._callees_error(entry, check, own):
                elsewhere.update([] if cause[0] == check.source.path else [cause])
                continue
            # One call may lead to many failures, of which the first is the cause.
            kind = "" if entry.is_error else entry.finding.code
            if (entry.finding.span, kind) in calls:
                continue
            calls.add((entry.finding.span, kind))
            places = list(self._places(entry, check.source))
            path, found = places[0]
            if path != check.source.path:
                inside += places
                found = entry.finding
            findings.setdefault((found.span, kind), found)
        return Report(
            tuple(sorted(findings.values(), key=lambda found: found[:4])),
            _reveals_of(check),
            tuple(sorted(elsewhere, key=_order)),
            tuple(inside),
            Dependencies.of(check.m.reads),
            *operators.summed_up(
                reporter.operators, lambda s: s is check.source or self._is_own(s)
            ),
        )

    def _callees_error(
        self, entry: Entry, check: ModuleCheck, own: dict[Span, Finding]
    ) -> tuple[str, Finding] | None:
        """The error, with its file, that a callee's own check finds on the way to `entry`."""
        for site in reversed(entry.trace):
            is_here = site.source.path == check.source.path
            errors = own if is_here else self._errors_in(site.source, check.m)
            if hasattr(site.node, "lineno") and (cause := errors.get(blamed_span(site.node))):
                return site.source.path, cause
        return None

    def _places(self, entry: Entry, here: Source) -> Iterator[tuple[str, Finding]]:
        """The files in which a finding may be shown, best first, and how it reads in each."""
        finding, trace = entry.finding, entry.trace if entry.is_inner else ()
        seen = set()
        for depth, last in reversed(list(enumerate(trace))):
            path = last.source.path
            if path in seen or not (self._is_own(last.source) and hasattr(last.node, "lineno")):
                continue
            seen.add(path)
            callers = [origins.place(site, last.source) for site in reversed(trace[:depth])]
            callers.append(origins.place_in(here, finding.span.line, last.source))
            notes = list(finding.explanation[min(depth + 1, MAX_TRACE) :])
            if path != here.path:
                notes = [note.with_file_renamed("", origins.file_name(here)) for note in notes]
            notes.append(Note(f"called from {', from '.join(map(str, callers))}", tuple(callers)))
            span = blamed_span(last.node)
            yield path, finding._replace(span=span, explanation=tuple(notes), call=finding.span)
            if path == here.path:
                return
        yield here.path, finding._replace(call=finding.span) if seen else finding

    def _is_own(self, source: Source) -> bool:
        is_foreign = source.is_installed and not source.path.startswith(os.getcwd() + os.sep)
        return not is_foreign and self._settings.is_in_project(source.path)

    def _errors_in(self, source: Source, asker: Machine) -> dict[Span, Finding]:
        if not self._is_own(source):
            return {}
        if source not in self._own_errors:
            check = self._new_check(source, self._constructions)
            check.run()
            self._own_errors[source] = Memo(_errors_of(check), check.m.reads)
        return asker.recall(self._own_errors[source])


def _only_imports(module: ast.Module) -> bool:
    """Whether a module does no more than pass on the names of others, as many packages do."""
    return all(
        isinstance(s, syntax.IMPORTS) or (isinstance(s, (ast.Expr, ast.Assign)) and _is_literal(s))
        for s in module.body
    )


def _is_literal(statement: ast.stmt) -> bool:
    return all(
        type(node) in (ast.Constant, ast.List, ast.Tuple)
        or (type(node) is ast.Name and type(node.ctx) is ast.Store)
        for node in syntax.walk(statement)[1:]
    )


def _with_users(source: Source, lines: Collection[int]) -> set[int]:
    """`lines`, and a line of each definition that uses those there, unless that is too much."""
    body = source.tree.body
    definitions = [node for node in body if isinstance(node, (ast.ClassDef, ast.FunctionDef))]
    names = leading_to(frozenset(d.name for d in definitions if holds_any(d, lines)), source)
    users = [span_of(node) for node in definitions if node.name in names]
    length = sum(span.end_line - span.line + 1 for span in users)
    return {*lines, *[span.line for span in users if length <= _MAX_LINES_OF_USERS]}


def _errors_of(check: ModuleCheck) -> dict[Span, Finding]:
    entries = reversed(check.m.reporter.entries)
    return {entry.finding.span: entry.finding for entry in entries if entry.is_error}


def _reveals_of(check: ModuleCheck) -> tuple[Reveal, ...]:
    """One for each place, which covers every time that it was reached."""
    texts: dict[Span, str] = {}
    for span, text in check.m.reporter.reveals:
        texts[span] = describing.covering(texts.get(span, text), text)
    reveals = [Reveal(span, text, describing.has_tensor(text)) for span, text in texts.items()]
    return tuple(sorted(reveals))


def _order(placed: tuple[str, Finding]) -> tuple[object, ...]:
    return placed[0], *placed[1][:4]
