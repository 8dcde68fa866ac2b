"""PyYAML. A file with tags of Python's own is unknown, whichever loader it is given to."""

from typing import Any

from _helpers import unknown
from _markers import native

@native("settings_files.yaml")
def load(stream: Any, Loader: Any = None) -> Any: ...

safe_load = full_load = unsafe_load = load

def dump(data: Any, stream: Any = None, *args: Any, **options: Any) -> Any:
    return unknown()

safe_dump = dump
