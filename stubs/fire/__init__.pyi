from typing import Any

from _command_line import call_with_options

def Fire(component: Any = None, command: Any = None, **options: Any) -> Any:
    return call_with_options(component, command)
