"""Finds the folders of the packages that the checked code would import."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Iterator, Sequence

from shapecheck._tools.errors import ToolError

_LOCAL_NAMES = (".venv", "venv")
_PRINT_PATH = "import sys; print(ascii([folder for folder in sys.path if folder]))"


def package_folders(executable: str | None, paths: Sequence[str]) -> list[str]:
    """The folders in the order of search, for a run on `paths`.

    Only an `executable` that the user names is run.
    """
    return list(dict.fromkeys(_path_of(executable) if executable else _default_path(paths)))


def _default_path(paths: Sequence[str]) -> list[str]:
    given = [path if os.path.isdir(path) else os.path.dirname(path) for path in paths]
    nearest = map(_local_environment, dict.fromkeys(map(os.path.abspath, [os.curdir, *given])))
    local = next(filter(None, nearest), None)
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    if active and os.path.realpath(active) == os.path.realpath(sys.prefix):
        # pre-commit activates the hook's own environment, which lacks the project's packages.
        return [*sys.path, *_site_folders(local)]
    # conda's base environment is often active for no reason, so a local one comes before it.
    prefix = os.environ.get("VIRTUAL_ENV") or local or active
    first = [os.path.abspath(f) for f in os.environ.get("PYTHONPATH", "").split(os.pathsep) if f]
    return [*first, *_site_folders(prefix), *sys.path]


def _path_of(executable: str) -> list[str]:
    import subprocess

    try:
        command = [executable, "-c", _PRINT_PATH]
        done = subprocess.run(command, capture_output=True, check=True, timeout=60)
        return [str(folder) for folder in ast.literal_eval(done.stdout.splitlines()[-1].decode())]
    except (OSError, subprocess.SubprocessError, ValueError, LookupError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or "it did not answer as a Python does"
        raise ToolError(f"{executable}: error: Cannot use this Python: {reason}") from None


def _local_environment(folder: str) -> str | None:
    """The nearest one at or above `folder`, up to the top of the repository."""
    while True:
        for name in _LOCAL_NAMES:
            if os.path.isfile(os.path.join(folder, name, "pyvenv.cfg")):
                return os.path.join(folder, name)
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)


def _site_folders(prefix: str | None) -> Iterator[str]:
    """An environment's `site-packages`, and the folders that its `.pth` files add."""
    if not prefix:
        return
    lib = os.path.join(prefix, "lib")
    for parent in [os.path.join(prefix, "Lib"), *_entries(lib, r"(python|pypy)\d.*")]:
        if os.path.isdir(site := os.path.join(parent, "site-packages")):
            yield site
            for file in _entries(site, r".*\.pth"):
                lines = [line.strip() for line in _text(file).splitlines() if line.strip()]
                added = [os.path.normpath(os.path.join(site, line)) for line in lines]
                yield from filter(os.path.isdir, added)


def _entries(folder: str, pattern: str) -> list[str]:
    try:
        names = sorted(filter(re.compile(pattern).fullmatch, os.listdir(folder)))
    except OSError:
        return []
    return [os.path.join(folder, name) for name in names]


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
