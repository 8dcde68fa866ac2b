"""Whether transformers give arrays, which a global setting may change."""

from typing import Any

from _helpers import surely, unknown

SETTINGS = {"is_default": True}

def set_config(*args: object, **options: Any) -> Any:
    """A context is taken never to end, which only leaves more unknown."""
    if not surely(options.get("transform_output", "default") == "default"):
        SETTINGS["is_default"] = False
    return unknown()

config_context = set_config
