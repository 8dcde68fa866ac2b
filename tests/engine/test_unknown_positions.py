"""An item that is picked by an unknown index may be any, and is changed with it."""

import pytest
from marks import check
from real_runs import agrees


@pytest.mark.parametrize("cells", ["[[], []]", "([], [])", "[[] for _ in range(count)]"])
def test_a_list_is_filled_through_an_unknown_index(cells):
    check(f"""
        def group(count, owners):
            cells = {cells}
            for i in range(len(owners)):
                cells[owners[i]].append((1.0, 2.0))
            for cell in cells:
                np.array(cell)[:, 1]
    """)


def test_an_attribute_is_set_through_an_unknown_index():
    check("""
        class Box:
            def __init__(self): self.n = 2
        def widen(which):
            boxes = [Box(), Box()]
            boxes[which].n = 3
            torch.ones(boxes[0].n).view(3)
    """)


@pytest.mark.parametrize(
    "change",
    [
        "grid = [[items]]; grid[key][key].append(x)",
        "pairs = [(items, 1)]; pairs[key][0].append(x)",
        "rows = [{'a': items}]; rows[key]['a'].append(x)",
        "groups = {i: [] for i in range(40)}; groups[key].append(x); items = groups[1]",
        "d = {i: {0: []} for i in range(6)}; d[key][0].append(x); items = d[1][0]",
        "log = {'a': items}; log[key] = []; log['a'].append(x)",
        "log = defaultdict(list); log[key].append(x); items = log['a']",
        "getattr(SimpleNamespace(a=items), key).append(x)",
        "(key * [items])[0].append(x)",
        "([items] + key)[0].append(x)",
        "dict(zip(key, [items, []]))['a'].append(x)",
        "locals()['items'].append(x)",
        "items[key] = [x]",
    ],
)
def test_a_list_further_in_is_filled_too(change):
    check(f"""
        from collections import defaultdict
        from types import SimpleNamespace
        def gather(key):
            items, x = [], torch.ones(2)
            {change}
            return torch.stack(items)
    """)


def test_a_default_does_not_hide_what_an_unknown_key_stored():
    check("""
        def look_up(key):
            cache = {key: torch.ones(5)}
            if "a" not in cache:
                cache["a"] = torch.ones(3)
            reveal_type(cache["a"])  # R: Tensor[float32, 3] | Any
    """)


def test_an_attribute_of_unknown_name_may_be_any_that_starts_so():
    check("""
        class Model:
            def __init__(self): self.n, self.k = 2, 2
            def fit_wide(self): self.n = 3
            def reset(self): self.k = 3
        def run(kind):
            model = Model()
            getattr(model, "fit_" + kind)()
            torch.ones(model.n).view(3)
            torch.ones(model.k).view(3)  # E: shape-mismatch
    """)


def test_a_part_of_unknown_name_is_changed():
    check("""
        from types import SimpleNamespace
        def override(section, key):
            config = SimpleNamespace(model=SimpleNamespace(n=2))
            setattr(getattr(config, section), key, 3)
            torch.ones(config.model.n).view(3)
        def swap(name):
            model = nn.Sequential(nn.Sequential(nn.Linear(2, 3)))
            setattr(getattr(model, name), "0", nn.Linear(2, 5))
            model(torch.ones(2)).view(5)
    """)


@pytest.mark.parametrize(
    ("change", "use"),
    [
        ("m._modules[hide('0')] = nn.Linear(2, 5)", "m(x).view(5)"),
        ("setattr(m, hide('0'), nn.Linear(2, 5))", "m(x).view(5)"),
        ("m[hide(0)].weight.data = torch.ones(5, 2)", "m(x).view(5)"),
        ("getattr(m, hide('double'))()", "m(x.double())"),
        ("globals()['items'].append(x)", "torch.stack(items)"),
    ],
)
def test_a_change_under_a_hidden_name(change, use):
    agrees(f"""
        hide = eval("lambda v: v")
        m, x, items = nn.Sequential(nn.Linear(2, 3, bias=False)), torch.ones(2), []
        {change}
        {use}
    """)
