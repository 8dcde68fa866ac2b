"""Runs from the cache and from the daemon give what a cold run gives."""

import random
import shutil

import pytest
from projects import MISMATCH

FOUND = [("top.py", 6, "shape-mismatch")]


def write_leaf(project, rows):
    project.write_module("leaf.py", f"def make():\n    return torch.zeros({rows}, 4)")


def write_middle(project, source="leaf"):
    project.write("middle.py", f"from {source} import make\ndef relay():\n    return make()\n")


def write_top(project, comment=""):
    project.write_module(
        "top.py",
        f"""
        from middle import relay
        def f(a: Tensor[float32, 2, 3]) -> None:
            a @ relay(){comment}
        def g() -> None:
            reveal_type(relay())
        """,
    )


@pytest.fixture
def chain(project):
    """`top` multiplies by a matrix that is made two imports away."""
    write_leaf(project, 3)
    write_middle(project)
    write_top(project)
    return project


def test_an_edit_to_a_body_two_imports_away(chain):
    assert chain.mypy("top.py").errors == []
    write_leaf(chain, 5)
    edited = chain.mypy("top.py")
    assert (edited.errors, edited.revealed) == (FOUND, ["Tensor[float32, 5, 4]"])
    again = chain.mypy("-v", "top.py")
    assert again.out == edited.out
    assert "Metadata fresh for top" in again.err


def test_a_module_that_was_missing_appears(chain):
    # Imported inside the function, it leaves the interface of `middle` as it was.
    chain.write("middle.py", "def relay():\n    from late import make\n    return make()\n")
    chain.configure_mypy("ignore_missing_imports = True\n")
    assert chain.mypy("top.py").errors == []
    chain.write_module("late.py", "def make():\n    return torch.zeros(5, 4)")
    assert chain.mypy("top.py").errors == FOUND


def test_a_change_of_settings(chain):
    write_leaf(chain, 5)
    chain.configure_mypy("[shapecheck]\nexclude = top\n")
    assert chain.mypy("top.py").errors == []
    chain.configure_mypy()
    assert chain.mypy("top.py").errors == FOUND


def test_an_edit_to_a_stub(chain):
    chain.configure_mypy("[shapecheck]\nstub_paths = shapes\n")
    stub = "from shapecheck import Tensor, float32\ndef make() -> Tensor[float32, {}, 4]: ...\n"
    chain.write("shapes/leaf.pyi", stub.format(3))
    assert chain.mypy("top.py").errors == []
    chain.write("shapes/leaf.pyi", stub.format(5))
    assert chain.mypy("top.py").errors == FOUND


@pytest.mark.parametrize("damage", [b"\xff{", b"3", b"[]", None])
def test_a_damaged_record_only_costs_a_recheck(chain, damage):
    assert chain.mypy("top.py").errors == []
    (record,) = chain.folder.glob(".mypy_cache/*/@shapecheck/top.json")
    if damage is None:
        # A file in the folder's place refuses writes, even those of root.
        shutil.rmtree(record.parent)
        record.parent.touch()
    else:
        record.write_bytes(damage)
    write_leaf(chain, 5)
    assert chain.mypy("top.py").errors == FOUND


def test_a_module_that_comes_to_use_tensors_through_its_imports(project):
    project.write("leaf.py", "def make():\n    return 1\n")
    write_middle(project)
    project.write("top.py", "from middle import relay\nx = relay()\nx @ x\n")
    with project.daemon() as daemon:
        assert project.mypy("top.py").errors == daemon("top.py").errors == []
        write_leaf(project, 3)
        expected = [("top.py", 3, "shape-mismatch")]
        assert project.mypy("top.py").errors == daemon("top.py").errors == expected


def test_the_daemon_keeps_shapes_in_reveal_type_and_assert_type(project):
    project.write("sizes.py", "def count() -> int: ...  # type: ignore\n")
    project.write("unrelated.py", "")
    project.write_module(
        "net.py",
        """
        import sizes
        def f(a: Tensor[float32, 3], unknown: Any) -> None:
            sizes.count()
            assert_type(unknown, Tensor[float32, 3])
        def g(a: Tensor[float32, 3]) -> None:
            reveal_type(a)
        """,
    )
    expected = ['net.py:9: note: Revealed type is "Tensor[float32, 3]"']
    with project.daemon() as daemon:
        assert daemon(".").messages == expected
        project.write("unrelated.py", "x = 1\n")
        assert daemon(".").messages == expected
        project.write("sizes.py", "def count() -> str: ...  # type: ignore\n")
        assert daemon(".").messages == expected


def test_random_edits(chain, warm_project):
    choose = random.Random(1).choice

    def write_spare():
        body = f"def make() -> torch.Tensor:\n    return torch.zeros({choose([3, 7])}, 4)\n"
        chain.write("spare.py", choose([MISMATCH, "import torch\n"]) + body)

    edits = [
        lambda: write_leaf(chain, choose([3, 5, 6])),
        lambda: write_middle(chain, choose(["leaf", "spare"])),
        lambda: write_top(chain, choose(["", "", "  # type: ignore[shape-mismatch]"])),
        write_spare,
    ]
    write_spare()
    outcomes = set()
    with chain.daemon() as daemon:
        for step in range(7):
            # A cache that holds the libraries, and nothing of this project.
            fresh = shutil.copytree(warm_project.folder / ".mypy_cache", chain.folder / f".{step}")
            cold = sorted(chain.mypy(f"--cache-dir={fresh}", ".").messages)
            assert sorted(chain.mypy(".").messages) == cold
            assert sorted(daemon(".").messages) == cold
            outcomes.add(tuple(cold))
            for _ in range(choose([1, 2])):
                choose(edits)()
    assert len(outcomes) > 2
