"""The manual's examples print what it shows. The pages on tools are tested beside those tools."""

import re
import subprocess
import sys

import pytest
from manual import DOCS, sessions
from marks import assert_marks

README = DOCS.parent / "README.md"


@pytest.mark.parametrize("page", ["tutorial", "scripts", "errors", "custom-stubs"])
def test_commands(page, tmp_path):
    found = list(sessions(page, tmp_path))
    assert found
    for _, shown, real in found:
        assert shown == real


@pytest.mark.parametrize("page", ["notation", "jaxtyping", "jax"])
def test_marked_examples(page):
    examples = re.findall(r"^```python\n(.*?)^```", (DOCS / f"{page}.md").read_text(), re.M | re.S)
    assert examples
    for example in examples:
        assert_marks(example)


def test_the_readme_shows_what_its_first_command_prints():
    shown = re.search(r"```text\n(.*?)```", README.read_text(), re.S).group(1)
    command = [sys.executable, "-m", "shapecheck", "check", "docs/examples/classifier.py"]
    real = subprocess.run(command, cwd=README.parent, capture_output=True, text=True).stdout
    assert real.startswith(shown)


def test_the_architecture_page_quotes_the_source():
    quotes = re.findall(
        r"```python\n# (\S+)\n(.*?)```", (DOCS / "architecture.md").read_text(), re.S
    )
    assert quotes
    for path, code in quotes:
        assert code.strip() in (DOCS.parent / path).read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [README, *DOCS.glob("*.md")]:
        for name, anchor in re.findall(r"\]\((?=[\w.#])([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)
        assert page == README or f"docs/{page.name}" in README.read_text()
