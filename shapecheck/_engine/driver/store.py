"""Entries kept on disk between runs, and the digests that tell whether they still apply.

An entry is replaced in one step and starts with a checksum. So runs can share a folder without
locks, and whatever is wrong with an entry only makes it a miss.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec, source_hash

from shapecheck._engine.source.files import File

_OWN_PACKAGES = ("shapecheck", "shapecheck.stubs", "shapecheck.mypy_plugin")
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"


class Store:
    """A folder of entries. Each is read back only with the key that it was written with."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def read(self, name: str, key: str) -> bytes | None:
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                checksum, _, data = file.read().partition(b"\n")
        except OSError:
            return None
        return data if checksum == _checksum(key, data) else None

    def write(self, name: str, key: str, data: bytes) -> None:
        entry = os.path.join(self._folder, name)
        partial = f"{entry}.{os.getpid()}"
        try:
            self._prepare()
            with open(partial, "wb") as file:
                file.write(_checksum(key, data) + b"\n" + data)
            os.replace(partial, entry)
        except OSError:
            with suppress(OSError):
                os.remove(partial)

    def _prepare(self) -> None:
        """Tell git and backup tools to pass over the entries, and over nothing of the user's."""
        os.makedirs(self._folder, exist_ok=True)
        for name, text in ((".gitignore", "*\n"), ("CACHEDIR.TAG", _TAG)):
            with suppress(FileExistsError), open(os.path.join(self._folder, name), "x") as file:
                file.write(text)


def checker_digest(stub_paths: Sequence[str], store: Store) -> str:
    """Covers shapecheck's own code and stubs, the user's stubs, and the Python that parses."""
    return digest_of([sys.version, _own_digest(store), *map(_sources_digest, stub_paths)])


def digest_of(value: object) -> str:
    return source_hash(json.dumps(value).encode()).hex()


def _checksum(key: str, data: bytes) -> bytes:
    return source_hash(key.encode() + data).hex().encode()


def _own_digest(store: Store) -> str:
    """A digest of shapecheck's contents, so that a cache survives a fresh install of the same.

    Every run needs it, so the files are read only if one's size or times have changed.
    """
    own = [folder for name in _OWN_PACKAGES for folder in _folders_of(name)]
    # Installed from a wheel, the first package holds the other two.
    own = [folder for folder in own if os.path.dirname(folder) not in own]
    stamps = "\n".join([_stamp(entry) for folder in own for entry in _sources_below(folder)])
    digest = store.read("checker", stamps)
    if digest is None:
        digest = digest_of(list(map(_sources_digest, own))).encode()
        store.write("checker", stamps, digest)
    return digest.decode()


def _stamp(entry: os.DirEntry[str]) -> str:
    try:
        status = entry.stat()
    except OSError:
        return ""
    return f"{entry.path!a} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _folders_of(package: str) -> Sequence[str]:
    spec = find_spec(package)
    return (spec.submodule_search_locations if spec else None) or ()


def _sources_digest(top: str) -> str:
    """A digest of the Python files and stubs below a folder, wherever that folder is."""
    paths = sorted([entry.path for entry in _sources_below(top)])
    return digest_of([(path.removeprefix(top), File(path).digest) for path in paths])


def _sources_below(top: str) -> list[os.DirEntry[str]]:
    # Every run pays for this, and `os.walk` is slower.
    found, folders = [], [top]
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders += [entry.path] if entry.name != "__pycache__" else []
                elif entry.name.endswith((".py", ".pyi")):
                    found.append(entry)
    return found
