"""What is spared, and what is found all the same."""

from textwrap import dedent

import pytest

from shapecheck._engine.driver import policies
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.evaluation.interpreter import Interpreter
from shapecheck._engine.state import joins
from shapecheck._engine.state.footprint import Footprint
from shapecheck._engine.state.machine import Machine

HEADER = "import torch\nfrom torch import nn\n"
LONG_HELPER = "def helper(value, **options):\n" + "    value = value.next()\n" * 100


def error_lines(source):
    source = HEADER + dedent(source)
    findings = Session().check(Unit("model.py", "model", text=source)).findings
    lines = source.split("\n")
    return [lines[f.span.line - 1].strip() for f in findings if f.code == "shape-mismatch"]


def count_steps(monkeypatch, source):
    """The steps that are really taken, whatever is charged to a budget."""
    taken, step = [], Machine.step
    with monkeypatch.context() as patch:
        patch.setattr(Machine, "step", lambda m: (taken.append(m), step(m)))
        assert error_lines(source) == []
    return len(taken)


def steps_per_caller(monkeypatch, body):
    one, eleven = (
        count_steps(
            monkeypatch,
            LONG_HELPER + "".join(f"def f{n}(x, **options):\n    {body}\n" for n in range(count)),
        )
        for count in (1, 11)
    )
    return (eleven - one) / 10


def test_a_call_that_overran_its_budget_is_not_tried_again(monkeypatch):
    assert steps_per_caller(monkeypatch, "print(helper(x, width=64))") < 10


def test_a_call_that_is_given_nothing_is_not_followed(monkeypatch):
    assert steps_per_caller(monkeypatch, "helper(x, **options)") < 5


def test_a_returned_call_that_is_given_sizes_is_followed():
    assert error_lines("""
        def swap(x):
            return x.permute(0, 2, 1)
        def flat(x: torch.Tensor, b, n):
            return swap(x.reshape(b, n))
    """) == ["return swap(x.reshape(b, n))"]


def test_a_returned_constructor_is_followed():
    assert error_lines("""
        class Block(nn.Module):
            def __init__(self, width, groups, bias):
                super().__init__()
                self.conv = nn.Conv2d(width, width, 1, groups=groups, bias=bias)
        def small(bias):
            return Block(10, 3, bias)
    """) == ["return Block(10, 3, bias)"]


def test_a_long_loop_without_operators_is_taken_as_a_whole(monkeypatch):
    body = "        name = str(i).strip().lower().title()\n" * 5
    assert count_steps(monkeypatch, f"def f():\n    for i in range(60):\n{body}") < 700


def test_a_long_loop_with_operators_is_unrolled():
    assert error_lines("""
        def f():
            x = torch.zeros(2, 0)
            for _ in range(60):
                x = torch.cat([x, torch.zeros(2, 1)], 1)
            return x @ torch.zeros(59, 3)
    """) == ["return x @ torch.zeros(59, 3)"]


def test_blocks_that_are_given_a_number_are_followed():
    assert error_lines("""
        class Block(nn.Module):
            def __init__(self, before, after):
                super().__init__()
                self.layer = nn.Linear(before, after)
            def forward(self, x):
                return self.layer(x)
        class Net(nn.Module):
            def __init__(self, features, classes):
                super().__init__()
                self.first, self.second = Block(features, 64), Block(32, classes)
            def forward(self, x):
                return self.second(self.first(x))
    """) == ["return self.second(self.first(x))"]


BLOCK = """
    class Block(nn.Module):
        extra = 0
        def __init__(self, width):
            super().__init__()
            self.layer = nn.Linear(8, width)
        def forward(self, x):
            for _ in range(4):
                x = x.relu()
            return self.layer(x)[:, : kept[0] + Block.extra].relu().relu().relu()
    kept, x = [8], torch.ones(2, 8)
"""


def test_a_block_like_an_earlier_one_is_not_followed_again(monkeypatch):
    def steps(calls):
        source = dedent(BLOCK) + "block = Block(8)\n" + "block(x)\n" * calls
        return count_steps(monkeypatch, source)

    assert steps(12) - steps(2) < 50


def test_whatever_a_block_reads_may_change_between_calls():
    changes = ["block.layer = nn.Linear(8, 7)", "kept[0] = 7", "kept = [7]", "Block.extra = -1"]
    for change in [*changes, "block = Block(7)"]:
        source = f"block = Block(8)\nblock(x) + x\n{change}\nblock(x) + x  # again\n"
        assert error_lines(dedent(BLOCK) + source) == ["block(x) + x  # again"]


def test_costly_passes_that_only_count_are_taken_together(monkeypatch):
    body = "    x = x.relu()\n" * 200
    assert count_steps(monkeypatch, f"x = torch.ones(2)\nfor _ in range(60):\n{body}") < 5000


def test_a_wrapper_that_is_skipped_may_change_what_the_wrapped_method_does():
    source = """
        def logged(method):
            def wrapper(*args, **options):
                return method(*args, **options)
            return wrapper
        class Runner:
            @logged
            def fill(self, **options):
                self.width = 3
                self.step()
            def run(self, **options):
                self.rows, self.width = [], 2
                self.fill(**options)
                torch.stack(self.rows), torch.ones(self.width) + torch.ones(3)
    """
    assert error_lines(source) == []


def test_a_helper_that_is_given_a_tensor_is_followed():
    assert error_lines("""
        def as_float(x):
            return x.to(torch.float32)
        def f(x: torch.Tensor):
            return torch.ones(2).to(as_float(x)) + as_float(x).new_ones(3)
    """) == ["return torch.ones(2).to(as_float(x)) + as_float(x).new_ones(3)"]


def nest(header, depth, body):
    loops = "".join(f"{'    ' * level}{header.format(level)}\n" for level in range(depth))
    setup = "x, total, rows = torch.ones(60, 60), 0.0, []\n"
    return setup + loops + "".join(f"{'    ' * depth}{line}\n" for line in body)


@pytest.mark.parametrize(
    "header", ["for i{} in range(60):", "for i{} in range(6000):", "for i{} in input():"]
)
def test_nested_loops_whose_shapes_stay_cost_about_a_pass_a_level(header, monkeypatch):
    body = ["y = x[i0 % 60].relu()"] * 40 + ["total += y.sum().item()", "rows.append(total)"]
    one_pass = count_steps(monkeypatch, nest("for i0 in [0]:", 1, body))
    for depth in (1, 4):
        assert count_steps(monkeypatch, nest(header, depth, body)) < (depth + 1.5) * one_pass


@pytest.mark.parametrize(
    "last",
    [
        "x[i0 + 1]",
        "torch.ones(2) + torch.ones([2, 2, 2, 2, 2, 3][i0 % 6])",
        "[nn.Identity(), nn.Identity(), nn.Linear(3, 3)][i0 % 3](x)",
    ],
)
def test_a_pass_that_differs_is_not_folded_into_the_others(last):
    body = ["x = x.relu()", last]
    assert error_lines(nest("for i{} in range(60):", 1, body)) == [last]


def test_lists_that_folded_passes_fill_have_their_full_length():
    source = nest("for i{} in range(20):", 2, ["x = x.relu()"] * 9 + ["rows.append(x[0])"])
    last = "torch.stack(rows) + torch.ones(399, 60)"
    assert error_lines(f"{source}torch.stack(rows) + torch.ones(400, 60)\n{last}") == [last]


@pytest.mark.parametrize(
    "chain",
    [
        "    if n == -1: y = 0\n" + "".join(f"    elif n == {n}: y = {n}\n" for n in range(900)),
        "    match n:\n" + "".join(f"        case {n}: y = {n}\n" for n in range(900)),
    ],
    ids=["elif", "match"],
)
def test_a_long_chain_of_branches_hides_no_later_error(chain):
    last = "torch.ones(2) + torch.ones(3)"
    assert error_lines(f"def f(n):\n{chain}    {last}") == [last]


@pytest.mark.parametrize("is_compiled", [False, True])
def test_an_installed_package_that_only_draws_is_not_explored(is_compiled, tmp_path):
    (tmp_path / "plots-1.0.dist-info").mkdir()
    (package := tmp_path / "plots").mkdir()
    (package / "__init__.py").write_text("")
    (package / "lines.py").write_text("import helpers\ndef draw(x):\n    return helpers.run(x)")
    (tmp_path / "helpers.py").write_text("def run(x):\n    return x")
    if is_compiled:
        (package / "_canvas.so").write_bytes(b"")
    source = "import numpy\nfrom plots import lines\nlines.draw(numpy.ones(9))\n"
    session = Session([str(tmp_path)])
    report = session.check(Unit("a.py", "a", text=source))
    assert str(tmp_path / "helpers.py") not in report.dependencies.files
    report = session.check(
        Unit("a.py", "a", text=source + "reveal_type(lines.draw(numpy.ones(9)))")
    )
    assert report.reveals[0].text == ("Any" if is_compiled else "Array[float64, 9]")


def test_the_first_two_passes_of_a_costly_while_are_certain():
    padding = "        time.real\n" * 300
    source = f"""
def simulate(x):
    time = 0.0
    while time < 50:
        time += 0.1
{padding}        x = torch.cat([x.view(2), x])
simulate(torch.ones(2))
"""
    assert error_lines(source) == ["simulate(torch.ones(2))"]


@pytest.mark.parametrize(
    "change",
    [
        "rows[len(name)].append(name)",
        "if load(name): table[name] = load(name)\n    if load(name): table['bias'] = load(name)",
    ],
)
def test_a_loop_that_fills_nested_lists_or_optional_entries_settles_soon(change, monkeypatch):
    setup = "from weights import load\nrows, table = [[] for _ in range(int(input()))], {}\n"
    body = "    y = torch.ones(2).relu()\n" * 40 + f"    {change}\n"
    one_pass = count_steps(monkeypatch, f"{setup}for name in [input()]:\n{body}")
    assert count_steps(monkeypatch, f"{setup}for name in input():\n{body}") < 2 * one_pass


def test_a_loop_that_fills_and_replaces_a_buffer_settles_soon(monkeypatch):
    work = "    y = torch.ones(2).relu()\n" * 40
    body = f"{work}    for name in input(): box.rows.append((name, y))\n    box.rows = []\n"
    setup = "class Box: pass\nbox = Box()\nbox.rows = []\n"
    one_pass = count_steps(monkeypatch, f"{setup}for _ in [input()]:\n{body}")
    assert count_steps(monkeypatch, f"{setup}for _ in input():\n{body}") < 2.5 * one_pass


def test_a_call_of_one_of_many_functions_traces_each_once(monkeypatch):
    entered, enter = [], Footprint._enter
    monkeypatch.setattr(Footprint, "_enter", lambda *given: (entered.append(1), enter(*given)))
    functions = "".join(f"def f{n}(x): x.run(x)\n" for n in range(20))
    table = ", ".join(f"f{n}" for n in range(20))
    assert error_lines(f"{functions}import options\n[{table}][options.pick()](1)\n") == []
    assert 20 <= len(entered) < 100


def test_a_tensor_with_many_possible_names_is_cheap_to_reshape(monkeypatch):
    joined, join = [], joins.join_values
    monkeypatch.setattr(joins, "join_values", lambda *given: (joined.append(1), join(*given))[1])
    picks = "t = t if input() else torch.zeros(2)\n" * 40
    assert error_lines(f"t = torch.zeros(2)\n{picks}t.unsqueeze_(0)\n") == []
    assert len(joined) < 40


def test_iterators_that_take_twice_from_one_another_do_not_double_the_work():
    links = "sizes = itertools.chain(sizes, sizes)\n" * 30
    assert error_lines(f"import itertools\nsizes = iter([2])\n{links}") == []


def test_the_machine_has_few_enough_attributes_for_quick_lookups():
    m = Interpreter(Session().checker.modules, policies.TOP_LEVEL)
    assert len(vars(m)) < 30, "list more of them in Machine.__slots__"
