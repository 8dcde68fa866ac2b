"""Code that cannot be read, or that runs unasked, may change an object later than it gets it."""

import pytest
from marks import check
from real_runs import agrees

SETUP = """
import collections, itertools, queue, weakref
class Box:
    k = 1
    def __init__(self): self.n = 1
    def grow(self): self.n = 3
box, table = Box(), {"n": 1}
wrap = eval("lambda box: lambda: box.grow()")
"""


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        ("later = wrap(box); box.n = 1; later()", "box.n"),
        ("jobs = queue.Queue(); jobs.put(box); box.n = 1; jobs.get().n = 3", "box.n"),
        ("link = weakref.ref(box); box.n = 1; link().n = 3", "box.n"),
        ("weakref.proxy(box).grow()", "box.n"),
        ("for _, group in itertools.groupby([box], id): next(group).grow()", "box.n"),
        ("collections.ChainMap(table)['n'] = 3", "table['n']"),
        ("collections.ChainMap(table).update(n=3)", "table['n']"),
        ("eval('setattr')(Box, 'k', 3)", "Box.k"),
        ("eval('lambda cls: setattr(cls, \"k\", 3)')(Box)", "Box.k"),
        ("t = torch.zeros(0); eval('torch.ones')(3, out=t)", "len(t)"),
    ],
)
def test_a_keeper_may_change_its_objects(steps, size):
    agrees(f"{SETUP}{steps}\ntorch.zeros({size}).view(3)\n")


def test_other_unreadable_code_leaves_them_alone():
    check(f"""{SETUP}
import json, tracker, plots
tracker.watch(box)
box.n = 2
plots.show()
json.dumps(table).encode()
reveal_type(torch.zeros(box.n, table["n"]))  # R: Tensor[float32, 2, 1]
tracker.flush()
reveal_type(torch.zeros(box.n))  # R: Tensor[float32, ...]
""")


@pytest.mark.parametrize(
    "definition",
    [
        "def start():\n    try: yield\n    finally: box.n = 3",
        "class M:\n    def __enter__(self): pass\n    def __exit__(self, *error): box.n = 3\n"
        "def start():\n    with M(): yield",
        "class start:\n    def __next__(self): pass\n    def __del__(self): box.n = 3",
    ],
)
def test_clean_up_code_runs_when_an_object_is_dropped(definition):
    steps = "job = start(); next(job); box.n = 1; job = None"
    agrees(f"{SETUP}{definition}\n{steps}\ntorch.zeros(box.n).view(3)\n")


def test_asking_for_a_signature_does_not_hand_the_function_over():
    agrees(f"""{SETUP}
import inspect
def change(*given): table["n"] = 3
inspect.signature(change)
reveal_type(torch.zeros(table["n"]))
""")
