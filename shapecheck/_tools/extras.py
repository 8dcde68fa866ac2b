"""Loads the libraries that only some commands need."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from shapecheck._tools.errors import ToolError


def load_extra(name: str, purpose: str) -> Any:
    """The module `name`, which the extra of the same name installs."""
    try:
        return import_module(name)
    except ImportError as error:
        raise ToolError(
            f'{purpose} needs the extra "{name}" ({error}). Install it by path or git URL:\n'
            f'  pip install "PATH[{name}]"\n'
            f'  pip install "shapecheck-mypy[{name}] @ git+URL"'
        ) from None
