"""A call that is not followed changes what it reaches, however indirectly, and nothing else."""

import pytest
from marks import check
from real_runs import agrees

SETUP = """
import dataclasses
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
    def __enter__(self): table["n"] = 3
    def __exit__(self, *error): pass
class Holder:
    def __init__(self): self.a = Sub()
    def part(self): return self.a
    def go(self): self.a.grow()
class Last(nn.Module):
    def __init__(self):
        super().__init__()
        self.n = 2
    def forward(self, x):
        self.n = 3
        return x
class Keeper:
    def __init__(self, box):
        self.box = box
        self.box.n = 3
@dataclasses.dataclass
class Record:
    box: object
    def __post_init__(self): self.box.n = 3
table = {}
manager = Noisy()
a, other, holder, table, sizes, t, n = A(), A(), Holder(), {"n": 2}, [2], torch.zeros(2), 2
objects, last = [a], Last()
net = nn.Sequential(nn.ReLU(), last)
def bump(): table["n"] = 3
def rebind():
    global n
    n = 3
def fill(x): x[0] = 3
def set_n(x): x.n = 3
def default(n=2): return n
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
        ("same = sizes; same += [1]", "", "sum(sizes)"),
        ("with manager: pass", "", "table['n']"),
        ("holder.part().grow()", "", "holder.a.n"),
        ("vars(a).update(n=3)", "", "a.n"),
        ("default.__defaults__ = (3,)", "", "default()"),
        ("x.k = 3", "A", "A.k"),
        ("Keeper(a)", "", "a.n"),
        ("Record(a)", "", "a.n"),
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


AGENT = """
class Part:
    def __init__(self): self.n, self.rows = 1, [1]
    def keep(self): self.rows.append(2)
class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.part, self.table, self.n = Part(), dict(n=1), 1
        self.net = nn.Sequential(nn.Linear(2, 1))
    def see(self):
        {}
    def learn(self):
        torch.zeros({}).view(3)
class Options:
    n = 1
    @classmethod
    def widen(cls): cls.n = 3
TABLE = dict(n=1)
def fill(table): table["n"] = 3
def main(unused):
    agent = Agent()
    agent.see()
    {}
    agent.learn()
eval("main(0)")
"""
WIDTH = "len(self.net(torch.zeros(2)))"


@pytest.mark.parametrize(
    ("inside", "size", "outside"),
    [
        ("self.part.keep()", "sum(self.part.rows)", ""),
        ("part = self.part; part.n = 3", "self.part.n", ""),
        ("fill(self.table)", "self.table['n']", ""),
        ("self.__dict__.update(n=3)", "self.n", ""),
        ("for name in 'n': setattr(self, name, 3)", "self.n", ""),
        ("pass", "sum(self.part.rows)", "agent.part.keep()"),
        ("pass", "self.table['n']", "agent.table.update(n=3)"),
        ("pass", "self.n", "setattr(agent, 'n', 3)"),
        ("pass", WIDTH, "agent.net[0] = nn.Linear(2, 3)"),
        ("pass", WIDTH, "agent.net.add_module('head', nn.Linear(1, 3))"),
        ("pass", "TABLE['n']", "fill(TABLE)"),
        ("pass", "Options.n", "Options.widen()"),
    ],
)
def test_an_error_does_not_rest_on_what_the_module_changes(inside, size, outside):
    agrees(AGENT.format(inside, size, outside))


@pytest.mark.parametrize("size", ["self.part.n", "self.table['n']", "TABLE['n']", WIDTH])
def test_an_error_stands_if_the_module_changes_something_else(size):
    source = AGENT.format("self.part.keep()", size, "agent.part.rows[0] = 1")
    check(source.replace(".view(3)", ".view(3)  # E: shape-mismatch"))


@pytest.mark.parametrize(
    "rest",
    [
        "class Sub(Base):\n    def size(self): return 3\nSub().show()",
        "class Wide:\n    def size(self): return 3\nclass Sub(Wide, Base): pass\nSub().show()",
        "base = Base(); base._set(3); base.show()",
        "base = Base(); base.parts().insert(0, 3); base.show()",
    ],
)
def test_a_call_that_is_proved_refutes_an_own_check(rest):
    base = """
class Base:
    def __init__(self): self._set(self.size())
    def _set(self, n): self._sizes = [n]
    def size(self): return 1
    def parts(self): return self._sizes
    def show(self): return torch.zeros(self._sizes[0]).view(3){}
    def show_again(self): return self.show()
"""
    agrees(base.format("") + rest)
    check(base.format("  # E: shape-mismatch"))


def test_a_helper_that_passes_for_one_caller_still_fails_for_another():
    check("""
        def project(x):
            return x @ torch.ones(3, 2)
        project(torch.ones(3))
        def other(unused):
            return project(torch.ones(4))  # E: shape-mismatch
    """)


def test_a_constructor_may_rely_on_its_subclasses():
    check("""
        class Base:
            width = depth = 1
            def __init__(self):
                torch.zeros(self.width).view(3)
                torch.zeros(self.depth).view(3)  # E: shape-mismatch
        class Wide(Base):
            width = 3
    """)


def test_a_thread_may_write_at_any_time():
    agrees("""
        import threading
        box, go, done = {"n": 1}, threading.Event(), threading.Event()
        def work():
            go.wait()
            box["n"] = 3
            done.set()
        threading.Thread(target=work).start()
        box["n"] = 1
        go.set()
        done.wait()
        torch.zeros(box["n"]).view(3)
    """)


def test_a_coroutine_runs_later_unless_it_is_awaited():
    agrees("""
        import asyncio, types
        first = types.SimpleNamespace(n=3)
        async def put(box, n): box.n = n
        async def main():
            job = put(first, 1)
            torch.zeros(first.n).view(3)
            await job
            second = types.SimpleNamespace(n=1)
            await put(second, 3)
            reveal_type(torch.zeros(second.n))
        asyncio.run(main())
    """)


@pytest.mark.parametrize("place", ["box.part", "box.__dict__['part']", "box.__dict__[str(box)[0]]"])
def test_an_object_changes_by_way_of_an_unknown_that_holds_it(place):
    agrees(f"""
        import types
        class Part: pass
        part, box = Part(), eval("types.SimpleNamespace()")
        part.n = 1
        {place} = part
        {place}.n = 3
        torch.zeros(part.n).view(3)
    """)


def test_a_dataclass_that_is_built_out_of_sight_does_not_end_the_check():
    check(f"""{SETUP}
def f(x): return Record(x)
run(f, a)
reveal_type(t)  # R: Tensor[float32, 2]
def g(): run(f, A()); t.view(5)  # E: shape-mismatch
""")


@pytest.mark.parametrize(
    ("before", "change", "size"),
    [
        ("global n; n = 2", "rebind()", "n"),
        ("A.k = 2", "A.widen()", "A.k"),
        ("pass", "stretch(own)", "len(own)"),
    ],
)
def test_a_check_of_little_effort_traces_as_far(before, change, size):
    agrees(f"""{SETUP}
def stretch(x): x.resize_(3)
def helper(own): {change}
def entry(options):
    {before}
    own = torch.zeros(2)
    options(helper, own)
    torch.zeros({size}).view(3)
run(entry, run)
""")
