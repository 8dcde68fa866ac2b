"""A file as a module, and what its top level binds."""

from __future__ import annotations

import ast
import os
from functools import cached_property
from importlib import import_module

from shapecheck._engine.source import changes, project, syntax
from shapecheck._engine.source.files import UNREADABLE, File
from shapecheck._engine.source.outline import Outline

STUB_FOLDER = import_module("shapecheck.stubs").__path__[0]
_DECLARATIONS = (*syntax.DEFINITIONS, ast.Import, ast.ImportFrom)
_PLAIN_STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)


class Source:
    """`roots` are the project's folders in which its imports are sought first."""

    def __init__(
        self, file: File, name: str, roots: tuple[str, ...] = (), is_installed: bool = False
    ) -> None:
        self.file, self.path, self.name = file, file.path, name
        self.roots, self.is_installed = roots, is_installed
        self.is_stub = file.path.endswith(".pyi")
        self.is_package = os.path.basename(file.path).startswith("__init__.")
        self._asked: dict[str, list[ast.stmt]] = {}

    @cached_property
    def tree(self) -> ast.Module:
        """Raises what reading or parsing the file raises."""
        return self.file.tree

    @cached_property
    def _outline(self) -> Outline | None:
        is_ours = self.path.startswith(STUB_FOLDER + os.sep)
        return Outline(self.file.text, self.path) if is_ours else None

    @cached_property
    def _body(self) -> list[ast.stmt]:
        try:
            return self._outline.rest if self._outline else self.tree.body
        except UNREADABLE:
            return []

    def binders(self, name: str) -> list[ast.stmt]:
        """The top-level statements that bind `name`; for "*", those with a star import."""
        if name not in self._asked:
            found = self._binders.get(name, [])
            if self._outline and (definitions := self._outline.definitions(name)):
                found = sorted(found + definitions, key=lambda statement: statement.lineno)
            self._asked[name] = found
        return self._asked[name]

    @property
    def is_readable(self) -> bool:
        return bool(self._body)

    @cached_property
    def is_script(self) -> bool:
        """Whether it is meant to be run: it asks if it is, or it acts and is in no package."""
        if any(map(syntax.is_main_block, self._body)):
            return True
        is_alone = "." not in self.name and not self.is_package
        return is_alone and not all(isinstance(s, _DECLARATIONS) for s in self._body)

    @cached_property
    def _binders(self) -> dict[str, list[ast.stmt]]:
        found: dict[str, list[ast.stmt]] = {}
        for statement in self._body:
            for name in dict.fromkeys(syntax.bound_names(statement)):
                found.setdefault(name, []).append(statement)
        return found

    @cached_property
    def imported_packages(self) -> frozenset[str]:
        """The top-level packages that its top level imports from."""
        found: list[str] = []
        for node in (inner for top in self._body for inner in syntax.statements_in(top)):
            if isinstance(node, ast.Import):
                found += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found.append(node.module)
        return frozenset(name.partition(".")[0] for name in found)

    @cached_property
    def imported_modules(self) -> list[str]:
        """The modules that it imports from anywhere, by their absolute names."""
        found: list[str] = []
        for top in self._body:
            for node in syntax.statements_in(top, into_definitions=True):
                if isinstance(node, ast.Import):
                    found += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom):
                    found.append(self.absolute_name(node))
        return found

    def absolute_name(self, node: ast.ImportFrom) -> str:
        if not node.level:
            return node.module or ""
        package = self.name.split(".")
        if self.roots and not self.is_stub and node.level >= len(package) + self.is_package:
            # It leaves the packages that its name tells of, so there is a namespace package.
            folder = os.path.normpath(os.path.join(self.path, *[os.pardir] * node.level))
            return ".".join(filter(None, [project.folder_name(folder), node.module]))
        package = package[: max(len(package) - node.level + self.is_package, 0)]
        return ".".join([*package, *filter(None, [node.module])])

    @cached_property
    def starred_modules(self) -> frozenset[str]:
        """The last names of the modules that it imports everything from."""
        nested = [inner for top in self.binders("*") for inner in syntax.statements_in(top)]
        stars = [s for s in nested if isinstance(s, ast.ImportFrom) and s.names[0].name == "*"]
        return frozenset((star.module or "").rpartition(".")[2] for star in stars)

    @cached_property
    def stars_only_declare(self) -> bool:
        """Whether all its star imports are for type checkers, and so hide no builtin in a run."""
        return all(
            isinstance(top, ast.If)
            and syntax.is_for_type_checkers(top)
            and not any("*" in syntax.bound_names(statement) for statement in top.orelse)
            for top in self.binders("*")
        )

    @cached_property
    def rebound_globals(self) -> frozenset[str]:
        """The names in its `global` statements."""
        return changes.declared_global(self._body if self.file.may_use("global") else [])

    @cached_property
    def effects(self) -> list[tuple[ast.stmt, bool]]:
        """The statements by which importing it may change others, and whether each must run."""
        # A file that imports nothing of its project does not need it.
        from shapecheck._engine.source import effects

        return effects.of_module(self.file)

    def may_bind(self, name: str) -> bool:
        """False only if the module has no such global. It spares parsing, and decides nothing."""
        return self.file.may_use(name) or self.file.may_import_star

    def exports(self, name: str) -> bool:
        """Whether a star import may give `name`."""
        return self.may_bind(name) and (self._exported is None or name in self._exported)

    def loads_submodule(self, name: str) -> bool:
        """Whether a star import of this package gives its submodule `name`."""
        return bool(self.binders(name)) or name in self._submodules

    @cached_property
    def _submodules(self) -> frozenset[object]:
        """The submodules that its top level imports from, and the names that `__all__` is given."""
        found: list[object] = []
        paths: list[str] = []
        for node in (inner for top in self._body for inner in syntax.statements_in(top)):
            if isinstance(node, ast.Import):
                paths += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level <= 1:
                base = ".".join(filter(None, [self.name if node.level else "", node.module]))
                paths += [f"{base}.{alias.name}" for alias in node.names]
            elif isinstance(node, _PLAIN_STATEMENTS) and "__all__" in syntax.names_in(node):
                found += [part.value for part in syntax.walk(node) if type(part) is ast.Constant]
        prefix = f"{self.name}."
        inside = [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]
        return frozenset([*found, *[path.partition(".")[0] for path in inside]])

    @cached_property
    def _exported(self) -> frozenset[object] | None:
        """The names in `__all__`, if it is written out once and never changed."""
        match self.binders("__all__"):
            case [ast.Assign(value=ast.List(elts=names) | ast.Tuple(elts=names))]:
                listed = [name.value for name in names if isinstance(name, ast.Constant)]
                is_changed = changes.is_changed_in_place("__all__", self.tree, self.file.text)
                return frozenset(listed) if len(listed) == len(names) and not is_changed else None
        return None
