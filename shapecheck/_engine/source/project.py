"""The files of a project: which there are, what they are called, and which import which."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from shapecheck._engine.source.files import UNREADABLE, File, Files

_SKIPPED_FOLDERS = ("__pycache__", "site-packages", "node_modules")
_EXTENSIONS = (".so", ".pyd")
_HOOKS = ("__editable__", "_editable_impl_")
# A run from a home folder must not read the whole disk. The nearest folders come first.
_MAX_FOLDERS, _MAX_FILES = 2000, 5000


class SourceFile(NamedTuple):
    """A file to check, with its module's name and the folder from which that name is imported."""

    path: str
    module: str
    root: str


def locate(path: str) -> SourceFile:
    """Name a file's module after the packages around it."""
    root, name = os.path.split(os.path.abspath(path))
    stem, suffix = os.path.splitext(name)
    if suffix == ".ipynb":
        return SourceFile(path, "__main__", root)
    parts = [] if stem == "__init__" else [stem]
    inside = [*parts]
    folder = root
    # As in mypy, the top package is the highest folder with an `__init__.py`; those between it
    # and the file need none.
    while os.path.basename(folder).isidentifier():
        is_package = os.path.isfile(os.path.join(folder, "__init__.py"))
        folder, package = os.path.split(folder)
        inside.insert(0, package)
        if is_package:
            root, parts = folder, [*inside]
    return SourceFile(path, ".".join(parts) or stem, root)


def folder_name(folder: str) -> str:
    """A name for a package that is known only by where it is: its path, with no dot in it."""
    return folder.replace("%", "%25").replace(".", "%2E")


def folder_named(name: str) -> str:
    return name.replace("%2E", ".").replace("%25", "%")


def may_hold_sources(folder: str) -> bool:
    name = os.path.basename(folder)
    is_environment = os.path.exists(os.path.join(folder, "pyvenv.cfg"))
    return not (name.startswith(".") or name in _SKIPPED_FOLDERS or is_environment)


def holds_installed(files: Files, folder: str) -> bool:
    return any(name.endswith(".dist-info") for name in files.listing(folder))


def importers(files: Files, root: str, word: str) -> list[str]:
    """The files below `root` that may import a module whose last name is `word`."""
    if root not in files.below:
        files.below[root] = _modules_below(files, root)
    return [path for path in files.below[root] if word in files.get(path).imported_words]


def outermost(roots: Sequence[str]) -> list[str]:
    return [root for root in roots if not any(root.startswith(other + os.sep) for other in roots)]


def nearest_importers(
    path: str,
    search: Callable[[str, str], Iterable[str]],
    admit: Callable[[str, str], bool],
    max_imports: int,
    max_files: int,
) -> list[str]:
    """The files that lead to `path` by at most `max_imports` imports, the nearest first.

    `search(used, word)` gives the `importers` of a file by its word. `admit(used, user)` decides
    whether one that is new counts, and so whether the search goes on from it.
    """
    found, level = {os.path.realpath(path): path}, [path]
    for _ in range(max_imports):
        level, last = [], level
        for used in last:
            word = locate(used).module.rpartition(".")[2]
            users = search(used, word)
            for user in sorted(users, key=lambda user: -len(os.path.commonpath([user, used]))):
                real = os.path.realpath(user)
                if real not in found and len(found) <= max_files and admit(used, user):
                    found[real] = user
                    level.append(user)
    return list(found.values())[1:]


def extensions(files: Files, package: str) -> list[str]:
    """The first compiled module in a package or a subpackage of it, if there is one."""
    if not holds_installed(files, os.path.dirname(package)):
        # One that is installed as editable is the user's own, and worth following.
        return []
    inner = [os.path.join(package, name) for name in files.listing(package) if name.isidentifier()]
    listings = map(files.listing, [package, *sorted(inner)])
    return next(
        ([name] for at in listings for name in sorted(at) if name.endswith(_EXTENSIONS)), []
    )


def editable(files: Files, site: str) -> list[str]:
    """`name=path` for each module that an import hook in `site` serves as an editable install.

    The path has no suffix.
    """
    hooks = sorted(name for name in files.listing(site) if name.startswith(_HOOKS))
    return [entry for hook in hooks for entry in _served_by(files.get(os.path.join(site, hook)))]


def _served_by(hook: File) -> Iterator[str]:
    if not hook.path.endswith(".py"):
        return
    with suppress(*UNREADABLE):
        for node in hook.tree.body:
            pairs: list[tuple[ast.expr | None, ast.expr]] = []
            match node:
                # As setuptools writes it.
                case ast.Assign([ast.Name("MAPPING")], ast.Dict(names, paths)) | ast.AnnAssign(
                    ast.Name("MAPPING"), _, ast.Dict(names, paths)
                ):
                    pairs += zip(names, paths, strict=True)
                # As the `editables` package does, for Hatch and PDM.
                case ast.Expr(ast.Call(ast.Attribute(_, "map_module"), [first, second])):
                    pairs.append((first, second))
            for name, path in pairs:
                if isinstance(name, ast.Constant) and isinstance(path, ast.Constant):
                    stem = str(path.value).removesuffix(".py").removesuffix(f"{os.sep}__init__")
                    yield f"{name.value!s}={stem}"


def version(files: Files, package: str, *folders: str) -> list[str]:
    """The major and minor version of an installed package, from the name of its metadata."""
    pattern, start = rf"{package}-(\d+)\.(\d+).*\.(dist|egg)-info", f"{package}-"
    for folder in folders:
        listing = files.listing(folder)
        matches = [re.fullmatch(pattern, name) for name in listing if name.startswith(start)]
        # An upgrade may leave the old metadata behind.
        if versions := [(int(match[1]), int(match[2])) for match in matches if match]:
            return list(map(str, max(versions)))
        if package in listing and "__init__.py" in files.listing(os.path.join(folder, package)):
            break
    return []


def _modules_below(files: Files, root: str) -> list[str]:
    found: list[str] = []
    folders = [root]
    for folder in folders:
        for name in sorted(files.listing(folder)):
            path = os.path.join(folder, name)
            if name.endswith(".py"):
                found.append(path)
            elif "." not in name and len(folders) < _MAX_FOLDERS and os.path.isdir(path):
                folders += [path] if may_hold_sources(path) and not os.path.islink(path) else []
    return found[:_MAX_FILES]
