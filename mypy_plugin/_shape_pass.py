"""Runs the shape pass on one of mypy's modules and reports what it finds."""

from __future__ import annotations

import os
import warnings
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING

from mypy.nodes import MypyFile
from mypy.options import Options

from shapecheck._columns import in_characters
from shapecheck._ignore_lines import IgnoreLines
from shapecheck._settings import Settings

from ._answers import edit_answers
from ._codes import ERROR_CODES
from ._imports import imported_modules
from ._internals import ModuleCheck, import_folders

if TYPE_CHECKING:
    from shapecheck._interpreter.checker import Checker


class ShapePass:
    """Keeps the checkers of one mypy run, or of one update of the daemon."""

    def __init__(self, options: Options, settings: Settings) -> None:
        self._options = options
        self._settings = settings
        self._checkers: dict[tuple[str, ...], Checker] = {}
        self._update: object = None

    def stub_errors(self) -> list[str]:
        """An error line for each mistake in the user's own stubs."""
        return [
            f"{os.path.relpath(path)}:{found.span.line}: error: {found.message}  [{found.code}]"
            for path, found in self._checker(()).stub_problems()
        ]

    def run(self, module: ModuleCheck) -> dict[str, str]:
        """Report on a module, and return the other modules that were read, with their paths."""
        tree = module.tree
        if self._settings.excludes(tree.path):
            return {}
        if module.update_token() is not self._update:
            self._update = module.update_token()
            self._checkers.clear()
        shadows = {pair[0]: pair[1] for pair in self._options.shadow_file or ()}
        checker = self._checker(self._search_path(module))
        try:
            source = decode_source(Path(shadows.get(tree.path, tree.path)).read_bytes())
            with warnings.catch_warnings(action="ignore"):
                report = checker.check(tree.path, tree.fullname, source)
        except (OSError, SyntaxError, ValueError, RecursionError) as error:
            # mypy also takes `-c` text, and syntax newer than the Python that runs it.
            module.note(f"Shapes were not checked in this file: {error}")
            return {}
        lines, ignore_lines = source.split("\n"), IgnoreLines(source)
        for found in report.findings:
            span, code = in_characters(found.span, lines), ERROR_CODES[found.code]
            module.error(span, found.message, code, found.notes, ignore_lines.of(found.span))
        edit_answers(module, report.reveals, source)
        return report.files_read

    def folders_searched(self, module: ModuleCheck) -> list[str]:
        """The folders in which the pass has looked for modules, found or not."""
        checker = self._checkers.get(self._search_path(module))
        # Look-ups are remembered, so these are the folders of every module checked so far.
        return checker.project.folders_searched if checker else []

    def _checker(self, search_path: tuple[str, ...]) -> Checker:
        # A project without tensors never pays for this import.
        from shapecheck._interpreter.checker import Checker

        if search_path not in self._checkers:
            self._checkers[search_path] = Checker(
                search_path, stub_paths=self._settings.stub_paths, is_reported=self._is_project_file
            )
        return self._checkers[search_path]

    def _search_path(self, module: ModuleCheck) -> tuple[str, ...]:
        """Where mypy finds imports. It keeps its source roots to itself, so infer those."""
        first, last = self._folders
        names = imported_modules(module.tree, module.modules)
        trees = [module.tree, *(module.modules[name] for name in names if name in module.modules)]
        roots = [
            _root_of(tree)
            for tree in trees
            if not tree.is_stub and self._is_project_file(tree.path)
        ]
        return tuple(dict.fromkeys(map(os.path.abspath, [*first, *roots, os.curdir, *last])))

    def _is_project_file(self, path: str) -> bool:
        # Whether mypy happens to be given the file must not matter: a module's cached findings
        # are reused in runs on other sets of files.
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)
        return not is_installed and not self._settings.excludes(path)

    @cached_property
    def _folders(self) -> tuple[list[str], list[str]]:
        return import_folders(self._options)


def _root_of(tree: MypyFile) -> str:
    levels = tree.fullname.count(".") + 1 + tree.is_package_init_file()
    return os.path.normpath(os.path.join(tree.path, *[os.pardir] * levels))
