"""The options that many commands take: where the settings and packages are, and error codes."""

from __future__ import annotations

import argparse

from shapecheck._codes import CODES


def add_project_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config-file", metavar="FILE", help="read the settings from this file")
    parser.add_argument(
        "--python-executable",
        metavar="PYTHON",
        help="look for packages where this Python does (default: the active or local environment)",
    )


def add_code_arguments(parser: argparse.ArgumentParser) -> None:
    for verb in ("enable", "disable"):
        parser.add_argument(
            f"--{verb}-error-code",
            action="append",
            default=[],
            choices=CODES,
            metavar="CODE",
            help=f"{verb} an error code; may be repeated",
        )


def enabled_codes(arguments: argparse.Namespace) -> frozenset[str]:
    defaults = frozenset(name for name, code in CODES.items() if code.on_by_default)
    # As in mypy, enabling a code overrides disabling it.
    return defaults.difference(arguments.disable_error_code).union(arguments.enable_error_code)
