"""TorchScript, which runs the same code. The checker follows the eager path."""

from typing import Any

from _markers import unchanged
from torch import Tensor

script = script_if_tracing = export = ignore = unused = _overload_method = unchanged

def is_scripting() -> bool:
    return False

def is_tracing() -> bool:
    return False

def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value

def trace(func: Any, example_inputs: Any = None, *args: object, **options: object) -> Any:
    if isinstance(example_inputs, Tensor):
        func(example_inputs)
    elif isinstance(example_inputs, tuple):
        func(*example_inputs)
    return func
