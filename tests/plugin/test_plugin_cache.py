"""Runs from the cache and from the daemon give what a cold run gives."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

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


def test_a_module_that_was_missing_appears(project):
    project.configure_mypy("ignore_missing_imports = True\n")
    project.write("pkg/__init__.py", "")
    project.write("pkg/sub/__init__.py", "")
    # Imported inside a function, a module leaves the interface of its importer as it was.
    imports = {
        "late": "import late as source",
        "pkg/sub/deep": "import pkg.sub.deep as source",
        "pkg/sub/member": "from pkg.sub import member as source",
    }
    for index, statement in enumerate(imports.values()):
        relay = f"import torch\ndef relay():\n    {statement}\n    return source.make()\n"
        project.write(f"middle{index}.py", relay)
        project.write(f"top{index}.py", f"from middle{index} import relay\nrelay() @ relay()\n")

    def with_shape_errors(run):
        return sorted(path for path, _, code in run.errors if code == "shape-mismatch")

    with project.daemon() as daemon:
        assert with_shape_errors(project.mypy(".")) == with_shape_errors(daemon(".")) == []
        expected = []
        for index, name in enumerate(imports):
            project.write_module(f"{name}.py", "def make():\n    return torch.zeros(5, 4)")
            expected.append(f"top{index}.py")
            assert with_shape_errors(project.mypy(".")) == expected
            assert with_shape_errors(daemon(".")) == expected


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


def test_two_runs_at_once_share_a_cache(chain):
    with ThreadPoolExecutor(2) as pool:
        for rows, expected in ((5, FOUND), (3, [])):
            write_leaf(chain, rows)
            runs = [*pool.map(chain.mypy, ["top.py", "."]), chain.mypy("top.py")]
            assert [run.errors for run in runs] == [expected] * 3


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


def test_importers_see_a_shadow_file_and_nothing_of_it_stays(project):
    # All of one length, which is when mypy's own cache looks at the file on disk.
    maker = "import torch\ndef make() -> torch.Tensor:\n    return torch.zeros(3, {}) @ {}\n"
    project.write("maker.py", maker.format(2, "torch.zeros(2, 3)"))
    project.write("use.py", "from maker import make\nmake() @ make()\n")
    for text, errors in [
        ((2, "torch.zeros(2, 4)"), [("use.py", 2, "shape-mismatch")]),
        ((5, "torch.zeros(2, 3)"), [("maker.py", 3, "shape-mismatch")]),
    ]:
        assert project.mypy("use.py").errors == []
        project.write("buffer.txt", maker.format(*text))
        assert project.mypy("--shadow-file", "./maker.py", "buffer.txt", "use.py").errors == errors
    project.write("buffer.txt", maker.format(2, "torch.zeros(2, 3)"))
    assert project.mypy("--shadow-file", "maker.py", "buffer.txt", "use.py").errors == []
    project.write("maker.py", maker.format(2, "torch.zeros(2, 4)"))
    assert project.mypy("--shadow-file", "maker.py", "buffer.txt", "use.py").errors == []
    assert project.mypy("use.py").errors == [("use.py", 2, "shape-mismatch")]
