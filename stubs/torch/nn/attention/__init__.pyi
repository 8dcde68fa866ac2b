"""The choice of a kernel for attention, which leaves shapes alone."""

class sdpa_kernel:
    def __init__(self, backends: object, set_priority: object = False) -> None: ...
    def __call__(self, function: object) -> object:
        return function
