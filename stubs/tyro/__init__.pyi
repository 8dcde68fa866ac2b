from typing import Any

from _command_line import any_setting, call_with_options

def cli(f: Any, *, args: Any = None, default: Any = None, **options: Any) -> Any:
    if "return_unknown_args" in options:
        return any_setting()
    return call_with_options(f if default is None else default, args)
