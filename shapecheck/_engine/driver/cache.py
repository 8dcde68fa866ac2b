"""Reports kept on disk between runs.

Each checked file has one entry, which is replaced in one step and starts with a checksum. So runs
can share a folder without locks, and whatever is wrong with an entry only makes it a miss.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec, source_hash
from typing import Any

from shapecheck._engine.driver.report import Loss, Operator, Report
from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._engine.source.files import File
from shapecheck._findings import Finding, Note, Reveal, Span

_OWN_PACKAGES = ("shapecheck", "shapecheck.stubs", "shapecheck.mypy_plugin")
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"


class Cache:
    """`context` holds all else that reports depend on, and is compared as JSON."""

    def __init__(self, folder: str, context: object) -> None:
        self._folder, self._context = folder, digest_of(context)

    def load(self, path: str, key: str) -> Report | None:
        try:
            with open(self._entry(path), "rb") as file:
                checksum, _, data = file.read().partition(b"\n")
        except OSError:
            return None
        if checksum != self._checksum(key, data):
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
        entry, data = self._entry(path), json.dumps(report).encode()
        partial = f"{entry}.{os.getpid()}"
        try:
            self._prepare()
            with open(partial, "wb") as file:
                file.write(self._checksum(key, data) + b"\n" + data)
            os.replace(partial, entry)
        except OSError:
            with suppress(OSError):
                os.remove(partial)

    def _prepare(self) -> None:
        """Tell git and backup tools to pass over the entries, and over nothing of the user's."""
        folder = os.path.dirname(self._entry(""))
        os.makedirs(folder, exist_ok=True)
        for name, text in ((".gitignore", "*\n"), ("CACHEDIR.TAG", _TAG)):
            with suppress(FileExistsError), open(os.path.join(folder, name), "x") as file:
                file.write(text)

    def _entry(self, path: str) -> str:
        return os.path.join(self._folder, "shapecheck-reports", digest_of(path))

    def _checksum(self, key: str, data: bytes) -> bytes:
        covered = f"{self._context}{key}".encode() + data
        return source_hash(covered).hex().encode()


def checker_digest(stub_paths: Sequence[str]) -> str:
    """Covers shapecheck's own code and stubs, the user's stubs, and the Python that parses."""
    own = [folder for name in _OWN_PACKAGES for folder in _folders_of(name)]
    # Installed from a wheel, the first package holds the other two.
    own = [folder for folder in own if os.path.dirname(folder) not in own]
    return digest_of([sys.version, *map(_sources_digest, (*own, *stub_paths))])


def digest_of(value: object) -> str:
    return source_hash(json.dumps(value).encode()).hex()


def _folders_of(package: str) -> Sequence[str]:
    spec = find_spec(package)
    return (spec.submodule_search_locations if spec else None) or ()


def _sources_digest(top: str) -> str:
    """A digest of the Python files and stubs below a folder, wherever that folder is."""
    files = []
    # Every run pays for this, and `pathlib` would take longer than the reading.
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths = (os.path.join(folder, name) for name in names if name.endswith((".py", ".pyi")))
        files += [(path.removeprefix(top), File(path).digest) for path in paths]
    return digest_of(sorted(files))


def _finding(row: list[Any]) -> Finding:
    span, code, message, notes, call = row
    explanation = tuple(map(Note.from_json, notes))
    return Finding(Span(*span), code, message, explanation, call and Span(*call))


def _operator(row: list[Any]) -> Operator:
    span, label, outcome, losses = row
    return Operator(Span(*span), label, outcome, tuple(losses))
