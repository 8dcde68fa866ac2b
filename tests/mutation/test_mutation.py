"""A small sample of what `measure.py` measures."""

import re
import subprocess
import sys
from pathlib import Path

import mutants
import pytest

FLOOR = 0.9


def test_mutants_are_caught_without_false_alarms():
    # A process of its own, as forking is unsafe once other tests have started torch's threads.
    command = [sys.executable, Path(__file__).with_name("measure.py"), "--per-program=3", "--show"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    caught, broken = re.search(r"traceback line: (\d+) of (\d+)", result.stdout).groups()
    assert int(broken) >= 60, result.stdout
    assert int(caught) / int(broken) >= FLOOR, result.stdout


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("é = x.sum(-1)", {"é = x.sum(-2)"}),
        ("f(a, b)", {"f(b, a)"}),
        ("f(8)", {"f(9)", "f(16)"}),
        ("f(keepdim=True)", {"f(keepdim=False)"}),
        ("torch.manual_seed(0)", set()),
    ],
)
def test_a_mutant_has_one_change(source, expected):
    sample = mutants.sample(mutants.Program("case", {"main.py": source}), 0, 10)
    assert {mutant.program.files["main.py"] for mutant in sample} == expected
