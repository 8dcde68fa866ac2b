"""A kernel from the hub gives what the code that it replaces would."""

from typing import Any

def _replaceable(*args: object, **options: object) -> Any:
    return lambda original: original

use_kernel_forward_from_hub = use_kernel_func_from_hub = use_kernelized_func = _replaceable
