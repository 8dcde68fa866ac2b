"""Shows or saves the new contents of a file."""

from __future__ import annotations

import difflib
import errno
import io
import os
import shutil
import tempfile
from contextlib import suppress


def diff(name: str, old: bytes, new: bytes) -> bytes:
    """A unified diff in the file's own encoding and line ends, so that `patch` can apply it."""
    before, after = (io.BytesIO(data).readlines() for data in (old, new))
    label = os.fsencode(name)
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, label, label)
    mark = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + mark for line in lines)


def replace(path: str, old: bytes, new: bytes) -> None:
    """Replace a file in one step. `path` is its real path, so that links to it stay links."""
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    if os.stat(path).st_nlink > 1:
        _overwrite(path, old, new)
        return
    handle, temporary = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".shapecheck-")
    try:
        with open(handle, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(handle)
        shutil.copymode(path, temporary)
        with open(path, "rb") as file:
            if file.read() != old:
                raise OSError(errno.EBUSY, "it has changed since it was read")
        os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def _overwrite(path: str, old: bytes, new: bytes) -> None:
    """Write into the file itself, since replacing it would part it from its other names."""
    with open(path, "r+b", buffering=0) as file:
        if file.read() != old:
            raise OSError(errno.EBUSY, "it has changed since it was read")
        try:
            # Growing the file first makes a full disk show before anything is overwritten.
            if file.write(new[len(old) :]) != len(new[len(old) :]):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.fsync(file.fileno())
        except OSError:
            file.truncate(len(old))
            raise
        file.seek(0)
        file.write(new)
        file.truncate(len(new))
