"""The examples in `programs/` and in the manual give just the errors and types that they mark."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from marks import assert_marks

ROOT = Path(__file__).parent.parent
PROGRAMS = sorted((ROOT / "tests" / "programs").glob("*.py"))
# The other pages have tests of their own, which run their examples.
PAGES = ["notation", "jaxtyping"]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path):
    assert_marks(path.read_text())


@pytest.mark.parametrize("page", PAGES)
def test_manual_examples(page):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    examples = re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)
    assert examples
    for example in examples:
        assert_marks(example)


def test_the_readme_shows_what_its_first_command_prints():
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.S).group(1)
    command = [sys.executable, "-m", "shapecheck", "check", "docs/examples/classifier.py"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.startswith(
        shown
    )
