"""What a file that states no shapes is spared, and what is found in it all the same."""

from textwrap import dedent

from shapecheck._engine.driver.session import Session, Unit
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
