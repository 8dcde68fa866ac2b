"""TorchScript, which runs the same code. The checker follows the eager path."""

from typing import Any

from _markers import unchanged

script = script_if_tracing = trace = export = ignore = unused = _overload_method = unchanged

def is_scripting() -> bool:
    return False

def is_tracing() -> bool:
    return False

def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value
