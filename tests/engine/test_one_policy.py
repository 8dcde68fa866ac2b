"""Findings depend on what the code means, and on nothing else."""

import ast
import random
from pathlib import Path

import pytest
from marks import check

from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.state.observer import Observer

CORPUS = sorted((Path(__file__).parents[1] / "corpus").glob("*.py"))
COMMENTS = [
    "reveal_type and shapecheck",
    "was: model.head = other",
    "config['width'] = 4; layers.append(x)",
    "global model, x",
    "from torch import *",
    "yield numpy, globals().update(x)",
]
NAMES = ["device", "check", "expect_error", "size", "Shape", "catch"]
BAD = "torch.zeros(2, 3) @ torch.zeros(4, 5)"


def broken(source, rng):
    """The program with one of its numbers changed, and in a form that later edits keep."""
    tree = ast.parse(source)
    numbers = [n for n in ast.walk(tree) if type(n) is ast.Constant and type(n.value) is int]
    rng.choice([number for number in numbers if number.value > 1]).value += 1
    return ast.unparse(tree)


def with_locals_renamed(source, rng):
    tree = ast.parse(source)
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        inside = list(ast.walk(function))
        names = [node for node in inside if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own -= {node.arg for node in inside if isinstance(node, ast.arg)}
        own -= {name for node in inside for name in getattr(node, "names", ())}
        new = {name: f"{rng.choice(NAMES)}_{name}" for name in sorted(own)}
        for name in names:
            name.id = new.get(name.id, name.id)
    return ast.unparse(tree)


def with_comments(source, rng):
    """Each line gets a comment, and is followed by two lines of them."""
    return "".join(
        f"{line}  # {rng.choice(COMMENTS)}\n# {rng.choice(COMMENTS)}\n\n"
        for line in source.split("\n")
    )


def places(report, spacing=1):
    return [((found.span.line - 1) // spacing, found.code) for found in report.findings]


@pytest.fixture(scope="module")
def session():
    return Session()


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path.stem)
def test_comments_names_and_watchers_change_nothing(path, session):
    rng = random.Random(path.stem)
    source = broken(path.read_text(encoding="utf-8"), rng)
    unit = Unit("main.py", "main", text=source)
    expected = places(session.check(unit))
    edited = with_comments(with_locals_renamed(source, rng), rng)
    assert places(session.check(unit._replace(text=edited)), 3) == expected
    assert places(session.watch(unit, Observer())) == expected
    revealing = f"{source}\nimport shapecheck\nreveal_type(1)"
    assert places(session.check(unit._replace(text=revealing))) == expected


def test_words_in_comments_and_in_names_hide_nothing():
    check(f"""
        import warnings
        OPTIONS = {{"width": 3}}  # to widen: OPTIONS["width"] = 4
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.first, self.second = nn.Linear(8, 16), nn.Linear(32, 4)
            def forward(self, x):  # was: model.second = other
                return self.second(self.first(x))  # E: shape-mismatch
        def widen():
            return torch.zeros(2, OPTIONS["width"]) @ torch.zeros(4, 5)  # E: shape-mismatch
        def shadow(OPTIONS):
            OPTIONS["width"] = 4
        def quietly():
            with warnings.catch_warnings():
                return {BAD}  # E: shape-mismatch
    """)


def test_a_failure_that_a_test_expects_is_known_under_any_name():
    check(f"""
        from pytest import raises as fails
        def expect(action):
            try:
                action()
            except RuntimeError:
                pass
        def test():
            with fails(RuntimeError):
                {BAD}
            def bad():
                {BAD}
            expect(bad)
    """)


def test_the_order_of_files_and_the_number_of_workers_change_nothing(project):
    rng, names = random.Random(0), []
    for index, path in enumerate(CORPUS[:12]):
        names.append(f"p{index % 3}/{path.name}")
        project.write(names[-1], broken(path.read_text(encoding="utf-8"), rng))
    expected = sorted(project.check("--no-cache", "-n1", *names).messages)
    assert expected
    for workers in ("-n1", "-n3"):
        rng.shuffle(names)
        assert sorted(project.check("--no-cache", workers, *names).messages) == expected
    alone = [line for name in names[:4] for line in project.check("--no-cache", name).messages]
    assert sorted(alone) == [line for line in expected if line.startswith(tuple(names[:4]))]


def test_imports_are_not_found_through_other_listed_files(project):
    project.write("p2/config.py", "WIDTH = 4")
    project.write(
        "p1/train.py", "import torch\nfrom config import WIDTH\ntorch.zeros(WIDTH).view(8)"
    )
    assert project.check("p2", "p1").status == project.check("p1", "p2").status == 0


def test_a_mistake_in_an_imported_file_is_shown_there_once_whether_it_is_listed_or_not(project):
    project.write("net.py", f"import torch\ndef run():\n    return {BAD}")
    project.write("a.py", "import net\nnet.run()")
    project.write("b.py", "import net\nnet.run()")
    for listed in (["a.py"], ["a.py", "b.py"], ["a.py", "net.py", "b.py"]):
        assert project.check(*listed).errors == [("net.py", 3, "shape-mismatch")]


def test_what_one_file_does_to_an_imported_object_reaches_no_other(tmp_path):
    (tmp_path / "base.py").write_text("class Sizes:\n    width = 3\nsizes = Sizes()")
    (tmp_path / "late.py").write_text("from base import sizes\nWIDTH = sizes.width")
    session, roots = Session(), (str(tmp_path),)
    first = "import base, late\nbase.sizes.width = 4\nlate.WIDTH"
    session.check(Unit("a.py", "a", roots, first))
    report = session.check(Unit("b.py", "b", roots, "import late\nreveal_type(late.WIDTH)"))
    assert report.reveals[0].text == "Literal[3]"
