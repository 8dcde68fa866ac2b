"""Reports kept on disk between runs, in one entry for each checked file."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from shapecheck._engine.driver.report import Loss, Operator, Report
from shapecheck._engine.driver.store import Store, checker_digest, digest_of
from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._findings import Finding, Note, Reveal, Span


class Cache:
    """`context` holds what reports depend on besides files and stubs, and is compared as JSON."""

    def __init__(self, folder: str, stub_paths: Sequence[str], context: object) -> None:
        self._store = Store(os.path.join(folder, "shapecheck-reports"))
        self._context = digest_of([checker_digest(stub_paths, self._store), context])

    def load(self, path: str, key: str) -> Report | None:
        data = self._store.read(digest_of(path), self._context + key)
        if data is None:
            return None
        findings, reveals, elsewhere, inside, dependencies, operators, losses = json.loads(data)
        return Report(
            tuple(map(_finding, findings)),
            tuple([Reveal(Span(*span), *rest) for span, *rest in reveals]),
            tuple([(other, _finding(found)) for other, found in elsewhere]),
            tuple([(other, _finding(found)) for other, found in inside]),
            Dependencies(*dependencies),
            {other: list(map(_operator, rows)) for other, rows in operators.items()},
            tuple([Loss(*row) for row in losses]),
        )

    def store(self, path: str, key: str, report: Report) -> None:
        self._store.write(digest_of(path), self._context + key, json.dumps(report).encode())


def _finding(row: list[Any]) -> Finding:
    span, code, message, notes, call = row
    explanation = tuple(map(Note.from_json, notes))
    return Finding(Span(*span), code, message, explanation, call and Span(*call))


def _operator(row: list[Any]) -> Operator:
    span, label, outcome, losses = row
    return Operator(Span(*span), label, outcome, tuple(losses))
