"""The examples in the docs print what the docs say."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "run-time.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("index", [0, 1], ids=["checked", "dynamic_shapes"])
def test_example(index, capsys):
    source, output = re.findall(r"```python\n(.*?)```\s*```text\n(.*?)```", PAGE, re.S)[index]
    exec(source, {"__name__": "example"})
    assert capsys.readouterr().out == output
