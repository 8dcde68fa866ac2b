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
        ["if same(len(x), len(y)) == 1:", "    x * y"],
        ["if differ(len(x), len(y)) > 0:", "    return", "x * y"],
        ["ok = same(len(x), len(y)) if option else False", "if ok:", "    x * y"],
        ["try:", "    assert same(len(x), len(y))", "    x * y", "except AssertionError: pass"],
        [
            "def both(a, b):",
            "    for n in range(30): fits(n, n)",
            "    return same(a, b)",
            "both(2, 4)",
            "if both(2, 4):",
            "    x * y",
        ],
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
        "assert ext.f(x) is not None",
        "z = ext.f(x); z = x if z is None else z",
        "z = ext.f(x); z + 1; z.shape; z[0]; x * z",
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


@pytest.mark.parametrize("test", ["w.any()", "(w > 0).any()", "w.sum() > 0", "not (w == 0).all()"])
@pytest.mark.parametrize(
    ("weights", "mark"),
    [
        ("torch.empty(0)", ""),
        ("torch.zeros(3)", ""),
        ("torch.rand(3) + 1", "# E: shape-mismatch"),
        ("nn.Linear(2, 3)(torch.ones(2)).exp()", "# E: shape-mismatch"),
    ],
)
def test_a_test_of_values_may_tell_a_placeholder(test, weights, mark):
    agrees(f"""
        def weigh(x, w):
            return x * w if {test} else x
        weigh(torch.ones(5, 4), {weights})  {mark}
    """)


def test_nothing_is_set_in_an_empty_array():
    agrees("""
        w = np.empty(0)
        if w.any():
            np.ones(4) * w
    """)
