"""Each command on the tools' page prints what the page shows."""

import re
import shlex
import shutil
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples(cli):
    shutil.copytree(DOCS / "examples", "docs/examples", ignore=shutil.ignore_patterns(".*"))
    text = (DOCS / "model-tools.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ (.*)\n((?s:.*?))^(?=\$ |```)", text, re.MULTILINE)
    assert examples
    for command, shown in examples:
        program, *arguments = shlex.split(command)
        assert shown == (Path(*arguments).read_text() if program == "cat" else cli(*arguments).out)
