"""A `try` hides only what it would catch, and a test that is repeated has the same outcome."""

import builtins

import numpy as np
import pytest
import torch
from marks import check

MISTAKES = [
    "torch.zeros(2) + torch.zeros(3)",
    "torch.zeros(2).sum(3)",
    "torch.zeros(2)[torch.zeros(3).bool()]",
    "torch.zeros(2) & torch.zeros(2)",
    "len(torch.zeros(()))",
    "torch.nn.BatchNorm2d(3)(torch.zeros(2))",
    "torch.nn.MultiheadAttention(4, 2)(*[torch.zeros(2, 2, 3)] * 3)",
    "torch.nn.functional.cross_entropy(torch.zeros(2, 3), torch.arange(3))",
    "np.zeros(2) + np.zeros(3)",
    "np.zeros(2).sum(3)",
    "np.zeros(2)[np.zeros(3) > 0]",
    "np.zeros(2) & np.zeros(2)",
    "np.linalg.inv(np.zeros((2, 3)))",
]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_whatever_really_catches_a_mistake_hides_it(mistake):
    with pytest.raises(Exception) as caught:
        eval(mistake, {"np": np, "torch": torch})
    for cls in caught.type.__mro__[:-1]:
        if hasattr(builtins, cls.__name__):
            check(f"try: {mistake}\nexcept {cls.__name__}: pass")


@pytest.mark.parametrize(
    ("mistake", "handler", "is_hidden"),
    [
        ("np.zeros(2) + np.zeros(3)", "KeyError", False),
        ("np.zeros(2) + np.zeros(3)", "(RuntimeError, IndexError)", False),
        ("np.zeros(2) + np.zeros(3)", "Own", False),
        ("np.zeros(2) + np.zeros(3)", "queue.Empty", False),
        ("np.zeros(2) + np.zeros(3)", "SEVERAL", True),
        ("np.zeros(2) + np.zeros(3)", "nowhere.Error", True),
        ("np.zeros(2) + np.zeros(3)", "", True),
        ("np.linalg.inv(np.zeros((2, 3)))", "np.linalg.LinAlgError", True),
        ("torch.zeros(2) @ torch.zeros(3)", "ValueError", False),
        ("nn.Linear(2, 2)(torch.zeros(3))", "(AttributeError, TypeError)", False),
        ("asserts(torch.zeros(2))", "ValueError", False),
        ("asserts(torch.zeros(2))", "AssertionError", True),
        ("refuses(torch.zeros(2))", "ValueError", True),
        ("validates(torch.zeros(2))", "ValueError", True),
        ("validates(torch.zeros(2))", "KeyError", False),
    ],
)
def test_handlers(mistake, handler, is_hidden):
    check(f"""
        import nowhere, queue
        class Own(ValueError): ...
        SEVERAL = (KeyError, ValueError)
        def asserts(x):
            assert x.shape[0] == 3
        def refuses(x):
            if x.shape[0] != 3:
                raise Own
        def validates(x):
            if nowhere.is_strict():
                raise ValueError
            return x + torch.zeros(3)
        try:
            {mistake}  {"" if is_hidden else "# E: shape-mismatch"}
        except {handler}:
            pass
    """)


def test_what_no_handler_covers():
    check("""
        from contextlib import suppress
        x = torch.zeros(2)
        try:
            F.mse_loss(x, x[:, None])  # E: shape-broadcast
            try:
                x + torch.zeros(3)
            except KeyError:
                pass
        except Exception:
            pass
        try:
            print(x)
        except Exception:
            pass
        else:
            x + torch.zeros(3)  # E: shape-mismatch
        with suppress(KeyError):
            x + torch.zeros(3)  # E: shape-mismatch
        with suppress(RuntimeError):
            x + torch.zeros(3)
    """)


@pytest.mark.parametrize("note", ["", ": torch.Tensor | None"])
@pytest.mark.parametrize("test", ["keep is not None", "not keep is None", "exists(keep)"])
def test_the_same_test_has_the_same_outcome(note, test):
    check(f"""
        from einops import rearrange
        def exists(value):
            return value is not None
        def f(keep{note} = None):
            if {test}:
                keep = rearrange(keep, "r t -> r 1 1 t")
            if {test}:
                return rearrange(keep, "r t -> r 1 1 t")  # E: shape-mismatch
        def g(keep{note} = None):
            if keep is None:
                keep = torch.zeros(2)
            if keep is None:
                torch.zeros(2) + torch.zeros(3)
    """)


@pytest.mark.parametrize(
    "test",
    [
        "a",
        "a == 'x'",
        "a > 2",
        "'k' in a",
        "a in ('x', 'y')",
        "a.on",
        "a['k']",
        "len(a) > 1",
        "isinstance(a, list)",
        "hasattr(a, 'k')",
        "callable(a)",
        "a is True",
        "a.ndim == 2",
    ],
)
def test_other_tests_of_an_unknown_value(test):
    check(f"""
        def f(a):
            x = None
            if {test}:
                x = torch.zeros(2)
            if {test}:
                reveal_type(x)  # R: Tensor[float32, 2]
    """)
