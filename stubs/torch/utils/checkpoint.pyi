"""Checkpointing, which calls its function as it is."""

from typing import Any

def checkpoint(
    function: Any,
    *args: Any,
    use_reentrant: object = None,
    context_fn: object = None,
    determinism_check: object = None,
    debug: object = False,
    early_stop: object = True,
    preserve_rng_state: object = True,
    **kwargs: Any,
) -> Any:
    return function(*args, **kwargs)

def checkpoint_sequential(
    functions: Any, segments: object, input: Any, use_reentrant: object = None, **kwargs: object
) -> Any:
    for function in functions:
        input = function(input)
    return input
