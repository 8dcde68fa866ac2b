"""The file system as one session sees it.

Each file and folder is read once and then kept, so that a check never sees two versions of a file,
and what is recorded as a dependency is what was really read. An editor's unsaved text stands in for
a file through `Files.update`.
"""

from __future__ import annotations

import ast
import os
import warnings
from codecs import BOM_UTF8
from functools import cached_property
from importlib.util import decode_source, source_hash

UNREADABLE = (OSError, SyntaxError, ValueError, LookupError)
_TO_SPACES = str.maketrans(".,;:()\\*#", " " * 9)


class File:
    """One source file. Using `data`, `text` or `tree` raises one of `UNREADABLE` if it is bad."""

    def __init__(self, path: str, content: str | bytes | None = None) -> None:
        self.path, self._content = path, content
        self._uses: dict[str, bool] = {}

    @cached_property
    def data(self) -> bytes:
        if self._content is None:
            with open(self.path, "rb", buffering=0) as file:
                return file.read()
        content = self._content
        return content if isinstance(content, bytes) else content.encode(errors="surrogatepass")

    @cached_property
    def digest(self) -> str:
        """Empty if the file cannot be read."""
        try:
            return source_hash(self.data).hex()
        except (OSError, ValueError):
            return ""

    @cached_property
    def text(self) -> str:
        content = self._content
        return content.lstrip("\ufeff") if isinstance(content, str) else decode_source(self.data)

    @cached_property
    def tree(self) -> ast.Module:
        # A run that is answered from a cache parses nothing.
        from shapecheck._engine.source.mangling import mangle

        try:
            with warnings.catch_warnings(action="ignore"):
                return mangle(ast.parse(self.text, self.path), self.text)
        except (RecursionError, MemoryError):
            raise SyntaxError("the code is nested too deeply to parse") from None

    @property
    def error(self) -> Exception | None:
        """Why it has no tree, if it has none."""
        try:
            _ = self.tree
        except UNREADABLE as error:
            return error
        return None

    def may_use(self, name: str) -> bool:
        """False only if the code cannot contain `name`. It spares parsing, and decides nothing."""
        if name not in self._uses:
            try:
                self._uses[name] = name in self.text
            except UNREADABLE:
                return False
        return self._uses[name]

    @cached_property
    def imported_words(self) -> frozenset[str]:
        """Every name in its import statements, and maybe more. It spares parsing."""
        data = self.data.removeprefix(BOM_UTF8) if self.digest else b""
        text = data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
        found: list[str] = []
        is_open = goes_on = False
        for line in text.split("\n"):
            if goes_on or "import" in line or line[-1:] == "\\":
                found.append(line)
                code = line.partition("#")[0]
                is_open = (is_open or "(" in code) and ")" not in code
                goes_on = is_open or line.endswith("\\")
        return frozenset(" ".join(found).translate(_TO_SPACES).split())

    @cached_property
    def may_import_star(self) -> bool:
        """As `may_use`, for `import *` however it is spaced."""
        if not self.may_use("*"):
            return False
        return any(part.rstrip(" \t\n\\").endswith("import") for part in self.text.split("*")[:-1])


class Files:
    """Paths are absolute."""

    def __init__(self) -> None:
        self._files: dict[str, File] = {}
        self._listings: dict[str, frozenset[str]] = {}
        # The modules below each folder that was searched.
        self.below: dict[str, list[str]] = {}
        # What each search through many files found.
        self.searches: dict[tuple[str, ...], tuple[str, ...]] = {}
        # Text that stands in for what is on disk, by real path.
        self._buffers: dict[str, str | bytes] = {}

    def get(self, path: str) -> File:
        if path not in self._files:
            content = self._buffers.get(os.path.realpath(path)) if self._buffers else None
            self._files[path] = File(path, content)
        return self._files[path]

    def release(self, path: str) -> None:
        """Free the tree of a file, which is parsed again if it is needed."""
        if path in self._files:
            vars(self._files[path]).pop("tree", None)

    def listing(self, folder: str) -> frozenset[str]:
        """The names in a folder; none if it is not one."""
        if folder not in self._listings:
            try:
                names = os.listdir(folder)
            except (OSError, ValueError):
                names = []
            real = os.path.realpath(folder) if self._buffers else folder
            names += [name for parent, name in map(os.path.split, self._buffers) if parent == real]
            self._listings[folder] = frozenset(names)
        return self._listings[folder]

    def update(self, path: str, content: str | bytes | None) -> None:
        """From now on `path` holds `content`, or with None, whatever is on disk."""
        real = os.path.realpath(path)
        is_retyped = content is not None and real in self._buffers
        if content is None:
            self._buffers.pop(real, None)
        else:
            self._buffers[real] = content
        # Asking for the real path of every known file would cost more than most checks.
        names = {os.path.basename(path), os.path.basename(real)}
        for known in [known for known in self._files if os.path.basename(known) in names]:
            if os.path.realpath(known) == real:
                del self._files[known]
        self.searches.clear()
        # A keystroke adds no file, and must not cost a walk through the project.
        if not is_retyped:
            self._listings.clear()
            self.below.clear()
