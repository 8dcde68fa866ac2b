"""What is seen of a check: that it is true, and that watching or stopping changes no finding."""

import ast
import itertools
import os
import random
import sys
from pathlib import Path

import pytest
from lsp_editor import code

from shapecheck._cli.server.watching import Interrupted, Interruptible
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.source.spans import span_of
from shapecheck._tools.short_shapes import Array, text_of
from shapecheck._tools.sightings import Sightings

CORPUS = sorted((Path(__file__).parents[1] / "corpus").glob("*.py"))
ENVIRONMENT = [*sys.path]
SESSION = Session(ENVIRONMENT)


class EveryExpression(Sightings):
    def wants(self, node):
        return True


def shown(source):
    """The text of each hint, by the line that it is on."""
    unit = Unit(os.path.abspath("seen.py"), "seen", text=code(source))
    sightings = Sightings([unit.path])
    assert not sightings.watch(SESSION, unit).findings
    lines = unit.text.split("\n")
    return {lines[s.line - 1].strip(): seen.text for s, seen in sightings.shapes(unit.path).items()}


def test_the_first_pass_of_a_loop_does_not_pass_for_the_rest():
    assert shown("""
        def grow(x):
            return torch.cat([x, x[:, :1]], 1)
        x = torch.zeros(2, 1, dtype=torch.long)
        for _ in range(500):
            x = grow(x)
    """) == {
        "return torch.cat([x, x[:, :1]], 1)": "i64[2, ?]",
        "x = torch.zeros(2, 1, dtype=torch.long)": "i64[2, 1]",
        "x = grow(x)": "i64[2, ?]",
    }


def test_one_caller_does_not_hide_that_another_varies():
    assert shown("""
        def scale(x, mask=None):
            kept = mask
            return x * 2
        scale(torch.zeros(8, 3), torch.ones(8))
        for n in (1, 2):
            scale(torch.zeros(n, 3))
    """) == {"kept = mask": "f32[8] | None", "return x * 2": "f32[?, 3]"}


def test_containers_variables_and_what_says_nothing():
    assert shown("""
        def f(x: Tensor[float32, "B", 4], y, flag):
            parts = [x, x.exp()]
            pair = x.max(1)
            maybe = x if flag else None
            x = x.half()
            nothing = torch.relu(y)
            n, m = torch.relu(y).shape
            named = torch.zeros(n, 2 * m)
            size = x.shape
    """) == {
        "parts = [x, x.exp()]": "list[f32[B, 4]]",
        "pair = x.max(1)": "(f32[B], i64[B])",
        "maybe = x if flag else None": "f32[B, 4] | None",
        "x = x.half()": "f16[B, 4]",
        "named = torch.zeros(n, 2 * m)": "f32[n, 2 * m]",
    }


def test_a_variable_that_changes_names_no_axis():
    assert shown("""
        def f(y):
            n, m = torch.relu(y).shape
            first = torch.zeros(n, 3)
            n = n + 1
    """) == {"first = torch.zeros(n, 3)": "f32[?, 3]"}


def test_a_stated_configuration_is_shown_and_a_guessed_one_is_not():
    source = """
        class Net(nn.Module):
            def __init__(self, widths{}):
                super().__init__()
                self.layers = nn.Sequential(*[nn.Linear(a, b) for a, b in zip(widths, widths[1:])])
                self.count = len(widths)
            def forward(self, x: Tensor[float32, "B", "D"]):
                return x.new_zeros(len(x), self.count + len(self.layers))
    """
    assert list(shown(source.format("=(4, 8, 2)")).values()) == ["f32[B, 5]"]
    assert list(shown(source.format("")).values()) == ["f32[B, ?]"]


def real_shapes(path, spans):
    """The shapes that the expressions at `spans` have when the program is really run."""
    spans, seen = list(spans), []

    class Wrap(ast.NodeTransformer):
        def visit(self, node):
            node = self.generic_visit(node)
            is_read = isinstance(node, ast.expr) and type(getattr(node, "ctx", 0)) is not ast.Store
            if not (is_read and span_of(node) in spans):
                return node
            arguments = [ast.Constant(spans.index(span_of(node))), node]
            return ast.copy_location(ast.Call(ast.Name("_see", ast.Load()), arguments, []), node)

    def see(index, value):
        seen.append((spans[index], tuple(getattr(value, "shape", ["no array"]))))
        return value

    tree = ast.fix_missing_locations(Wrap().visit(ast.parse(path.read_text())))
    exec(compile(tree, str(path), "exec"), {"__name__": "__main__", "_see": see})
    return set(seen)


@pytest.mark.parametrize("path", CORPUS[1::8], ids=lambda path: path.stem)
def test_each_number_and_rank_shown_is_so_in_the_real_run(path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [path.name])
    sightings = EveryExpression([str(path)])
    sightings.watch(SESSION, Unit(str(path), path.stem))
    shapes = {span: seen.short for span, seen in sightings.shapes(str(path)).items()}
    arrays = {span: one for span, one in shapes.items() if type(one) is Array and one.has_rank}
    real = real_shapes(path, arrays)
    assert real
    for span, shape in real:
        axes = arrays[span].axes
        pairs = zip(axes, shape, strict=False)
        is_right = len(axes) == len(shape) and all(int(a) == n for a, n in pairs if a.isdecimal())
        assert is_right, (span, text_of(arrays[span]), shape)


class After:
    def __init__(self, count):
        self._count, self._asked = count, itertools.count()

    def is_set(self):
        return next(self._asked) >= self._count


@pytest.mark.parametrize("path", CORPUS[::6], ids=lambda path: path.stem)
def test_a_session_is_as_good_after_checks_that_were_stopped(path):
    unit, rng = Unit(str(path), path.stem), random.Random(path.stem)
    expected, session = SESSION.check(unit), Session(ENVIRONMENT)
    for count in sorted(rng.sample(range(20), 8)):
        with pytest.raises(Interrupted):
            session.watch(unit, Interruptible([], After(count)))
    assert EveryExpression([unit.path]).watch(session, unit) == expected
