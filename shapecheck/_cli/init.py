"""`shapecheck init`: turns the plugin on in the project's mypy configuration."""

from __future__ import annotations

import argparse
import os
import shlex
from codecs import BOM_UTF8
from pathlib import Path

from shapecheck._tools import mypy_config, saving
from shapecheck._tools.errors import ToolError

_NEXT = """
Next:
  mypy{option} .
      reports shape errors beside type errors; `shapecheck check .` reports them alone, and sooner
  shapecheck coverage .
      shows how much was checked, and which annotation would help most"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config-file", metavar="FILE", help="edit or make this file (default: the one mypy reads)"
    )


def run(arguments: argparse.Namespace) -> int:
    path = Path(os.path.relpath(arguments.config_file or mypy_config.find()))
    try:
        old = path.read_bytes() if path.exists() else None
        mark = BOM_UTF8 if old and old.startswith(BOM_UTF8) else b""
        text = mypy_config.with_plugin((old or b"").decode("utf-8-sig"), path.suffix == ".toml")
        new = mark + text.encode()
        if old is None:
            path.write_bytes(new)
            print(f"Made {path}, with the plugin turned on")
        elif new != old:
            saving.replace(os.path.realpath(path), old, new)
            print(f"Turned the plugin on in {path}")
        else:
            print(f"The plugin is already on in {path}")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ToolError(f"{path}: error: Cannot add the plugin: {reason}") from None
    if mark:
        print(f"{path}: note: mypy cannot read a file that starts with a byte order mark")
    print(
        _NEXT.format(
            option=f" --config-file {shlex.quote(str(path))}" if arguments.config_file else ""
        )
    )
    return 0
