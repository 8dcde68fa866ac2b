import sys
from typing import Any

from _command_line import is_followed
from absl.flags import FLAGS

def run(main: Any, argv: Any = None, **options: Any) -> None:
    if is_followed() and "flags_parser" not in options:
        main(FLAGS(sys.argv if argv is None else argv))
