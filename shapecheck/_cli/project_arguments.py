"""The options that say where a project's settings and packages are."""

from __future__ import annotations

import argparse


def add_project_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config-file", metavar="FILE", help="read the settings from this file")
    parser.add_argument(
        "--python-executable",
        metavar="PYTHON",
        help="look for packages where this Python does (default: the active or local environment)",
    )
