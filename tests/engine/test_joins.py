"""Where two paths meet, objects keep their other names, their changes in place and their order."""

from textwrap import dedent

import pytest
from real_runs import agrees

FLAGS = "yes, no = torch.rand(1).item() < 2, torch.rand(1).item() > 2\n"


def is_open(body):
    """`size`, as `body` leaves it, depends on the path."""
    agrees(
        f"{FLAGS}{dedent(body)}\nreveal_type(torch.zeros(2, size))  # R: Tensor[float32, 2, Any]"
    )


@pytest.mark.parametrize(
    ("make", "change", "read"),
    [("[2]", "a.append(3)", "len(b)"), ("Box()", "a.n = 5", "b.n")],
)
def test_a_new_object_with_two_names(make, change, read):
    is_open(f"""
        class Box:
            def __init__(self): self.n = 2
        if yes: a = b = {make}
        else: a, b = {make}, {make}
        {change}
        size = {read}
    """)


def test_items_of_one_path_that_were_changed_in_place():
    is_open("""
        found = []
        if yes:
            first, second = torch.zeros(2), torch.zeros(2)
            second.unsqueeze_(0)
            found += [first, second]
        size = found[1].dim()
    """)


@pytest.mark.parametrize(
    "fill",
    [
        "table = {'a': 2, 'b': 3} if no else {'b': 3, 'a': 2}",
        "if no: table['a'] = 2\ntable['b'] = 3\ntable['a'] = 2",
        "if no: table['a'] = 2; table['b'] = 3\nelse: table['b'] = 3; table['a'] = 2",
    ],
)
def test_dicts_in_different_orders(fill):
    is_open(f"table = {{}}\n{fill}\nsize = list(table.values())[-1]")


def test_dicts_in_the_same_order():
    agrees(
        FLAGS
        + dedent("""
        def two(): return 2
        table = {"a": two(), "b": two() + 1} if no else {"a": two(), "b": two() + 1}
        if no: table["c"] = 4; table["d"] = 5
        else: table["c"] = 4; table["d"] = 5
        reveal_type(torch.zeros(*table.values()))
    """)
    )


def test_one_of_two_context_managers():
    is_open("""
        import contextlib
        size = 2
        class Resets:
            def __enter__(self): pass
            def __exit__(self, *error):
                global size
                size = 7
        with Resets() if yes else contextlib.nullcontext():
            pass
    """)


@pytest.mark.parametrize(
    ("make", "change", "read"),
    [
        ("Box()", "either.grow()", "first.n"),
        ("Box()", "either.width = 5", "first.n"),
        ("Box()", "vars(either)['n'] = 5", "first.n"),
        ("Box()", "either.items.append(5)", "len(first.items)"),
        ("Box().grow", "either()", "first()"),
        ("[2]", "either += [3]", "len(first)"),
        ("iter([2, 3])", "next(either)", "next(first)"),
        ("nn.Sequential()", "either.append(nn.ReLU())", "len(first)"),
        ("nn.Sequential()", "either.head = nn.ReLU()", "len(first)"),
    ],
)
def test_a_change_through_an_unknown_that_may_be_the_object(make, change, read):
    is_open(f"""
        class Box:
            def __init__(self): self.n, self.items = 2, []
            def grow(self): self.n += 1; return self.n
            @property
            def width(self): return self.n
            @width.setter
            def width(self, n): self.n = n
        first = {make}
        either = first if yes else eval("None")
        {change}
        size = {read}
    """)


def test_a_write_through_vars_on_one_path():
    is_open("""
        class Box:
            def __init__(self): self.n = 2
        if no: box = Box()
        else: box = Box(); vars(box)["n"] = 5
        size = box.n
    """)


def test_a_cached_call_whose_key_may_be_an_earlier_one():
    is_open("""
        import functools
        seen = []
        @functools.cache
        def note(n): seen.append(n)
        note(2)
        note(2 if yes else 3)
        size = len(seen)
    """)
