"""PyYAML. A file with tags of Python's own is unknown."""

from typing import Any

from _command_line import is_followed, kept
from _helpers import surely, unknown
from _markers import native
from yaml.loader import FullLoader, Loader, SafeLoader, UnsafeLoader, add_constructor

CLoader = CFullLoader = CUnsafeLoader = CSafeLoader = SafeLoader

@native("settings_files.yaml")
def _load(stream: Any) -> Any: ...
def load(stream: Any, Loader: Any = None) -> Any:
    """Any other loader may make what it likes of the file."""
    is_usual = surely(Loader is None or Loader is SafeLoader) and "is_changed" not in kept("yaml")
    return _load(stream) if not is_followed() or surely(is_usual) else unknown()

safe_load = full_load = unsafe_load = load

def dump(data: Any, stream: Any = None, *args: Any, **options: Any) -> Any:
    return unknown()

safe_dump = dump
