"""What the expressions of some files were seen to be, and the one shape to show for each.

    sightings = Sightings([path])
    sightings.watch(session, unit)          # and again for each file that calls into it
    for span, seen in sightings.shapes(path).items(): ...

A place is seen in many runs: the own check of its function, each call from elsewhere, the default
run, each stated configuration. Within one run, all that was seen there is covered, so that the
first pass of a loop does not pass for the rest. Among runs, the better informed are preferred.
"""

from __future__ import annotations

import ast
import os
from collections import Counter
from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

from shapecheck._algebra.facts import Facts
from shapecheck._engine.driver.report import Report
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source import syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import span_of
from shapecheck._engine.state import origins
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.observer import Observer
from shapecheck._engine.state.values import MISSING, Site, Value
from shapecheck._findings import Span
from shapecheck._tools import short_shapes, snapshots
from shapecheck._tools.short_shapes import Short, knowledge


class Basis(IntEnum):
    """The kinds of run, from the most general to the least."""

    OWN_CHECK = 0
    CONFIGURATION = 1
    DEFAULT_RUN = 2
    CALLER = 3


class Occasion(NamedTuple):
    """One run of a piece of code, and why it was run."""

    basis: Basis
    # As in "called from train.py:12". Empty for an own check, which holds for every call.
    words: str
    # The file whose check it is part of.
    path: str


class Seen(NamedTuple):
    """`text` covers what the place was in each of `runs`."""

    short: Short
    runs: tuple[Occasion, ...]
    # The name or attribute that is set, or the value that is returned, if it is either.
    is_target: bool
    is_result: bool
    # What it was in every run that knew something of it, on any basis.
    by_run: dict[Occasion, Short]

    @property
    def text(self) -> str:
        return short_shapes.text_of(self.short)


class _Place(NamedTuple):
    span: Span
    is_target: bool
    is_result: bool
    # The first line of the function around it, or 0.
    function: int


class Visit:
    """One run of a function's body, or of a statement at the top level."""

    def __init__(self, m: Machine, path: str, configuration: str | None) -> None:
        frame, root = m.frame, m.frames[0]
        self.path, self.source, self.function = path, frame.source, frame.function
        self.results = _results_of(frame.function.node) if frame.function else frozenset()
        self.configuration, self.default_run = configuration, m.default_run
        self.checked = root.source.path
        self.caller = None if frame is root else Site(root.source, root.node)
        # Another object's constructor may use the same names for other sizes.
        is_at_home = frame is root or (frame.receiver is root.receiver and bool(root.function))
        self.names = snapshots.Names(frame, is_at_home)

    def run(self) -> Occasion:
        default = "in the default run" if _is_particular(self.default_run) else ""
        if self.caller:
            call = f"called from {origins.place(self.caller, self.source)}"
            words = " ".join(filter(None, [call, self.configuration or default]))
            return Occasion(Basis.CALLER, words, self.checked)
        if self.configuration:
            return Occasion(Basis.CONFIGURATION, self.configuration, self.checked)
        return Occasion(Basis.DEFAULT_RUN if default else Basis.OWN_CHECK, default, self.checked)


class Sighting(NamedTuple):
    """One value at one moment. It is put into words after the run, which that cannot disturb."""

    visit: Visit
    node: ast.expr | ast.arg
    snapshot: snapshots.Snapshot
    facts: Facts


_Shapes: TypeAlias = dict[_Place, dict[Occasion, Short]]


class Sightings(Observer):
    """Watches the files at `paths`: their assignments, and the values that they return."""

    sees_configurations = True
    log: list[Sighting]

    def __init__(self, paths: Iterable[str]) -> None:
        self.log = []
        self._shapes: dict[str, _Shapes] = {os.path.realpath(path): {} for path in paths}
        # The functions that state shapes, by their files and first lines.
        self._contracts: set[tuple[str, int]] = set()
        self._paths: dict[Source, str | None] = {}
        self._visits: dict[Frame, Visit | None] = {}
        self._configuration: str | None = None

    def watch(self, session: Session, unit: Unit) -> Report:
        """Check `unit`, and keep nothing of the run but the shapes."""
        try:
            return session.watch(unit, self)
        finally:
            self.settle()

    def shapes(self, path: str, others: Iterable[Sightings] = ()) -> dict[Span, Seen]:
        """The places of which something is known, in source order, with what `others` saw too."""
        real, merged, contracts = os.path.realpath(path), _Shapes(), set()
        for sightings in (self, *others):
            sightings.settle()
            contracts |= {line for file, line in sightings._contracts if file == real}
            for place, runs in sightings._shapes.get(real, {}).items():
                merged.setdefault(place, {}).update(runs)
        return _chosen(merged, contracts)

    def configured(self, m: Machine, note: str | None) -> None:
        self._configuration = note

    def evaluated(self, m: Machine, node: ast.expr, value: Value) -> None:
        visit = self._visit(m)
        # The target of `+=` is read too, but stands for what it becomes.
        if visit and (node in visit.results or self.wants(node)) and not _is_target(node):
            self.see(m, visit, node, value)

    def entered(self, m: Machine) -> None:
        frame = m.frame
        if frame.function and (visit := self._visit(m)):
            for parameter in filter(self.wants, syntax.parameters_of(frame.function.node)):
                self.see(m, visit, parameter, frame.scope.slots.get(parameter.arg, MISSING))

    def assigned(self, m: Machine, target: ast.expr, value: Value) -> None:
        if (visit := self._visit(m)) and isinstance(target, (ast.Name, ast.Attribute)):
            if isinstance(target, ast.Name):
                visit.names.note(target.id, value)
            self.see(m, visit, target, value)

    def wants(self, node: ast.expr | ast.arg) -> bool:
        """Whether to keep an expression or a parameter, beside the assignments and results."""
        return False

    def see(self, m: Machine, visit: Visit, node: ast.expr | ast.arg, value: Value) -> None:
        frame = m.frame
        # A speculative call may be abandoned after the first pass of a loop.
        if not (frame.is_speculative and frame.loops):
            self.log.append(Sighting(visit, node, snapshots.take(m, value), m.facts))

    def _visit(self, m: Machine) -> Visit | None:
        frame = m.frame
        if (source := frame.source) not in self._paths:
            real = "" if source.is_stub else os.path.realpath(source.path)
            self._paths[source] = real if real in self._shapes else None
        if (path := self._paths[source]) is None:
            return None
        if frame not in self._visits:
            is_aside = frame.function is None and frame is not m.frames[0]
            is_skipped = is_aside or bool(m.default_run and m.default_run.withheld)
            self._visits[frame] = None if is_skipped else Visit(m, path, self._configuration)
        return self._visits[frame]

    def settle(self) -> None:
        """A check has ended: put what it showed into words, and let go of its values."""
        runs: dict[Visit, Occasion] = {}
        for visit, node, snapshot, facts in self.log:
            if visit not in runs:
                runs[visit] = visit.run()
            function, run = visit.function, runs[visit]
            line = function.node.lineno if function else 0
            place = _Place(span_of(node), _is_target(node), node in visit.results, line)
            if function and function.has_contract:
                self._contracts.add((visit.path, line))
            seen = self._shapes[visit.path].setdefault(place, {})
            short = snapshots.short_of(snapshot, facts, visit.names)
            seen[run] = short_shapes.covering([seen.get(run, short), short])
        self.log, self._paths, self._visits, self._configuration = [], {}, {}, None


def _chosen(shapes: _Shapes, contracts: Collection[int]) -> dict[Span, Seen]:
    """All of a function is shown on the one basis that tells most, so that its lines agree."""
    options = {place: _by_basis(runs) for place, runs in shapes.items()}
    totals: Counter[tuple[int, Basis]] = Counter()
    for place, bases in options.items():
        for basis, (short, _) in bases.items():
            totals[place.function, basis] += knowledge(short)

    def merit(place: _Place, basis: Basis) -> tuple[bool, int, int]:
        # What a function declares holds for every caller.
        is_declared = place.function in contracts and basis is not Basis.CALLER
        return is_declared, totals[place.function, basis], -basis

    chosen: dict[Span, Seen] = {}
    for place in sorted(options):
        if bases := options[place]:
            short, runs = bases[max(bases, key=lambda basis: merit(place, basis))]
            known = {run: one for run, one in shapes[place].items() if knowledge(one)}
            chosen[place.span] = Seen(short, runs, place.is_target, place.is_result, known)
    return chosen


def _by_basis(runs: dict[Occasion, Short]) -> dict[Basis, tuple[Short, tuple[Occasion, ...]]]:
    found = {}
    for basis in {run.basis for run in runs}:
        alike = {run: short for run, short in runs.items() if run.basis is basis}
        telling = {run: one for run, one in alike.items() if knowledge(one) or one == "None"}
        best = _unexplained(dict.fromkeys(telling.values()))
        if best and knowledge(short := short_shapes.covering(best)):
            found[basis] = short, tuple([run for run in telling if telling[run] in best])
    return found


def _unexplained(shorts: Collection[Short]) -> list[Short]:
    """Those that are not just another of them again, seen less well."""
    explains = short_shapes.explains
    return [a for a in shorts if not any(explains(b, a) and not explains(a, b) for b in shorts)]


def _is_target(node: ast.AST) -> bool:
    return type(getattr(node, "ctx", None)) is ast.Store


def _is_particular(run: DefaultRun | None) -> bool:
    return run is not None and run.is_particular


@syntax.remembered
def _results_of(function: Any) -> frozenset[ast.expr]:
    """The values of its `return` statements."""
    inside = syntax.own_statements(function)
    return frozenset([s.value for s in inside if isinstance(s, ast.Return) and s.value])
