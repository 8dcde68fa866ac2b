"""Runs the shape pass on one of mypy's modules and reports what it finds."""

from __future__ import annotations

import os
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from mypy.nodes import MypyFile
from mypy.options import Options

from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source.dependencies import Dependencies
from shapecheck._settings import Settings

from ._imports import imported_modules
from ._internals import ModuleCheck, import_folders
from ._shadows import Shadows


class ShapePass:
    """Keeps the session of one mypy run, or of one update of the daemon."""

    def __init__(self, options: Options, settings: Settings, shadows: Shadows) -> None:
        self._options = options
        self._settings = settings
        self._shadows = shadows
        self._session = self._new_session()
        self._update: object = None

    def stub_errors(self) -> list[str]:
        """An error line for each mistake in the user's own stubs."""
        return [
            f"{os.path.relpath(path)}:{found.span.line}: error: {found.message}  [{found.code}]"
            for path, found in self._session.checker.stub_problems()
        ]

    def run(self, module: ModuleCheck) -> tuple[Dependencies, set[str]]:
        """Report on a module, and return what that read, also as the names of modules."""
        tree = module.tree
        if self._settings.excludes(tree.path):
            return Dependencies({}, {}, {}), set()
        if module.update_token() is not self._update:
            self._update = module.update_token()
            self._session = self._new_session()
        try:
            source = decode_source(Path(self._shadows.file_for(tree.path)).read_bytes())
            report = self._session.check(
                Unit(tree.path, tree.fullname, self._roots(module), source)
            )
        except (OSError, SyntaxError, ValueError, RecursionError) as error:
            # mypy also takes `-c` text, and syntax newer than the Python that runs it.
            module.note(f"Shapes were not checked in this file: {error}")
            return Dependencies({}, {}, {}), set()
        # These two are imported only for the few modules that need them.
        if report.findings:
            from ._reporting import report_findings

            report_findings(module, report, source, self._session.files)
        if report.reveals or "assert_type" in source:
            from ._answers import edit_answers

            edit_answers(module, report.reveals)
        read = self._session.checker.modules.names_of(report.dependencies.files)
        return report.dependencies, read - {tree.fullname}

    def _new_session(self) -> Session:
        session = Session(self._folders[1], self._settings)
        self._shadows.apply(session.update)
        return session

    def _roots(self, module: ModuleCheck) -> tuple[str, ...]:
        """Where mypy finds the project's modules. It keeps these to itself, so infer them."""
        names = imported_modules(module.tree, module.modules)
        trees = [module.tree, *(module.modules[name] for name in names if name in module.modules)]
        is_ours = self._settings.is_in_project
        roots = [_root_of(tree) for tree in trees if not tree.is_stub and is_ours(tree.path)]
        return tuple(dict.fromkeys(map(os.path.abspath, [*self._folders[0], *roots, os.curdir])))

    @cached_property
    def _folders(self) -> tuple[list[str], list[str]]:
        return import_folders(self._options)


def _root_of(tree: MypyFile) -> str:
    levels = tree.fullname.count(".") + 1 + tree.is_package_init_file()
    return os.path.normpath(os.path.join(tree.path, *[os.pardir] * levels))
