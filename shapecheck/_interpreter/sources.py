"""Source files, parsed on first use, and the search for them."""

from __future__ import annotations

import ast
import os
import re
import sys
import warnings
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import decode_source

from shapecheck._interpreter import changes, syntax
from shapecheck._interpreter.values import Module

STUB_FOLDER = import_module("shapecheck.stubs").__path__[0]
# Known by name, through stubs or natives. Their source is never followed.
_MODELLED = frozenset(("torch", "numpy", "einops", "jaxtyping", "shapecheck", "typing_extensions"))
_ALL = re.compile(r"^__all__ = [\[(]([^\])*]*)[\])]\s*(#.*)?$", re.M)


class Source:
    """One file. Reading `text` or `tree` raises what reading or parsing it raises."""

    def __init__(self, path: str, name: str, content: str | bytes | None = None) -> None:
        self.path, self.name, self._content = path, name, content
        self.is_stub = path.endswith(".pyi")
        self.is_package = os.path.basename(path).startswith("__init__.")
        self._mentioned: dict[str, bool] = {}

    @cached_property
    def text(self) -> str:
        content = self._content
        if content is None:
            with open(self.path, "rb") as file:
                content = file.read()
        return decode_source(content) if isinstance(content, bytes) else content.lstrip("\ufeff")

    @cached_property
    def tree(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, self.path)
        except (RecursionError, MemoryError):
            raise SyntaxError("the code is nested too deeply to parse") from None

    @cached_property
    def binders(self) -> dict[str, list[ast.stmt]]:
        """The top-level statements that bind each name; under "*", those with a star import."""
        found: dict[str, list[ast.stmt]] = {}
        try:
            body = self.tree.body
        except (OSError, SyntaxError, ValueError):
            return found
        for statement in body:
            for name in dict.fromkeys(syntax.bound_names(statement)):
                found.setdefault(name, []).append(statement)
        return found

    @cached_property
    def rebound_globals(self) -> frozenset[str]:
        return changes.declared_global(self.text)

    @cached_property
    def attributes_set_from_outside(self) -> frozenset[str]:
        return changes.attributes_set_from_outside(self.text)

    def may_export(self, name: str) -> bool:
        """Whether a star import may give `name`, judged from the text so as to spare parsing."""
        if not (self.mentions(name) or self.mentions("import *")):
            return False
        listed = _ALL.search(self.text) if self.text.count("__all__") == 1 else None
        return listed is None or name in re.findall(r"\w+", listed.group(1))

    def mentions(self, word: str) -> bool:
        if word not in self._mentioned:
            try:
                self._mentioned[word] = word in self.text
            except (OSError, SyntaxError, ValueError):
                return False
        return self._mentioned[word]


class Project:
    """The modules that imports lead to."""

    def __init__(self, search_path: Sequence[str], stub_paths: Sequence[str]) -> None:
        self._search_path = [folder or os.curdir for folder in search_path]
        self._stub_paths = [*stub_paths, STUB_FOLDER]
        self._modules: dict[str, Module | None] = {}
        self._sources: dict[tuple[str, str], Source] = {}
        self._listings: dict[str, frozenset[str]] = {}
        # Lookups in the stubs that hold for the whole run.
        self.cache: dict[object, object] = {}

    @property
    def folders_searched(self) -> list[str]:
        return list(self._listings)

    def source(self, path: str, name: str) -> Source:
        key = (os.path.abspath(path), name)
        if key not in self._sources:
            self._sources[key] = Source(path, name)
        return self._sources[key]

    def find(self, name: str) -> Module | None:
        if name not in self._modules:
            self._modules[name] = self._find(name)
        return self._modules[name]

    def has(self, name: str) -> bool:
        """Whether importing `name` works, as far as can be told."""
        top = name.partition(".")[0]
        return top in _MODELLED or top in sys.stdlib_module_names or bool(self.find(name))

    def _find(self, name: str) -> Module | None:
        parent, _, last = name.rpartition(".")
        top = name.partition(".")[0]
        folders = [os.path.join(root, *parent.split(".")) for root in self._stub_paths]
        stub = self._search(name, last, folders, ".pyi")
        if top in _MODELLED:
            return stub
        if parent:
            package = self.find(parent)
            folders = package.folders if package else []
        else:
            folders = [] if top in sys.stdlib_module_names else self._search_path
        real = self._search(name, last, folders, ".py")
        if stub and stub.source:
            stub.folders = real.folders if real else []
            return stub
        return real or stub

    def _search(self, name: str, last: str, folders: Sequence[str], suffix: str) -> Module | None:
        portions = []
        for folder in folders:
            entries, inside = self._listing(folder), os.path.join(folder, last)
            if last in entries and f"__init__{suffix}" in self._listing(inside):
                path = os.path.join(inside, f"__init__{suffix}")
                return Module(name, self.source(path, name), [inside])
            if last + suffix in entries:
                return Module(name, self.source(inside + suffix, name), [])
            if last in entries and self._listing(inside):
                portions.append(inside)
        return Module(name, None, portions) if portions else None

    def _listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = frozenset(os.listdir(folder))
            except (OSError, ValueError):
                self._listings[folder] = frozenset()
        return self._listings[folder]
