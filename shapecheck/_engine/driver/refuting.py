"""Takes back the errors of own checks that a real call shows to be false.

A function that states no shapes is blamed only for what fails whatever it is given. If the module
calls it and that very operator is proved, the check took something for granted, such as a method
that a subclass replaces.
"""

from __future__ import annotations

from shapecheck._engine.source.sources import Source
from shapecheck._engine.source.spans import blamed_span
from shapecheck._engine.state.record import Entry, OperatorCall, Outcome, Reporter
from shapecheck._engine.state.values import Site
from shapecheck._findings import Span


class Refuter:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._errors: list[Entry] = []
        # Operator calls that prove nothing: those of a method's own check, and those of a check
        # with errors.
        self._suspect: list[OperatorCall] = []

    def note(self, errors: list[Entry], calls: list[OperatorCall], is_sample: bool) -> None:
        """The own check of a function that states no shapes has made `calls`."""
        self._errors += errors
        if errors or is_sample:
            self._suspect += calls

    def take_back(self, reporter: Reporter) -> None:
        if not self._errors:
            return
        suspect = set(map(id, self._suspect))
        outcomes: dict[tuple[Source, Span], set[Outcome]] = {}
        for call in reporter.operators:
            if id(call) not in suspect and hasattr(call.site.node, "lineno"):
                outcomes.setdefault(_place(call.site), set()).add(call.outcome)
        passed = {
            place
            for place, seen in outcomes.items()
            if Outcome.PROVED in seen and Outcome.FAILED not in seen
        }
        # A helper may pass for one caller and fail for another, unless its own check fails too.
        refuted = passed.intersection([self._failing(e) for e in self._errors if _is_direct(e)])
        false = {id(entry) for entry in self._errors if self._failing(entry) in refuted}
        reporter.entries[:] = [entry for entry in reporter.entries if id(entry) not in false]

    def _failing(self, entry: Entry) -> tuple[Source, Span]:
        inner = [s for s in entry.trace if not s.source.is_stub and hasattr(s.node, "lineno")]
        return _place(inner[-1]) if inner else (self._source, entry.finding.span)


def _is_direct(entry: Entry) -> bool:
    return all(site.source.is_stub for site in entry.trace)


def _place(site: Site) -> tuple[Source, Span]:
    return site.source, blamed_span(site.node)
