"""`shapecheck server`: a language server, over standard input and output.

`protocol` talks to the editor on the main thread. All checking happens on the thread of `worker`,
which alone touches the `analysis` and the sessions inside it.
"""

from __future__ import annotations

import argparse
import os
from importlib.util import find_spec

from shapecheck._cli.environment import package_folders
from shapecheck._cli.shared_arguments import (
    add_code_arguments,
    add_project_arguments,
    enabled_codes,
)
from shapecheck._tools.errors import ToolError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add_code_arguments(parser)
    add_project_arguments(parser)
    # Some clients add this by themselves.
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    """Serve until the editor leaves. The status is 1 if it did not ask to shut down first."""
    if find_spec("pygls") is None:
        raise ToolError(
            'shapecheck: error: the server needs pygls; install shapecheck with its extra "lsp", '
            'as in: pip install "PATH[lsp]"'
        )
    from shapecheck._cli.server.project import Options
    from shapecheck._cli.server.protocol import Server

    python, file = arguments.python_executable, arguments.config_file
    environment = package_folders(python, []) if python else None
    return Server(
        Options(enabled_codes(arguments), file and os.path.abspath(file), environment)
    ).serve()
