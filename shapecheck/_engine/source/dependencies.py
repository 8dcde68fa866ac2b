"""What a result was computed from, and whether that still holds.

A result depends on the contents of the files that were read for it, on what stood at each place
where a module was sought, and on what its searches found. The session, the cache on disk and the
mypy plugin all judge a result by these same fingerprints.

Work on an imported module is shared between checks, so a check that uses it must inherit its
dependencies. A `Memo` carries them, and noting one is a single insertion into a set.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from shapecheck._engine.source import project
from shapecheck._engine.source.files import File, Files

_Result = TypeVar("_Result", covariant=True)
UNPARSED = "unparsed"
_SEARCHES: dict[str, Callable[..., list[str]]] = {
    "importers": project.importers,
    "extensions": project.extensions,
    "editable": project.editable,
    "version": project.version,
    UNPARSED: lambda files, path: [path] if files.get(path).error else [],
}


class Probe(NamedTuple):
    """A place where a module was sought: its path without a suffix, and what was there."""

    stem: str
    found: str


class Search(NamedTuple):
    """A search through many files: one of `_SEARCHES` with its arguments, and what it found."""

    question: tuple[str, ...]
    found: tuple[str, ...]

    @staticmethod
    def run(files: Files, *question: str) -> Search:
        if question not in files.searches:
            files.searches[question] = tuple(_SEARCHES[question[0]](files, *question[1:]))
        return Search(question, files.searches[question])


class Memo(Generic[_Result]):
    """A result that is kept, with all that was read to compute it."""

    __slots__ = ("reads", "value")

    def __init__(self, value: _Result, reads: Reads) -> None:
        self.value, self.reads = value, reads


Reads: TypeAlias = "set[File | Probe | Search | Memo[object]]"


class Dependencies(NamedTuple):
    # The digest of each file, by path.
    files: dict[str, str]
    # What `suffix_at` gave for each stem.
    probes: dict[str, str]
    # What each search found. The parts of a question, and of an answer, are joined by NUL.
    searches: dict[str, str]

    @staticmethod
    def of(reads: Reads) -> Dependencies:
        found, seen = Dependencies({}, {}, {}), set(reads)
        while reads:
            inherited: Reads = set()
            for read in reads:
                if type(read) is Memo:
                    inherited |= read.reads
                elif type(read) is Probe:
                    found.probes[read.stem] = read.found
                elif type(read) is File:
                    found.files[read.path] = read.digest
                elif type(read) is Search:
                    found.searches["\0".join(read.question)] = "\0".join(read.found)
            reads = inherited - seen
            seen |= reads
        return found

    def now(self, files: Files) -> Dependencies:
        """The same places, with what they hold at present."""
        return Dependencies(
            {path: files.get(path).digest for path in self.files},
            {stem: suffix_at(files, stem) for stem in self.probes},
            {key: "\0".join(Search.run(files, *key.split("\0")).found) for key in self.searches},
        )

    @property
    def unparsed(self) -> list[str]:
        """The imported files in which a name was sought, and that cannot be parsed."""
        return [path for key, path in self.searches.items() if key == f"{UNPARSED}\0{path}"]

    def hold(self, files: Files) -> bool:
        return self == self.now(files)


def suffix_at(files: Files, stem: str, extension: str = ".py") -> str:
    """What completes `stem` to a module's file; `os.sep` for a namespace package, or else ""."""
    folder, _, name = stem.rpartition(os.sep)
    entries = files.listing(folder or os.sep)
    inside = files.listing(stem) if name in entries else frozenset()
    if f"__init__{extension}" in inside:
        return f"{os.sep}__init__{extension}"
    return extension if name + extension in entries else os.sep if inside else ""
