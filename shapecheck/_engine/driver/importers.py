"""Finds the files of a project that may use some names of a module, directly or through others.

A module's findings rest on how it is used, and must not rest on which files one run is given. So
the whole project is searched, and the check comes to depend on that search.
"""

from __future__ import annotations

import ast
import os
from contextlib import suppress
from typing import Any, TypeAlias

from shapecheck._engine.source import project, syntax
from shapecheck._engine.source.dependencies import Reads, Search
from shapecheck._engine.source.files import UNREADABLE, Files
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.sources import Source
from shapecheck._settings import Settings

_MAX_FILES = 16
_MAX_IMPORTS_BETWEEN = 4

Names: TypeAlias = frozenset[str]


class Importers:
    def __init__(self, files: Files, settings: Settings) -> None:
        self._files, self._settings = files, settings

    def of(self, source: Source, names: Names, reads: Reads) -> list[tuple[Source, Names]]:
        """The other files that may lead to `names` in `source`, each with its names that do."""
        users = {source.path: (source, leading_to(names, source))}

        def search(used: str, word: str) -> list[str]:
            return self._search(users[used][0], word, source.roots, reads)

        def admit(used: str, path: str) -> bool:
            names = users[used][1]
            reads.add(file := self._files.get(path))
            passes_on = path.endswith("__init__.py") and file.may_import_star
            if passes_on or any(map(file.may_use, names)):
                _, module, root = project.locate(path)
                user = Source(file, module, tuple(dict.fromkeys((root, *source.roots))))
                with suppress(*UNREADABLE):
                    users[path] = user, leading_to(names, user)
            return path in users

        if self._settings.is_in_project(source.path):
            project.nearest_importers(source.path, search, admit, _MAX_IMPORTS_BETWEEN, _MAX_FILES)
        return list(users.values())[1:]

    def _search(self, used: Source, word: str, roots: Roots, reads: Reads) -> list[str]:
        # Packages that are installed side by side are not one project.
        package = used.name.partition(".")[0]
        tops = [
            os.path.join(top, package) if project.holds_installed(self._files, top) else top
            for top in project.outermost(roots)
        ]
        searches = [Search.run(self._files, "importers", top, word) for top in tops]
        reads.update(searches)
        return [path for s in searches for path in s.found if self._settings.is_in_project(path)]


def leading_to(names: Names, source: Source) -> Names:
    """`names`, and those under which a module imports them or defines something that uses them."""
    body = source.tree.body
    imports = [alias for s in body if isinstance(s, ast.ImportFrom) for alias in s.names]
    names |= {alias.asname for alias in imports if alias.asname and alias.name in names}
    definitions = [s for s in body if isinstance(s, (ast.ClassDef, ast.FunctionDef))]
    while more := {d.name for d in definitions if names & mentioned(d)} - names:
        names |= more
    return names


@syntax.remembered
def mentioned(code: Any) -> Names:
    """The names and attributes that code reads, other than in `super(Name, self)`."""
    nodes = syntax.walk(code)
    supers = [
        node for node in nodes if type(node) is ast.Call and syntax.last_name(node) == "super"
    ]
    ignored = {argument for call in supers for argument in call.args}
    read = [n for n in nodes if type(n) in (ast.Name, ast.Attribute) and n not in ignored]
    return frozenset(map(syntax.last_name, read))
