"""TorchScript, which runs the same code. The checker follows the eager path."""

from typing import Any

from _given import some_count as _some_count
from _markers import native, unchanged
from torch import Tensor

script_if_tracing = export = ignore = unused = _overload_method = unchanged

@native("torch.jit.script")
def script(obj: Any, *args: object, **options: object) -> Any: ...
def is_scripting() -> bool:
    return False

def is_tracing() -> bool:
    return False

def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value

def trace(func: Any, example_inputs: Any = None, *args: object, **options: object) -> Any:
    inputs = (example_inputs,) if isinstance(example_inputs, Tensor) else example_inputs
    if isinstance(inputs, tuple):
        func(*inputs)
        # It checks the trace by running the code again.
        for _ in range(_some_count()):
            func(*inputs)
    return script(func)
