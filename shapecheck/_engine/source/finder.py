"""Finds the stub or the source of a module, as Python's import system would.

A file's imports are sought in its `roots`, the project's folders, and then in the environment. An
installed module has no roots, so it means the same to every file and is loaded once for them all.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from shapecheck._engine.source import idioms
from shapecheck._engine.source.dependencies import Memo, Probe, Reads, Search, suffix_at
from shapecheck._engine.source.files import Files
from shapecheck._engine.source.sources import STUB_FOLDER, Source

Roots: TypeAlias = tuple[str, ...]


class Location(NamedTuple):
    name: str
    # Empty for a namespace package.
    path: str
    # Where its submodules are.
    folders: tuple[str, ...]
    roots: Roots
    is_installed: bool = False
    # Whether it is part of an installed package that computes in extension modules.
    is_compiled: bool = False


class Finder:
    def __init__(self, files: Files, environment: Sequence[str], stub_paths: Sequence[str]) -> None:
        self._files, self._environment = files, tuple(map(os.path.abspath, environment))
        self._stub_paths = [*map(os.path.abspath, stub_paths), STUB_FOLDER]
        self._found: dict[tuple[str, Roots], Memo[Location | None]] = {}
        self._versions: dict[str, Memo[tuple[int, ...]]] = {}

    def forget(self) -> None:
        """Files have come or gone."""
        self._found.clear()
        self._versions.clear()

    def find(self, name: str, roots: Roots) -> Memo[Location | None]:
        if (name, roots) not in self._found:
            reads: Reads = set()
            self._found[name, roots] = Memo(self._find(name, roots, reads), reads)
        return self._found[name, roots]

    def version(self, package: str) -> Memo[tuple[int, ...]]:
        """Empty if the package is not installed."""
        if package not in self._versions:
            search = Search.run(self._files, "version", package, *self._environment)
            self._versions[package] = Memo(tuple(map(int, search.found)), {search})
        return self._versions[package]

    def is_opaque(self, location: Location, reads: Reads) -> bool:
        """Whether following a module cannot yield a shape, as its arrays come from compiled code.

        That rules out matplotlib and its like, but not a module that builds on a library of layers.
        """
        if not location.is_compiled or location.folders or location.path.endswith(".pyi"):
            return False
        return not self._imports_layers(location.path, reads)

    def _find(self, name: str, roots: Roots, reads: Reads) -> Location | None:
        *packages, last = name.split(".")
        folders = [os.path.join(root, *packages) for root in self._stub_paths]
        # Stubs are covered as a whole by the digest of the checker.
        stub = self._search(name, folders, set(), ".pyi") if last else None
        if name.partition(".")[0] in idioms.MODELLED_PACKAGES:
            return stub
        real = self._find_source(name, roots, reads) if last else None
        if stub is None or not stub.path:
            return real or stub
        is_ours = stub.path.startswith(STUB_FOLDER)
        stub = stub._replace(folders=real.folders if real else (), roots=() if is_ours else roots)
        return stub._replace(is_installed=real.is_installed) if real else stub

    def _find_source(self, name: str, roots: Roots, reads: Reads) -> Location | None:
        if parent := name.rpartition(".")[0]:
            reads.add(memo := self.find(parent, roots))
            package = memo.value
            found = package and self._search(name, package.folders, reads)
            return (
                package
                and found
                and package._replace(name=name, path=found.path, folders=found.folders)
            )
        if name in sys.stdlib_module_names:
            return None
        found = self._search(name, (*roots, *self._environment), reads)
        if found is None:
            return None
        places = found.folders or (found.path,)
        if any(os.path.dirname(place) in roots for place in places):
            return found._replace(roots=roots)
        is_compiled = (
            bool(found.path)
            and any(self._has_extensions(folder, reads) for folder in found.folders)
            and not self._imports_layers(found.path, reads)
        )
        return found._replace(is_installed=True, is_compiled=is_compiled)

    def _search(
        self, name: str, folders: Sequence[str], reads: Reads, extension: str = ".py"
    ) -> Location | None:
        portions = []
        for folder in dict.fromkeys(folders):
            stem = os.path.join(folder, name.rpartition(".")[2])
            suffix = suffix_at(self._files, stem, extension)
            reads.add(Probe(stem, suffix))
            if suffix == os.sep:
                portions.append(stem)
            elif suffix:
                return Location(name, stem + suffix, () if suffix == extension else (stem,), ())
        return Location(name, "", tuple(portions), ()) if portions else None

    def _has_extensions(self, package: str, reads: Reads) -> bool:
        reads.add(search := Search.run(self._files, "extensions", package))
        return bool(search.found)

    def _imports_layers(self, path: str, reads: Reads) -> bool:
        reads.add(file := self._files.get(path))
        if not any(map(file.may_use, idioms.LAYER_PACKAGES)):
            return False
        return not idioms.LAYER_PACKAGES.isdisjoint(Source(file, "").imported_packages)
