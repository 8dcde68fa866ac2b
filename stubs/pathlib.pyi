"""Paths, as far as they lead to modules and configuration files."""

import os
from typing import Any

from _helpers import is_known, surely, unknown
from _python import _text_in

class Path:
    def __init__(self, *parts: Any) -> None:
        self._text = os.path.normpath(os.path.join("", *parts))
    def __truediv__(self, other: Any) -> Any:
        return Path(self, other)
    def __rtruediv__(self, other: Any) -> Any:
        return Path(other, self)
    def __eq__(self, other: Any) -> Any:
        return bool(unknown())
    def __fspath__(self) -> Any:
        return self._text
    def joinpath(self, *others: Any) -> Any:
        return Path(self, *others)
    def with_name(self, name: Any) -> Any:
        return self.parent / name
    def resolve(self, strict: object = False) -> Any:
        return self
    def open(self, mode: Any = "r", *args: Any, **options: Any) -> Any:
        return open(self, mode)
    def read_text(self, *args: Any, **options: Any) -> Any:
        return _text_in(self)
    def write_text(self, *args: Any, **options: Any) -> Any:
        return open(self, "w").write(*args)
    @property
    def parent(self) -> Any:
        # A relative path may have been made whole, and then has more parents than it shows.
        return Path(self, os.pardir)
    @property
    def parents(self) -> Any:
        return _Parents(self)
    @property
    def name(self) -> Any:
        name = os.path.basename(self)
        # The folder that a run starts in is not known.
        return unknown() if surely(name in (".", "..")) else name
    @property
    def suffix(self) -> Any:
        return os.path.splitext(self)[1]
    absolute = expanduser = resolve
    as_posix = __str__ = __fspath__

class _Parents:
    def __init__(self, path: Any) -> None: ...
    def __getitem__(self, index: Any) -> Any:
        if is_known(index) and isinstance(index, int) and index >= 0:
            return Path(self.path, *[os.pardir] * (index + 1))
        return unknown()
    def __iter__(self) -> Any:
        return unknown()
