"""The examples in the docs print what the docs say."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["run-time", "dynamic-shapes"])
def test_example(page, capsys):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    source, output = re.findall(r"```(?:python|text)\n(.*?)```", text, re.S)
    exec(source, {"__name__": "example"})
    assert capsys.readouterr().out == output
