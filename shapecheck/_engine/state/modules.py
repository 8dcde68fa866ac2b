"""The modules that a session has imported, which all its checks share.

Each module knows what its kept values were computed from. After an edit, only those modules that
read the edited file start afresh.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck._engine.source.dependencies import Dependencies, Memo, Reads
from shapecheck._engine.source.files import Files
from shapecheck._engine.source.finder import Finder, Location, Roots
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state.policy import Policy
from shapecheck._engine.state.values import External, Module


class Modules:
    """`policy` is for their top-level statements, whichever check needs one first.

    `command_line` holds the arguments with which scripts are taken to be run.
    """

    def __init__(
        self, files: Files, finder: Finder, policy: Policy, command_line: Sequence[str] = ()
    ) -> None:
        self.files, self._finder, self.policy = files, finder, policy
        self.command_line = command_line
        self._by_location: dict[Location, Module] = {}
        self._names: dict[str, set[str]] = {}
        self._by_name: dict[tuple[str, Roots], Memo[Module | External | None]] = {}

    def find(self, name: str, roots: Roots) -> Memo[Module | External | None]:
        """An `External` for a module that exists and is not followed."""
        memo = self._by_name.get((name, roots))
        if memo is None:
            found = self._finder.find(name, roots)
            reads: Reads = {found} if found.reads else set()
            memo = self._by_name[name, roots] = Memo(self._module(name, found.value, reads), reads)
        return memo

    def behind(self, name: str) -> Memo[Module | External | None]:
        """The installed module for which one of our stubs stands only in part."""
        found = self._finder.find(name, ())
        reads: Reads = {found}
        return Memo(self._module(name, found.value and found.value.behind, reads), reads)

    def version(self, package: str) -> Memo[tuple[int, ...]]:
        return self._finder.version(package)

    def is_imported(self, path: str) -> bool:
        return path in self._names

    def names_of(self, paths: Iterable[str]) -> set[str]:
        """The names under which these files were imported."""
        return {name for path in paths for name in self._names.get(path, ())}

    def refresh(self) -> None:
        """Drop whatever was computed from files that have since changed."""
        self._finder.forget()
        self._by_name.clear()
        for location, module in self._by_location.items():
            is_edited = module.source and module.source.file is not self.files.get(location.path)
            if is_edited or not Dependencies.of(module.reads).hold(self.files):
                module.reset(self._source(location))

    def _module(
        self, name: str, location: Location | None, reads: Reads
    ) -> Module | External | None:
        if location is None:
            return None
        if self._finder.is_opaque(location, reads):
            return External(name)
        if location not in self._by_location:
            # A relative import may have asked for it under another name.
            name = location.name
            self._by_location[location] = Module(name, self._source(location), location.roots)
            self._names.setdefault(location.path, set()).add(name)
        return self._by_location[location]

    def _source(self, location: Location) -> Source | None:
        if not location.path:
            return None
        file = self.files.get(location.path)
        return Source(file, location.name, location.roots, location.is_installed)
