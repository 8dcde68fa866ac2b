"""Documentation."""

from typing import Any

def auto_docstring(obj: Any = None, **options: object) -> Any:
    return (lambda documented: documented) if obj is None else obj
