"""Finds the files that the command line names, and where their imports are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from shapecheck._engine.source.project import SourceFile, locate, may_hold_sources
from shapecheck._settings import Settings

_SUFFIXES = (".py", ".ipynb")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


class Found(NamedTuple):
    """The files to check, and a (path, reason) for each path that yielded none but should have."""

    files: list[SourceFile]
    problems: list[tuple[str, str]]


def find_files(paths: Iterable[str], settings: Settings) -> Found:
    """Expand folders, in a fixed order and with each file once."""
    files: dict[str, SourceFile] = {}
    problems: list[tuple[str, str]] = []
    for given in map(os.path.normpath, paths):
        is_folder = os.path.isdir(given)
        if settings.excludes(given, is_folder=is_folder):
            continue
        known_problems = len(problems)
        inside = list(_walk(given, settings, problems)) if is_folder else [given]
        if not inside and len(problems) == known_problems:
            problems.append((given, "There are no .py or .ipynb files in this folder"))
        for path in inside:
            if not settings.excludes(path):
                files.setdefault(os.path.realpath(path), locate(path))
    return Found(list(files.values()), problems)


def _walk(top: str, settings: Settings, problems: list[tuple[str, str]]) -> Iterator[str]:
    def refused(error: OSError) -> None:
        problems.append((os.path.normpath(error.filename), f"Cannot read folder: {error.strerror}"))

    for folder, subfolders, names in os.walk(top, onerror=refused):
        subfolders[:] = [
            name for name in sorted(subfolders) if _is_searched(folder, name, settings)
        ]
        for name in sorted(names):
            if name.endswith(_SUFFIXES) and not name.startswith("."):
                yield os.path.normpath(os.path.join(folder, name))


def _is_searched(parent: str, name: str, settings: Settings) -> bool:
    path = os.path.join(parent, name)
    return may_hold_sources(path) and not settings.excludes(path, is_folder=True)


def roots_of(file: SourceFile) -> tuple[str, ...]:
    """Where a file's imports are sought in its project: its own root first, so neighbours win."""
    here = os.getcwd()
    tops = [*_project_folders(file.root), here]
    # The working folder may be anywhere, and hides a project's module only from nearer the file.
    tops.sort(key=lambda top: -len(top) * (file.root + os.sep).startswith(top + os.sep))
    folders = [file.root, *[folder for top in tops for folder in (top, os.path.join(top, "src"))]]
    return tuple(dict.fromkeys(folders))


@cache
def _project_folders(folder: str) -> tuple[str, ...]:
    """The nearest project at or above `folder`, and the repository that holds it."""
    if os.path.exists(os.path.join(folder, ".git")):
        return (folder,)
    parent = os.path.dirname(folder)
    outer = () if parent == folder else _project_folders(parent)
    if any(os.path.exists(os.path.join(folder, name)) for name in _PROJECT_FILES):
        return (folder, *[top for top in outer if os.path.exists(os.path.join(top, ".git"))])
    return outer
