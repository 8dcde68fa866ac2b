"""Runs a script as its author promises that it runs, beside the check for any options.

The default run comes first. If it met no option, it was that check too. Otherwise the top level is
run again, without the costly loops and calls at its end if the default run went through them all.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from copy import copy
from math import inf

from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.source.files import File
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import forgetting, origins
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import DefaultRun, NeedsRealImports, Setting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.record import Reporter
from shapecheck._engine.state.values import Imported, Scope
from shapecheck._findings import Finding, Note, Span

_MAX_COMMANDS = 8
# The runs that one file may spend on finding which settings its errors rest on.
_MAX_TRIALS = 12
_MAX_NAMED = 3
_SPARE_STEPS = 2000
_LOOPS = (ast.For, ast.While)


class Script:
    """`run_top_level` runs its statements on `m`."""

    def __init__(self, m: Machine, source: Source, run_top_level: Callable[[], Scope]) -> None:
        self.m, self._source, self._run_top_level = m, source, run_top_level
        self._initial = m.snapshot()
        self._runs: list[tuple[DefaultRun, Reporter]] = []
        self._trials: dict[tuple[tuple[int, ...], frozenset[Setting]], set[Span]] = {}

    def run(self) -> Scope | None:
        """Run each of its commands. Gives the globals if that was a run with any options too."""
        m, pending = self.m, [DefaultRun()]
        while pending and len(self._runs) < _MAX_COMMANDS:
            run, scope = self._run_once(pending.pop(0))
            if not run.is_particular:
                m.default_run = None
                return scope
            self._runs.append((run, m.reporter))
            for place in range(len(run.picks), len(run.choices)):
                before = (*run.picks, *[0] * (place - len(run.picks)))
                others = range(1, len(run.choices[place]))
                pending += [DefaultRun((*before, pick), run.has_real_imports) for pick in others]
        m.restore(self._initial)
        m.begin(None)
        return None

    def _run_once(self, run: DefaultRun, steps: float = inf) -> tuple[DefaultRun, Scope]:
        self.m.restore(self._initial)
        self.m.begin(run)
        self.m.budget.end_at(steps)
        try:
            return run, self._run_top_level()
        except NeedsRealImports:
            return self._run_once(DefaultRun(run.picks, True, run.withheld), steps)

    def split(self, body: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
        """The statements that are still to be run with any options, and those that need not be."""
        if any(run.has_left_failures for run, _ in self._runs):
            return body, []
        reached = {statement for run, _ in self._runs for statement in run.reached}
        if body and syntax.is_main_block(main := body[-1]) and not main.orelse:
            main = copy(main)
            main.body, spared = self.split(main.body)
            return [*body[:-1], main], spared
        first = len(body)
        for index in reversed(range(len(body))):
            inner = syntax.statements_in(body[index])
            if any(isinstance(s, syntax.DEFINITIONS) for s in inner) or not all(
                s in reached or not _may_fail(s) for s in inner
            ):
                break
            if isinstance(body[index], _LOOPS) or self._starts_the_program(body[index]):
                first = index
        return body[:first], body[first:]

    def _starts_the_program(self, statement: ast.stmt) -> bool:
        """Whether it calls one of the script's functions, and each default run went through that.

        A run with any options would report only on the path that the call must take, as those did.
        """
        match statement:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))):
                kinds = [type(binder) for binder in self._source.binders(name)]
                is_whole = not any(run.was_refused for run, _ in self._runs)
                return kinds == [ast.FunctionDef] and is_whole
        return False

    def add_findings(self, explains: bool) -> None:
        """Add what only the default runs found to the record of the check."""
        m, whole = self.m, self.m.reporter
        known = {entry.finding.span for entry in whole.entries if entry.is_error}
        revealed = {span for span, _ in whole.reveals}
        for run, reporter in self._runs:
            whole.operators += reporter.operators
            whole.reveals += [reveal for reveal in reporter.reveals if reveal[0] not in revealed]
            for entry in reporter.entries:
                finding = entry.finding
                if entry.is_error and finding.span in known:
                    continue
                if entry.is_error and explains:
                    known.add(finding.span)
                    entry = entry._replace(finding=finding.with_notes(*self._note(run, finding)))
                whole.entries.append(entry)
        m.reporter, m.default_run = whole, None

    def _note(self, run: DefaultRun, finding: Finding) -> list[Note]:
        parts = [f"the command {' '.join(run.commands)}"] if run.commands else []
        places = []
        for setting in self._causes(run, finding):
            if setting.line:
                source = Source(File(setting.path), "")
                places.append(origins.place_in(source, setting.line, self._source))
            parts.append(f"{setting.text} ({places[-1]})" if setting.line else setting.text)
        kind = "run" if self.m.modules.command_line else "default run"
        text = f"this is in the {kind}, with {' and '.join(parts)}"
        return [Note(text, tuple(places))] if parts else []

    def _causes(self, run: DefaultRun, finding: Finding) -> list[Setting]:
        """Some of the settings without whose values the error is not found."""
        # A trial need not go far past the last error, though unknown sizes may slow it.
        steps = max(run.steps_to.values(), default=inf) * 3 / 2 + _SPARE_STEPS

        def matter(settings: list[Setting]) -> bool:
            """Whether the error goes away in a run where these are unknown."""
            key = run.picks, frozenset(settings)
            if key not in self._trials and settings and len(self._trials) < _MAX_TRIALS:
                self._run_once(DefaultRun(run.picks, run.has_real_imports, key[1]), steps)
                entries = self.m.reporter.entries
                self._trials[key] = {entry.finding.span for entry in entries if entry.is_error}
            return key in self._trials and finding.span not in self._trials[key]

        pending = [s for s, value in run.settings.items() if type(value) is int]
        if not matter(pending) and not matter(pending := list(run.settings)):
            return []
        words = " ".join((finding.message, *finding.notes))
        numbers = "".join(letter if letter.isdigit() else " " for letter in words).split()
        likely = [s for s in pending if str(run.settings[s]) in numbers and run.settings[s] != 1]
        if found := [setting for setting in likely[:_MAX_NAMED] if matter([setting])]:
            return found
        while len(pending) > 1 and len(self._trials) < _MAX_TRIALS:
            half = len(pending) // 2
            pending = pending[:half] if matter(pending[:half]) else pending[half:]
        return pending if len(pending) <= _MAX_NAMED else []


def _may_fail(statement: ast.stmt) -> bool:
    """False for a statement that only jumps, or only saves or shows what there is."""
    if isinstance(statement, (ast.Break, ast.Continue, ast.Pass, ast.Raise)):
        return False
    if not (isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call)):
        return True
    if syntax.last_name(call) not in idioms.OUTPUT_FUNCTIONS | idioms.LOGGING_METHODS:
        return True
    return any(
        isinstance(node, ast.Subscript)
        or (isinstance(node, ast.Call) and bool(node.args))
        or (isinstance(node, ast.BinOp) and not isinstance(node.left, ast.Constant))
        for node in syntax.walk(call)[1:]
    )


def pass_over(m: Machine, scope: Scope, statements: list[ast.stmt]) -> None:
    """Forget what statements that are not run again may have changed."""
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "it changes as the program runs")
    used = {name for statement in statements for name in syntax.names_in(statement)}
    values = [value for name, value in scope.slots.items() if name in used]
    forgetting.forget(m, values, cause, objects=False)
    for name in sorted({name for s in statements for name in changes.variables_set(s)}):
        if not isinstance(scope.slots.get(name), Imported):
            m.heap.write(scope, name, cause.derived(name=name))
