"""A call that is not followed changes what it reaches, however indirectly, and nothing else."""

import pytest
from marks import check
from real_runs import agrees

SETUP = """
class A:
    k = 2
    def __init__(self): self.n, self.items = 2, [2]
    def grow(self): self.n = 3
    def once(self): self.grow()
    def twice(self): self.once()
    def put(self): self.items[0] = 3
    def __call__(self): self.n = 3
    @classmethod
    def widen(cls): cls.k = 3
    def widen_own(self): type(self).k = 3
    def report(self): table["n"] = 3
    p = property(lambda self: self.n)
    @p.setter
    def p(self, value): self.n = value
class Sub(A):
    def grow(self): super().grow()
class Noisy:
    def __init__(self): table["n"] = 3
class Holder:
    def __init__(self): self.a = Sub()
    def go(self): self.a.grow()
class Last(nn.Module):
    def __init__(self):
        super().__init__()
        self.n = 2
    def forward(self, x):
        self.n = 3
        return x
a, other, holder, table, sizes, t, n = A(), A(), Holder(), {"n": 2}, [2], torch.zeros(2), 2
objects, last = [a], Last()
net = nn.Sequential(nn.ReLU(), last)
def bump(): table["n"] = 3
def rebind():
    global n
    n = 3
def fill(x): x[0] = 3
def set_n(x): x.n = 3
def call(g): g()
run = eval("lambda f, *arguments: f(*arguments)")
"""
UNFOLLOWED = ["run(f, {})", "f.__defaults__ = (None,)\nf({})"]


@pytest.mark.parametrize("call", UNFOLLOWED)
@pytest.mark.parametrize(
    ("body", "argument", "size"),
    [
        ("a.twice()", "", "a.n"),
        ("a()", "", "a.n"),
        ("a.p = 3", "", "a.n"),
        ("a.put()", "", "a.items[0]"),
        ("a.widen()", "", "A.k"),
        ("a.widen_own()", "", "A.k"),
        ("A().report()", "", "table['n']"),
        ("Noisy()", "", "table['n']"),
        ("holder.go()", "", "holder.a.n"),
        ("objects[0].grow()", "", "a.n"),
        ("[one.grow() for _, one in enumerate(objects)]", "", "a.n"),
        ("for one in net.modules(): one.n = 3", "", "last.n"),
        ("net(t)", "", "last.n"),
        ("call(bump)", "", "table['n']"),
        ("list(map(set_n, [a]))", "", "a.n"),
        ("rebind()", "", "n"),
        ("fill(sizes)", "", "sizes[0]"),
        ("same = sizes; same[0] = 3", "", "sizes[0]"),
        ("t.data = torch.zeros(3)", "", "len(t)"),
        ("x.resize_(3)", "t", "len(t)"),
        ("x.twice()", "a", "a.n"),
        ("set_n(x)", "a", "a.n"),
        ("x.k = 3", "A", "A.k"),
        ("x()", "bump", "table['n']"),
    ],
)
def test_what_it_reaches_is_forgotten(body, argument, size, call):
    called = call.format(argument)
    agrees(f"{SETUP}def f(x=None):\n    {body}\n{called}\ntorch.zeros({size}).view(3)\n")


@pytest.mark.parametrize("call", UNFOLLOWED)
def test_the_rest_is_kept(call):
    check(f"""{SETUP}
def f(x=None):
    a.twice()
    t.data += len(sizes)
{call.format("")}
reveal_type(t.expand(other.n, sizes[0], a.k, -1))  # R: Tensor[float32, 2, 2, 2, 2]
""")


def test_a_method_does_not_rely_on_what_a_part_sets_as_it_is_used():
    check("""
        class Cache(nn.Module):
            def __init__(self):
                super().__init__()
                self.last, self.fixed = torch.zeros(1, 4), torch.zeros(1, 4)
            def forward(self, x):
                return self.keep(x)
            def keep(self, x):
                self.last = x
                return x
        class Model(nn.Module):
            def __init__(self):
                super().__init__()
                self.cache = Cache()
            def forward(self, x):
                return self.cache(x)
            def show(self):
                self.cache.last.view(3, 4)
                self.cache.fixed.view(3, 4)  # E: shape-mismatch
        model = Model()
        def show():
            return model.cache.last.view(3, 4)
    """)
