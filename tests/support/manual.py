"""Runs the examples of a manual page.

A code block that starts with `# name` is that file. A `console` block has commands and output.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
_FILE = re.compile(r"```\w+\n(# (\S+\.\w+)\n.*?)```", re.S)
_SESSION = re.compile(r"^\$ shapecheck (.*?)\n(.*?)^(?=\$ |```)", re.M | re.S)


def sessions(page, folder):
    """Each command of `page`, with the output that the page shows and the real one."""
    text = (DOCS / f"{page}.md").read_text()
    for source, name in _FILE.findall(text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    for command, shown in _SESSION.findall(text):
        arguments = [sys.executable, "-m", "shapecheck", *shlex.split(command)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        yield command, shown, subprocess.run(arguments, cwd=folder, text=True, **streams).stdout
