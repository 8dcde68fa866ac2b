"""The loaders that read plain data alike."""

from typing import Any

from _command_line import is_followed, kept
from _helpers import surely, unknown

def add_constructor(tag: Any, *args: object, **options: object) -> None:
    """One for a standard tag changes what a file without tags is read as."""
    if is_followed() and not surely(tag.startswith("!")):
        kept("yaml")["is_changed"] = True

class SafeLoader(unknown()):
    add_constructor = staticmethod(add_constructor)

Loader = FullLoader = UnsafeLoader = SafeLoader
