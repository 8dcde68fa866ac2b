"""Programs that run, in which Python or a library does more than the code seems to say."""

import pytest
from marks import assert_marks
from real_runs import agrees

from shapecheck._engine.driver.session import Session

# The run knows this value, and the checker does not.
HIDDEN = "def hidden(text):\n    return eval(text)\n"


def test_stop_iteration_ends_a_map():
    agrees("""
        import itertools
        def below_three(x, y=0):
            if x > 2: raise StopIteration
            return x
        def count(items): return torch.zeros(len(list(items)))
        source = iter([1, 2])
        reveal_type(count(map(lambda x: next(source), range(4))))  # R: Tensor[float32, Any]
        reveal_type(count(map(below_three, range(5))))  # R: Tensor[float32, Any]
        reveal_type(count(map(next, [iter([1]), iter([])])))  # R: Tensor[float32, Any]
        reveal_type(count(itertools.accumulate([3, 3], below_three)))  # R: Tensor[float32, Any]
        reveal_type(count(map(below_three, range(2))))
        reveal_type(count(map(next, [iter([1]), iter([2])])))
    """)


def test_an_iterator_is_used_up():
    agrees("""
        source, shared, net = iter([2, 3]), iter([2, 3]), nn.Sequential(nn.Linear(2, 3))
        for x in source: pass
        reveal_type(torch.zeros(1, *source))
        for x in shared: list(shared)
        for x in shared: net.append(nn.Linear(4, 4))
        net(torch.zeros(2))
    """)


@pytest.mark.parametrize(
    "use",
    [
        "is_on = True; next(steps)",
        "is_on = True; list(zip(steps, [1]))",
        "for _ in steps: is_on = True",
    ],
)
@pytest.mark.parametrize("made", ["generate()", "(step() for _ in 'ab')", "map(step, 'ab')"])
def test_an_iterator_writes_elsewhere_once_its_inputs_change(made, use):
    agrees(f"""
        sizes, is_on = [2], False
        def step(letter=None):
            if is_on: sizes[0] = 3
        def generate():
            for _ in "ab": yield step()
        steps = {made}
        {use}
        torch.zeros(sizes[0]).view(3)
    """)


@pytest.mark.parametrize(
    "patch",
    [
        "f.__defaults__ = ([3],)",
        "setattr(f, '__kwdefaults__', {'more': 1})",
        "f.__kwdefaults__['more'] = 1",
        "f.__defaults__[0][0] = 3",
        "f.__code__ = (lambda sizes, *, more: torch.zeros(3)).__code__",
    ],
)
def test_a_function_is_patched(patch):
    agrees(f"""
        def f(sizes=[2], *, more=0): return torch.zeros(sizes[0] + more)
        reveal_type(f())
        {patch}
        f().view(3)
    """)


def test_an_imported_module_patches_its_function(tmp_path):
    (tmp_path / "patched.py").write_text(
        "def f(n=2): return n\ndef g(n=2): return n\nf.__defaults__ = (3,)\n"
    )
    source = """import torch
from patched import f, g
torch.zeros(f()).view(3)
torch.zeros(g()).view(3)  # E: shape-mismatch
"""
    assert_marks(source, Session([str(tmp_path)]))


def test_getattribute_comes_before_every_attribute():
    agrees("""
        class Wide(nn.Module):
            depth = 2
            def __init__(self):
                super().__init__()
                self.width, self.height = 2, 3
            def __getattribute__(self, name):
                return 5 if name in ("width", "depth") else super().__getattribute__(name)
            def forward(self, x):
                return x.expand(self.width, self.height, self.depth)
        reveal_type(Wide()(torch.zeros(1)))
    """)


def test_an_unknown_dtype_may_add_axes_or_hold_arrays():
    agrees(
        HIDDEN
        + """
triple = hidden("np.dtype('3f4')")
reveal_type(np.zeros(4, triple))  # R: Array[Any, 4, ...]
reveal_type(np.zeros(4).astype(triple))  # R: Array[Any, 4, ...]
reveal_type(np.asarray(np.zeros(4), np.dtype(triple)))  # R: Array[Any, 4, ...]
rows = np.empty(2, object)
rows[0] = rows[1] = np.zeros(3)
np.asarray(hidden("rows")).reshape(2).sum()[0]
"""
    )


def test_an_unknown_index_may_pick_several_rows():
    agrees(
        HIDDEN
        + """
from torch.utils import data
rows, several = data.TensorDataset(torch.zeros(8, 3)), hidden("[[0, 1], [2, 3]]")
def first(dataset=rows, **options): return next(iter(data.DataLoader(dataset, **options)))[0]
first(sampler=several).sum(2)
first(batch_sampler=data.BatchSampler(several, 2, False)).sum(2)
first(sampler=data.SubsetRandomSampler([[0, 1]])).sum(2)
first(data.Subset(rows, several)).sum(2)
reveal_type(first(sampler=data.RandomSampler(rows)))
reveal_type(first(sampler=data.DistributedSampler(rows, 1, 0)))
reveal_type(first(sampler=data.SubsetRandomSampler(range(4))))
reveal_type(first(data.Subset(rows, np.arange(4)), batch_size=2))
"""
    )


def test_an_axis_of_one_gives_one_chunk():
    agrees(
        HIDDEN
        + """
x = torch.zeros(int(hidden("1")), 3)
reveal_type(torch.stack(x.chunk(2)))  # R: Tensor[float32, Any, Any, 3]
"""
    )


@pytest.mark.parametrize(
    "flip",
    [
        "nowhere.configure(switches)",
        "setattr(switches, nowhere.name, True)",
        "switches.__dict__['WIDE'] = True",
        "vars(switches).update(WIDE=True)",
        "sys.modules['switches'].WIDE = True",
    ],
)
def test_a_switch_of_another_module_is_flipped(flip, tmp_path):
    (tmp_path / "switches.py").write_text("WIDE = False\ndef size(): return 3 if WIDE else 2\n")
    source = f"""import sys, torch, nowhere, switches
print(switches)
torch.zeros(switches.size()).view(3)  # E: shape-mismatch
{flip}
torch.zeros(switches.size()).view(3)
"""
    assert_marks(source, Session([str(tmp_path)]))


def test_a_generator_that_recurses_without_end_is_soon_given_up():
    agrees("""
        sizes, source = [2, 3], iter([2, 3])
        def again(xs):
            global source
            yield 2
            for _ in (2, 3):
                sizes.extend(list(x for x in source))
                source = (x + y for x, y in enumerate(sizes))
            sizes[:] = list(again(sizes))
        next(again(sizes))
    """)


def test_a_chain_of_iterators_is_run_again_in_linear_time():
    agrees("""
        class Counter:
            count = 0
            def add(self, x):
                self.count += x
                return x
        counter, chain = Counter(), iter([1, 2])
        for _ in range(8):
            chain = map(counter.add, chain)
            counter.count += 1
        list(chain)
        torch.zeros(counter.count).view(32)
        reveal_type(torch.zeros(2))
    """)


def test_a_key_may_be_absent_however_many_values_it_may_have():
    agrees("""
        table, way = {}, int(torch.ones(1).exp().sum())
        if way == 7: table["k"] = 1
        if way == 8: table["k"] = "one"
        if way == 9: table["k"] = 1.5
        if way == 10: table["k"] = None
        reveal_type(torch.zeros(len(table)))  # R: Tensor[float32, Any]
    """)


def test_a_call_that_is_not_followed_may_change_an_inherited_class_attribute():
    agrees("""
        class Base: sizes = [3]
        class Derived(Base): pass
        def grow(by=1): Derived.sizes.append(by)
        grow.__defaults__ = (2,)
        grow()
        reveal_type(torch.zeros(sum(Base.sizes)))  # R: Tensor[float32, ...]
    """)


def test_a_loop_over_a_dict_sees_the_values_that_it_sets():
    agrees("""
        sizes = {"a": 3, "b": 4}
        for key, size in sizes.items():
            sizes[key] = size + 1
        reveal_type(torch.zeros(sizes["a"], sizes["b"]))
        for size in sizes.values():
            sizes["b"] = size
        reveal_type(torch.zeros(1, sizes["b"]))  # R: Tensor[float32, 1, Any]
    """)


def test_vars_of_one_of_two_objects():
    agrees("""
        class Box:
            def __init__(self): self.size = 4
        first, second = Box(), Box()
        vars(first if torch.ones(1).exp().sum() > 0 else second)["size"] = 2
        reveal_type(torch.zeros(1, first.size))  # R: Tensor[float32, 1, Any]
    """)


@pytest.mark.parametrize("copied", ["copy.copy(d)", "d | {}", "dict(d)", "d.copy()", "{**d}"])
def test_a_copy_of_a_dict_whose_order_another_path_disturbed(copied):
    agrees(f"""
        import copy
        d = {{"a": torch.zeros(2), "b": torch.zeros(3)}}
        if torch.ones(1).exp().sum() < 0:
            del d["a"]
            raise SystemExit
        list(({copied}).values())[0] + torch.zeros(2)
    """)


def test_a_copy_of_one_of_two_objects_is_neither():
    agrees("""
        import copy
        class Box:
            def __init__(self): self.size = 4
        first, second = Box(), Box()
        either = first if torch.ones(1).exp().sum() > 0 else second
        twin = copy.copy(either)
        either.size = 2
        reveal_type(torch.zeros(twin.size))
    """)
