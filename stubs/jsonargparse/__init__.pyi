from typing import Any

from _command_line import any_setting, call_with_options

def CLI(components: Any = None, args: Any = None, **options: Any) -> Any:
    return any_setting() if "set_defaults" in options else call_with_options(components, args)

auto_cli = CLI
