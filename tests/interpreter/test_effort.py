"""What a file that states no shapes is spared, and what is found in it all the same."""

from textwrap import dedent

from shapecheck._interpreter.checker import Checker
from shapecheck._interpreter.machine import Machine

HEADER = "import torch\nfrom torch import nn\n"
LONG_HELPER = "def helper(value, **options):\n" + "    value = value.next()\n" * 100


def error_lines(source):
    source = HEADER + dedent(source)
    findings = Checker([]).check("model.py", "model", source).findings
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
    assert steps_per_caller(monkeypatch, "print(helper(x))") < 10


def test_a_result_that_is_only_returned_is_not_worked_out(monkeypatch):
    helper = "def helper(value, **options):\n" + "    value = value.next()\n" * 20
    steps = [
        count_steps(monkeypatch, f"{helper}def f(x, **options):\n    {body}\n")
        for body in (
            "y = helper(x, **options); print(y)",
            "y = helper(x, **options); return y",
            "return helper(x, **options)",
        )
    ]
    assert max(steps[1:]) < steps[0] - 30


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
    assert count_steps(monkeypatch, f"def f():\n    for i in range(60):\n{body}") < 400


def test_a_long_loop_with_operators_is_unrolled():
    assert error_lines("""
        def f():
            x = torch.zeros(2, 0)
            for _ in range(60):
                x = torch.cat([x, torch.zeros(2, 1)], 1)
            return x @ torch.zeros(59, 3)
    """) == ["return x @ torch.zeros(59, 3)"]
