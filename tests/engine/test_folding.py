"""Passes that are taken together give the findings that they give one by one."""

from textwrap import indent

import pytest
from marks import check

from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.state.machine import Machine

WRONG = "x @ torch.zeros(3)"


def loop(before, body, after, passes=40):
    head = f"for i in range({passes}):\n    x = torch.relu(x @ x)"
    return f"x = torch.zeros(4, 4)\n{before}\n{head}\n{indent(body, '    ')}\n{after}\n"


@pytest.mark.parametrize(
    ("before", "body", "after"),
    [
        ("", "if i == 5: break", f"else: {WRONG}"),
        ("steps = 0", "steps += 1", f"if steps != 40: {WRONG}"),
        ("steps = 0", "if i % 2: steps += 1", f"if steps != 20: {WRONG}"),
        ("steps = torch.tensor(0)", "steps = steps + 1", f"if int(steps) != 40: {WRONG}"),
        ("h = None", "if i == 10: h = x", f"if h is None: {WRONG}"),
        ("found = False", "if i == 10: found = True", f"if not found: {WRONG}"),
        ("mode = 'a'", "if i == 10: mode = 'b'", f"if mode == 'a': {WRONG}"),
        ("log = []", "if i == 10: log.append(0.5)", f"if not log: {WRONG}"),
        ("", "last = i + 1", f"if i != 39 or last != 40: {WRONG}"),
        ("", "is_last = i == 39", f"if not is_last: {WRONG}"),
    ],
)
def test_a_dead_branch_after_a_loop_stays_dead(before, body, after):
    check(loop(before, body, after))


def test_code_after_a_loop_that_returns_is_dead():
    check("def f():\n" + indent(loop("", "if i == 5: return", WRONG), "    "))


def test_code_after_a_loop_that_raises_is_dead():
    body = indent(loop("", "if i == 5: raise StopIteration", WRONG), "    ")
    check(f"try:\n{body}except StopIteration:\n    pass\n")


@pytest.mark.parametrize(
    ("before", "body", "value", "shape"),
    [
        ("kept = []", "if i in (5, 11, 17, 23): kept.append(x)", "torch.cat(kept)", "16, 4"),
        ("kept = []", "if i >= 20: kept.append(x)", "torch.stack(kept)", "4, 4, 4"),
        ("width = 8", "width += 8", "torch.zeros(width)", "200"),
        ("sizes = {'n': 0}", "sizes['n'] -= 2", "torch.zeros(-sizes['n'])", "48"),
        ("n = 0", "for j in range(30):\n    x = x.relu()\n    n += 1", "torch.zeros(n)", "720"),
        ("h = x[0]", "if i == 9: h = torch.zeros(5)", "h", "5"),
    ],
)
def test_what_a_loop_builds_stays_exact(before, body, value, shape):
    check(loop(before, body, f"reveal_type({value})  # R: Tensor[float32, {shape}]", 24))


def test_a_branch_on_the_counter_is_checked_with_its_values():
    check(loop("", "if i % 5 == 4: torch.zeros(i) @ x  # E: shape-mismatch", ""))


@pytest.mark.parametrize("work", ["x = torch.relu(x @ x)", "x = x.relu()" + ".relu()" * 20])
def test_the_first_pass_of_an_inner_loop_is_checked_each_time(work):
    check(f"""
        x = torch.zeros(4, 4)
        for n in (4, 4, 4, 5):
            for i in range(40):
                {work}
                if i == 0: x @ torch.zeros(n)  # E: shape-mismatch
    """)


def count_steps(monkeypatch, source):
    taken, step = [], Machine.step
    with monkeypatch.context() as patch:
        patch.setattr(Machine, "step", lambda m: (taken.append(m), step(m)))
        check(source)
    return len(taken)


@pytest.mark.parametrize(
    "body",
    [
        "if i % 10 == 0: print(x.sum().item())",
        "if i % 10 == 9: print(x.sum().item())",
        "if i % 10 == 0: log.append(x.sum().item())",
        "is_due = i % 10 == 0\nif is_due: print(f'{i}')",
        "steps += 1\nif steps % 10 == 0: print(steps)",
    ],
)
def test_a_branch_that_only_logs_does_not_stop_folding(body, monkeypatch):
    assert count_steps(monkeypatch, loop("log, steps = [], 0", body, "print(log, steps)")) < 70


@pytest.mark.parametrize("passes", range(10, 40, 3))
def test_revealing_a_type_does_not_change_what_is_folded(passes):
    def findings(extra):
        after = "torch.zeros(int(scale)) @ torch.zeros(3)"
        source = "import torch\n" + loop("scale = 1.0", f"scale += 1.0\n{extra}", after, passes)
        return [f.message for f in Session().check(Unit("a.py", "a", text=source)).findings]

    assert findings("reveal_type(x)") == findings("")


def test_a_loop_settles_though_each_pass_changes_a_tensor_of_its_own():
    check("""
    import absent

    def f(count: int):
        last = torch.zeros(1, 3)
        for _ in range(count):
            reveal_type(last)  # R: Tensor[float32, 1, 3]
            absent.fill(torch.zeros(0))
            torch.zeros(3).unsqueeze_(0)
            last = last + 1
        for _ in range(count):
            reveal_type(last)  # R: Tensor[float32, ..., 1, 3]
            last = torch.zeros(3)
            last.unsqueeze_(0).unsqueeze_(0)
    """)
