"""Each kind of change counts wherever it is made: in a callback, a helper or another function."""

import pytest
from marks import check
from real_runs import agrees

LAYER, STACK = "nn.Linear(2, 2)", "nn.Sequential(nn.Linear(2, 2))"
BOX = "types.SimpleNamespace(n=1)"
IS_DOUBLE, GIVES_THREE = "o(torch.zeros(2).double())", "o(torch.zeros(2)).view(3)"
STARTS_WITH_THREE, HAS_THREE = "torch.zeros(o[0]).view(3)", "torch.zeros(o.n).view(3)"
# An object, a change to it, and a use that works only after that change.
CHANGES = [
    (LAYER, "o.double()", IS_DOUBLE),
    (LAYER, "o.cpu().requires_grad_(False).to(torch.double)", IS_DOUBLE),
    (LAYER, "nn.Module.double(o)", IS_DOUBLE),
    (LAYER, "o.apply(lambda layer: layer.double())", IS_DOUBLE),
    (LAYER, "o.load_state_dict(nn.Linear(2, 2).double().state_dict(), assign=True)", IS_DOUBLE),
    (LAYER, "o.register_forward_hook(lambda *given: torch.zeros(3))", GIVES_THREE),
    (LAYER, "o.forward = lambda x: torch.zeros(3)", GIVES_THREE),
    (STACK, "o._modules['0'] = nn.Linear(2, 3)", GIVES_THREE),
    (STACK, "next(o.children()).double()", IS_DOUBLE),
    (STACK, "dict(o.named_children())['0'].double()", IS_DOUBLE),
    ("[5]", "heapq.heappush(o, 3)", STARTS_WITH_THREE),
    ("[1]", "list.insert(o, 0, 3)", STARTS_WITH_THREE),
    ("[1]", "put = o.insert; put(0, 3)", STARTS_WITH_THREE),
    ("[1]", "o.__setitem__(0, 3)", STARTS_WITH_THREE),
    ("[1]", "{'k': o}.copy().get('k').insert(0, 3)", STARTS_WITH_THREE),
    (BOX, "object.__setattr__(o, 'n', 3)", HAS_THREE),
    (BOX, "found = []; found.append(o); found[0].n = 3", HAS_THREE),
    (BOX, "found = functools.reduce(getattr, [], o); found.n = 3", HAS_THREE),
    (BOX, "unreadable(o)", HAS_THREE),
    ("torch.zeros(0)", "torch.ones(3, out=o)", "o.view(3)"),
    ("torch.zeros(2)", "torch.Tensor.resize_(o, 3)", "o.view(3)"),
    ("np.array([1])", "o.fill(3)", STARTS_WITH_THREE),
    (LAYER, "o.__init__(2, 3)", GIVES_THREE),
    (LAYER, "getattr(o, 'double')()", IS_DOUBLE),
    ("torch.zeros(2)", "torch.utils.swap_tensors(o, torch.zeros(3))", "o.view(3)"),
    ("torch.tensor([1])", "o.data[0] = 3", "torch.zeros(o.item()).view(3)"),
    ("types.SimpleNamespace(data=[1])", "o.data[0] = 3", "torch.zeros(o.data[0]).view(3)"),
    ("[1]", "getattr(o, 'ins' + 'ert')(0, 3)", STARTS_WITH_THREE),
    ("Box()", "getattr(o, f'gr{\"ow\"}')()", HAS_THREE),
]
SETUP = """
import functools, heapq, types
run = eval("lambda f, *arguments: f(*arguments)")
unreadable = eval("lambda box: setattr(box, 'n', 3)")
class Box:
    n = 1
    def grow(self): self.n = 3
"""
PLACES = {
    "callback": "o = {0}\ndef f():\n    {1}\nrun(f)\n{2}",
    "helper": "o = {0}\ndef g(o):\n    {1}\ndef f(box): g(box.part)\n"
    "run(f, types.SimpleNamespace(part=o))\n{2}",
    "decorated": "@eval('lambda f: f')\ndef f():\n    {1}\no = {0}\nf()\n{2}",
    "hook": "o = {0}\ndef f(*given):\n    {1}\nlayer = nn.ReLU()\n"
    "layer.register_forward_hook(f)\nrun(lambda: layer(torch.zeros(1)))\n{2}",
    "trainer": "o = {0}\nclass Log:\n    def on_end(self):\n        {1}\n"
    "eval('lambda logs: logs[0].on_end()')([Log()])\n{2}",
    "property": "o = {0}\nclass Part:\n    @property\n    def size(self):\n        {1}\n"
    "whole = types.SimpleNamespace(part=Part())\nrun(lambda: whole.part.size)\n{2}",
    "function": "o = {0}\ndef f():\n    {1}\ndef g(): {2}\neval('f(), g()')",
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change[1])
def test_a_change_is_allowed_for(change, place):
    agrees(SETUP + PLACES[place].format(*change))


def test_a_default_dtype_may_be_set():
    agrees(f"""{SETUP}
run(lambda: torch.set_default_dtype(torch.float64))
torch.zeros(2) @ torch.zeros(2).double()
torch.set_default_dtype(torch.float32)
""")


def test_a_move_and_a_change_to_a_copy_leave_the_objects_as_they_are():
    check(f"""{SETUP}
layer, sizes, table = nn.Linear(2, 2), [2], dict(n=3)
def rest(**options): options.pop("table")
def f(device):
    rest(table=table)
    layer.to(device).eval()
    layer(torch.zeros(2)).double()
    own, both = table.copy(), [sizes]
    own.update(n=4)
    both.append(list(sizes).pop())
run(f, "cpu")
reveal_type(layer(torch.zeros(table["n"], *sizes)))  # R: Tensor[float32, 3, 2]
""")


def test_a_list_method_may_be_called_through_its_class():
    agrees("""
        class Rows(list):
            def renew(self):
                list.insert(self, 0, 1)
                list.reverse(self)
                list.clear(self)
        Rows().renew()
    """)


@pytest.mark.parametrize("write", ["either[0] = 3", "either.view(1).add_(2)"])
def test_a_write_through_a_join_changes_the_elements_of_each_tensor(write):
    agrees(f"""
        count = torch.tensor([1])
        either = count if eval("True") else torch.tensor([1])
        {write}
        torch.zeros(count.item()).view(3)
    """)


def test_a_missing_key_runs_the_method_for_it():
    agrees("""
        class Sizes(dict):
            def __missing__(self, key):
                self["n"] = 3
                return 2
        sizes = Sizes(n=1)
        reveal_type(torch.zeros(sizes["other"], sizes["n"]))
    """)


def test_a_state_dict_may_hold_the_parameters_themselves():
    agrees("""
        layer = nn.Linear(2, 2)
        for parameter in layer.state_dict(keep_vars=True).values():
            parameter.data = parameter.data.double()
        layer(torch.zeros(2).double())
    """)


def test_a_method_under_an_unreadable_decorator_changes_its_object():
    agrees("""
        class Box:
            n = 1
            @eval("lambda f: f")
            def grow(self): self.n = 3
        box = Box()
        box.grow()
        torch.zeros(box.n).view(3)
    """)


def test_an_iterator_sees_a_later_cast_of_its_layer():
    agrees("""
        layer = nn.Linear(2, 2)
        results = map(lambda x: layer(x), [torch.zeros(2).double()])
        layer.double()
        next(results)
    """)


@pytest.mark.parametrize("use", ["box.size", "box[0]", "len(box)"])
def test_syntax_may_run_a_property_or_a_special_method(use):
    agrees(f"""{SETUP}
class Box:
    n = 1
    @property
    def size(self): self.n = 3
    def __getitem__(self, index): self.n = 3
    def __len__(self): self.n = 3; return 0
box = Box()
run(lambda: {use})
torch.zeros(box.n).view(3)
""")


@pytest.mark.parametrize(
    "shown",
    ["print(box)", "repr([box])", "str(box)", "f'{box!r}'", "'%s' % box", "'{}'.format(box)"],
)
def test_showing_an_object_runs_its_methods(shown):
    agrees(f"""
        class Box:
            n = 1
            def grow(self): self.n = 3
            def __repr__(self): return str(self.grow())
        box = Box()
        {shown}
        torch.zeros(box.n).view(3)
    """)


def test_unreadable_code_fills_an_empty_tensor_and_leaves_the_shapes_of_others():
    agrees("""
        x = torch.zeros(2)
        result = x.new()
        eval("lambda x, result: result.resize_(3)")(x, result)
        result.view(3)
        x.view(3)  # E: shape-mismatch
    """)


def test_a_method_caller_calls():
    agrees("""
        import operator
        x = torch.zeros(2)
        operator.methodcaller("resize_", 3)(x)
        reveal_type(operator.methodcaller("unsqueeze", dim=0)(x))
    """)


def test_an_iterator_sees_elements_that_change_before_it_runs():
    agrees("""
        count = torch.tensor([1])
        results = map(lambda _: torch.zeros(count.item()).view(3), [0])
        count[0] = 3
        next(results)
    """)


@pytest.mark.parametrize(
    "change",
    [
        "graph.update()",
        "graph()",
        "eval('lambda graph: graph.update()')(graph)",
        "next(graph)",
        "graph.__dict__.update(x=torch.zeros(5))",
        "setattr(graph, eval('chr(120)'), torch.zeros(5))",
        "graph.x.resize_(5)",
        "graph.x.data = torch.zeros(5)",
        "torch.ones(5, out=graph.x)",
    ],
)
def test_what_an_unknown_was_taken_for_does_not_outlast_a_change(change):
    agrees(f"""
        class Graph:
            def update(self): self.x = torch.zeros(5)
            __call__ = __next__ = update
        graph = eval("Graph()")
        graph.x = torch.zeros(3)
        nn.Linear(3, 1)(graph.x)
        {change}
        nn.Linear(5, 1)(graph.x)
    """)


def test_nor_does_its_length_or_its_truth():
    agrees("""
        rows = eval("[1]")
        while rows:
            rows.pop()
            torch.zeros(2 if rows else 3).view(3)
        assert len(rows) == 0
        eval("lambda rows: rows.extend([1, 1])")(rows)
        torch.zeros(len(rows)).view(2)
    """)
