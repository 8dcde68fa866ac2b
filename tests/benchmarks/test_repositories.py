"""The benchmark on public repositories, tried on a repository of its own."""

import json

import pytest
from repositories import CASES, git, main

WORKING = """\
import pickle
import numpy as np
def product(x):
    return x @ np.ones((3, 4))
product(np.ones((2, 3)))
pickle.loads(b"").reshape(5)
"""


def commit(clone, text):
    (clone / "net.py").write_text(text)
    git(clone, "add", ".")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    git(clone, *identity, "commit", "--quiet", "--no-gpg-sign", "--message", "Change")
    return git(clone, "rev-parse", "HEAD").decode().strip()


@pytest.fixture
def run(tmp_path, capsys):
    def run(sets, *options):
        for name, programs in sets.items():
            lines = [json.dumps({"repo": "some/net", "files": ["."], **p}) for p in programs]
            (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        return main([str(tmp_path), *options], tmp_path), *capsys.readouterr()

    return run


@pytest.fixture
def clone(tmp_path):
    git(tmp_path, "init", "--quiet", "some+net")
    return tmp_path / "some+net"


def test_the_figures_of_each_set(run, clone):
    (clone / "old.py").write_text("print 'this does not parse'\n")
    working = commit(clone, WORKING)
    broken = commit(clone, WORKING.replace("(2, 3)", "(2, 7)"))
    slips = [
        {"edit": ["net.py", 4, 24, 28, [25, 27]], "lines": ["net.py:5"], "error": "swapped"},
        {"edit": ["net.py", 5, 20, 21, "7"], "lines": ["net.py:1"], "error": "elsewhere"},
        {"edit": ["net.py", 6, 26, 27, "6"], "error": "unseen"},
    ]
    sets = {
        "annotated": [
            {"commit": working, "annotations": [["net.py", 5, 20, 21, "7"]], "cases": slips[:1]}
        ],
        "history": [{"commit": broken, "cases": [{"lines": ["net.py:5"], "error": "reported"}]}],
        "scripts": [{"commit": working, "cases": slips}],
    }
    status, out, err = run(sets, "--show")
    assert (status, err) == (0, "")
    assert [line for line in out.splitlines() if not line.startswith("some/net")] == [
        "annotated, 1 of 1 programs: 0 of 1 caught (0%), errors in working code: 1",
        "history, 1 of 1 programs: 1 of 1 caught (100%)",
        "scripts, 1 of 1 programs: 1 of 3 caught (33%), errors in working code: 0",
    ]
    assert "false alarm: net.py:5" in out and "elsewhere" in out and "unseen" in out
    assert git(clone, "status", "--porcelain") == b""


def test_what_is_missing_is_named(run, clone, tmp_path):
    absent = "1" * 40
    status, out, err = run({"scripts": [{"commit": absent}, {"repo": "a/b", "commit": absent}]})
    assert (status, out) == (2, "")
    assert f"git clone https://github.com/a/b {tmp_path / 'a+b'}\n" in err
    assert f"git -C {clone} fetch https://github.com/some/net {absent}\n" in err


def test_the_manual_counts_the_cases_that_are_kept():
    page = (CASES.parents[2] / "docs" / "figures.md").read_text()
    for path in CASES.iterdir():
        count = sum(len(json.loads(line)["cases"]) for line in path.read_bytes().splitlines())
        (row,) = [line for line in page.splitlines() if line.startswith(f"| `{path.stem}`")]
        assert f" of {count} " in row
