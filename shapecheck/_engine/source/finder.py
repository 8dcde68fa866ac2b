"""Finds the stub or the source of a module, as Python's import system would.

A file's imports are sought in its `roots`, the project's folders, and then in the environment. An
installed module has no roots, so it means the same to every file and is loaded once for them all.

A relative import that leaves a file's known packages starts from a folder, by `folder_name`.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from shapecheck._engine.source import idioms, project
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
    # For one of our stubs, the installed module that gives whatever names it lacks.
    behind: Location | None = None
    # Another name of a namespace package, under which its submodules go.
    stands_for: str = ""


def _stub_name(name: str) -> str:
    """The name under which the stub of a module is filed."""
    for copy, original in idioms.STUB_COPIES.items():
        if f"{name}.".startswith(f"{copy}."):
            return original + name.removeprefix(copy)
    return name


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

        That rules out a plotting library, but not a module that builds on a library of layers.
        """
        if not location.is_compiled or location.folders or location.path.endswith(".pyi"):
            return False
        return not self._imports_layers(location.path, reads)

    def _find(self, name: str, roots: Roots, reads: Reads) -> Location | None:
        if os.path.isabs(name):
            return self._find_source(name, roots, reads)
        *packages, last = _stub_name(name).split(".")
        folders = [os.path.join(root, *packages) for root in self._stub_paths]
        # Stubs are covered as a whole by the digest of the checker.
        stems = (os.path.join(folder, last) for folder in dict.fromkeys(folders))
        stub = self._at(name, stems, set(), ".pyi") if last else None
        if name.partition(".")[0] in idioms.MODELLED_PACKAGES:
            return stub
        if stub and not roots and name.startswith("_") and stub.path.startswith(STUB_FOLDER):
            # A helper of our stubs stands for no installed module.
            return stub
        real = self._find_source(name, roots, reads) if last else None
        if stub is None or not stub.path:
            return real or stub
        is_ours = stub.path.startswith(STUB_FOLDER)
        if is_ours and real and real.path and not real.is_installed:
            # The project's own module only happens to have a library's name.
            return real
        stub = stub._replace(folders=real.folders if real else (), roots=() if is_ours else roots)
        if real is None:
            return stub
        behind = real if is_ours and real.path else None
        return stub._replace(
            is_installed=real.is_installed, is_compiled=real.is_compiled, behind=behind
        )

    def _find_source(self, name: str, roots: Roots, reads: Reads) -> Location | None:
        if parent := name.rpartition(".")[0]:
            reads.add(memo := self.find(parent, roots))
            return memo.value and self._submodule(name, memo.value, roots, reads)
        if os.path.isabs(name):
            return self._package_at(project.folder_named(name), roots, reads)
        if name in sys.stdlib_module_names:
            return None
        found = self._search(name, (*roots, *self._environment), reads)
        if not (found and found.path) and (served := self._editable(name, reads)):
            portions = found.folders if found and not served.path else ()
            found = served._replace(folders=(*portions, *served.folders))
        if found is None:
            return self._package_around(name, roots, reads)
        places = found.folders or (found.path,)
        if any(os.path.dirname(place) in roots for place in places):
            return found._replace(roots=roots)
        if name in idioms.UNREAD_PACKAGES:
            return None
        is_compiled = (
            bool(found.path)
            and any(self._has_extensions(folder, reads) for folder in found.folders)
            and not self._imports_layers(found.path, reads)
        )
        return found._replace(is_installed=True, is_compiled=is_compiled)

    def _submodule(
        self, name: str, package: Location, roots: Roots, reads: Reads
    ) -> Location | None:
        own_name = f"{package.stands_for or package.name}.{name.rpartition('.')[2]}"
        if own_name != name:
            # However it is spelled, one file is one module.
            reads.add(memo := self.find(own_name, roots))
            return memo.value
        if found := self._search(name, package.folders, reads):
            return package._replace(name=name, path=found.path, folders=found.folders, behind=None)
        served = None if package.path else self._editable(name, reads)
        return served and served._replace(is_installed=True)

    def _package_at(self, folder: str, roots: Roots, reads: Reads) -> Location:
        """The package in a folder, under its absolute name if it has one."""
        for root in roots:
            parts = os.path.relpath(folder, root).split(os.sep) if folder.startswith(root) else [""]
            if all(map(str.isidentifier, parts)):
                reads.add(memo := self.find(".".join(parts), roots))
                if memo.value and folder in memo.value.folders:
                    return memo.value
        reads.add(Probe(folder, suffix := suffix_at(self._files, folder)))
        path = folder + suffix if "__init__" in suffix else ""
        return Location(project.folder_name(folder), path, (folder,), roots)

    def _package_around(self, name: str, roots: Roots, reads: Reads) -> Location | None:
        """A file may import the namespace package that it is in, wherever the root of that is."""
        parts = roots[0].split(os.sep) if roots else []
        if not name or name not in parts:
            return None
        folder = os.sep.join(parts[: len(parts) - parts[::-1].index(name)])
        package = self._package_at(folder, roots, reads)
        return Location(name, "", (folder,), roots, stands_for=package.name)

    def _editable(self, name: str, reads: Reads) -> Location | None:
        """What the import hook of an editable install gives. Python asks those last."""
        searches = [Search.run(self._files, "editable", site) for site in self._environment]
        reads.update(searches)
        stems = dict(entry.split("=", 1) for s in reversed(searches) for entry in s.found)
        if name in stems:
            return self._at(name, [stems[name]], reads)
        is_namespace = any(served.startswith(f"{name}.") for served in stems)
        return Location(name, "", (), ()) if is_namespace else None

    def _search(self, name: str, folders: Sequence[str], reads: Reads) -> Location | None:
        last = name.rpartition(".")[2]
        stems = (os.path.join(folder, last) for folder in dict.fromkeys(folders))
        return self._at(name, stems, reads)

    def _at(
        self, name: str, stems: Iterable[str], reads: Reads, extension: str = ".py"
    ) -> Location | None:
        portions = []
        for stem in stems:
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
