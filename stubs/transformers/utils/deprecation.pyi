"""Arguments that have been renamed."""

from typing import Any

from _helpers import surely

def deprecate_kwarg(
    old_name: str, version: object, new_name: Any = None, *args: object, **options: object
) -> Any:
    def decorate(function: Any) -> Any:
        def renaming(*args: Any, **kwargs: Any) -> Any:
            if surely(old_name in kwargs):
                kwargs.setdefault(new_name, kwargs.pop(old_name))
            return function(*args, **kwargs)

        return function if new_name is None else renaming

    return decorate
