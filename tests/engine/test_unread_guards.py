"""A test of sizes that is not followed may rule out either branch, so neither is blamed."""

import pytest
from marks import check
from real_runs import agrees

PAIR = """
import operator
def fits(a, b): return a == b
def run(option):
    x, y = np.ones(2), np.ones(4)
"""


def test_a_guard_that_is_reached_after_the_budget_ran_out():
    padding = "".join(f"    fits(x.shape[0], {n})\n" for n in range(2500))
    agrees(PAIR + padding + "    if fits(len(x), len(y)):\n        x * y\nrun(1)")


@pytest.mark.parametrize(
    "lines",
    [
        ["if same(len(x), len(y)):", "    x * y"],
        ["if not same(x.shape, y.shape):", "    return", "x * y"],
        ["if not same(len(x), len(y)) or option:", "    return", "x * y"],
        ["if differ(len(x), len(y)):", "    return", "x * y"],
        ["ok = same(len(x), len(y))", "if option and ok:", "    x * y"],
        ["x * y if same(len(x), len(y)) else x"],
        ["same(len(x), len(y)) and x * y"],
        ["[x * z for z in (x, y) if same(len(x), len(z))]"],
        ["while same(len(x), len(y)):", "    x * y"],
        ["if all(same(a, b) for a, b in zip(x.shape, y.shape)):", "    x * y"],
    ],
)
def test_a_guard_that_is_not_modelled(lines):
    start = "same, differ = eval('operator.eq'), eval('operator.ne')"
    agrees(PAIR + "".join(f"    {line}\n" for line in (start, *lines)) + "run(1)")


@pytest.mark.parametrize(
    "guard",
    [
        "if ext.fits(x, y): print()",
        "assert ext.fits(x, y)",
        "if not ext.fits(x, y): raise ValueError",
        "if ext.get('quiet', 0): return",
        "if option: return",
    ],
)
def test_what_no_such_guard_protects_is_blamed(guard):
    check(f"""
        import ext
        def run(option):
            x, y = np.ones(2), np.ones(4)
            {guard}
            x * y  # E: shape-mismatch
    """)
