"""A limit that cuts short the check of an annotated function gives a note."""

from textwrap import dedent

from marks import HEADER, assert_marks

from shapecheck._engine.driver import policies

REPEAT = """
# enable: shape-limit
def repeat(x, times):
    return repeat(x.relu(), times - 1) if times else x
"""


def check(body):
    return assert_marks(HEADER + REPEAT + dedent(body))


def test_only_annotated_functions_get_the_note():
    [note] = check("""
        def deep(x: Tensor[float32, 8]):  # E: shape-limit
            return repeat(x, 100)
        def shallow(x: Tensor[float32, 8]):
            return repeat(x, 10)
        def plain():
            return repeat(torch.zeros(8), 100)
        def steered_by_data(x: Tensor[float32, 8], times):
            return repeat(x, times)
    """)
    assert note.message == '"deep" was not fully checked at line 12: repeat is called too deeply'


def test_the_step_budget(monkeypatch):
    for name in ("TOP_LEVEL", "EXHAUSTIVE"):
        monkeypatch.setattr(policies, name, getattr(policies, name)._replace(steps=1000))
    body = "    x = x + 1\n" * 3000
    [note] = check(f"def long(x: Tensor[float32, 8]):  # E: shape-limit\n{body}")
    assert note.message.endswith("the step budget ran out")


def test_the_constructor_of_an_annotated_class():
    check("""
        class Base(nn.Module):
            def __init__(self):
                super().__init__()
                self.table = repeat(torch.zeros(8), 100)
        class Heir(Base):  # E: shape-limit
            def forward(self, x: Tensor[float32, 8]): return x + self.table
        class Own(nn.Module):
            def __init__(self):  # E: shape-limit
                super().__init__()
                self.table = repeat(torch.zeros(8), 100)
            def forward(self, x: Tensor[float32, 8]): return x + self.table
    """)


def test_further_runs_do_not_count():
    check("""
        class Net(nn.Module):
            def __init__(self, width=8, depth=100):
                super().__init__()
                self.layer, self.depth = nn.Linear(width, width), depth
            def forward(self, x: Tensor[float32, B, C]):
                return repeat(self.layer(x), self.depth)
        def by_rank(x: Tensor[float32, "*Batch", 8]):
            return repeat(x, {1: 100, 2: 100}.get(x.ndim))
    """)
