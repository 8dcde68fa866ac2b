"""Each command on the tools' pages prints what the page shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["summary.md", "schemas.md", "export.md"])
def test_the_examples(cli, page):
    shutil.copytree(DOCS / "examples", "docs/examples", ignore=shutil.ignore_patterns(".*"))
    text = (DOCS / page).read_text(encoding="utf-8")
    examples = re.findall(r"^\$ (.*)\n((?s:.*?))^(?=\$ |```)", text, re.MULTILINE)
    assert examples
    for command, shown in examples:
        program, *arguments = shlex.split(command)
        assert shown == (Path(*arguments).read_text() if program == "cat" else cli(*arguments).out)
