"""The examples in `programs/` give just the errors and types that they mark."""

from pathlib import Path

import pytest
from marks import assert_marks

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path):
    assert_marks(path.read_text())
