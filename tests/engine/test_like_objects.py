"""One abstract object may stand for many. A change to one of them is not a change to all."""

import pytest
from marks import check
from real_runs import agrees

LAYER, STACK = "nn.Linear(2, 2)", "nn.Sequential(nn.Linear(2, 2))"
GIVES_TWO, GIVES_THREE = "o(torch.zeros(2)).view(2)", "o(torch.zeros(2)).view(3)"
# An object, a change to it, a use that needs the change, and one that needs it not to be made.
CHANGES = [
    (LAYER, "o.double()", "o(torch.zeros(2).double())", GIVES_TWO),
    (LAYER, "o.weight = nn.Parameter(torch.zeros(2, 3))", "o(torch.zeros(3))", GIVES_TWO),
    (LAYER, "o.register_forward_hook(lambda *given: torch.zeros(3))", GIVES_THREE, GIVES_TWO),
    (STACK, "o.append(nn.Linear(2, 3))", GIVES_THREE, GIVES_TWO),
    ("[1]", "o.extend([1, 1])", "torch.tensor(o).view(3)", "torch.tensor(o).view(1)"),
]
SETUP = """
import copy, itertools
N = eval("3")
UNLIKE = "ReLU", "Tanh", "ELU", "GELU", "SiLU", "Mish", "SELU", "CELU", "PReLU", "Sigmoid"
class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.part, self.gate = {0}, nn.ReLU()
"""
MANY, BLOCKS = "xs = [{0} for _ in range(N)]\n", "bs = nn.ModuleList(Block() for _ in range(N))\n"
FIRST_ONLY = "\no = xs[0]\n{2}\no = xs[1]\n{3}"
FIRST_BLOCK_ONLY = "\no = bs[0].part\n{2}\no = bs[1].part\n{3}"
WAYS = {
    "index": MANY + "o = xs[0]\n{1}" + FIRST_ONLY,
    "unknown index": "xs = [{0}, {0}]\no = xs[eval('0')]\n{1}" + FIRST_ONLY,
    "slice": MANY + "for o in xs[:1]:\n    {1}" + FIRST_ONLY,
    "counter": MANY + "for i, o in enumerate(xs):\n    if i == 0: {1}" + FIRST_ONLY,
    "unpacking": MANY + "o, other, _ = xs\n{1}\n{2}\no = other\n{3}",
    "spread": MANY + "def f(o, *rest): {1}\nf(*xs)" + FIRST_ONLY,
    "each": "xs = [{0} for _ in range(200)]\nfor o in xs:\n    {3}\n    {1}\no = xs[7]\n{2}",
    "last made": "xs = []\nfor _ in range(N):\n    o = {0}\n    xs.append(o)\n{1}\no = xs[0]\n{3}",
    "first made": "xs = []\nfor i in range(N):\n    o = {0}\n    if i == 0: {1}\n    xs.append(o)"
    + FIRST_ONLY,
    "chain": MANY + "x = {0}\nfor o in itertools.chain([x], xs):\n    {1}\no = x\n{2}",
    "unlike": "x = {0}\nxs = [x, *[getattr(nn, name)() for name in UNLIKE]]\n"
    "for o in [one for one in xs if eval('1')]:\n    if o is x: {1}\no = x\n{2}",
    "unknown key": "x = {0}\nd = {{id(x): x}}\no = d[id(x)]\n{1}\no = x\n{2}",
    "values": "x = {0}\nd = {{**{{eval('1'): x}}}}\nfor o in d.values():\n    {1}\no = x\n{2}",
    "child": BLOCKS + "o = next(bs.children()).part\n{1}" + FIRST_BLOCK_ONLY,
    "name": BLOCKS + "for name, b in bs.named_modules():\n    if name == '0':\n"
    "        o = b.part\n        {1}" + FIRST_BLOCK_ONLY,
    "apply": BLOCKS + "def f(b):\n    if b is bs[0]:\n        o = b.part\n        {1}\n"
    "bs.apply(f)" + FIRST_BLOCK_ONLY,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change[1])
def test_a_change_to_some_is_allowed_for(change, way):
    agrees((SETUP + WAYS[way]).format(*change))


@pytest.mark.parametrize("change", CHANGES[:-1], ids=lambda change: change[1])
def test_an_object_may_be_changed_as_the_key_of_a_dict(change):
    made, changing, use, _ = change
    agrees(f"x = {made}\nfor o in dict.fromkeys([x]):\n    {changing}\no = x\n{use}")


@pytest.mark.parametrize("change", CHANGES[:-1], ids=lambda change: change[1])
def test_an_object_may_be_changed_through_a_dict_that_was_forgotten(change):
    made, changing, use, _ = change
    agrees(f"x = {made}\nd = dict(a=x)\nd.__ior__([])\no = d['a']\n{changing}\no = x\n{use}")


@pytest.mark.parametrize("change", CHANGES[:-1], ids=lambda change: change[1])
@pytest.mark.parametrize(
    "way",
    [
        "_, o = {eval('1'): x}.popitem()",
        "o = {eval('1'): [x]}[1][0]",
        "o = (eval('{}') | {'a': x})['a']",
        "o = (eval('[]') + [x])[0]",
        "(o,) = {x} - {1}",
        "o = weakref.ref(x)()",
        "owner = nn.Module(); owner.add_module(eval('\"a\"'), x); o = owner.a",
    ],
)
def test_an_object_may_be_changed_through_an_unknown_that_holds_it(way, change):
    made, changing, use, _ = change
    agrees(f"import weakref\nx = {made}\n{way}\n{changing}\no = x\n{use}")


def test_a_cast_reaches_a_member_of_unknown_name():
    agrees("""
        layer, owner = nn.Linear(2, 2), nn.Module()
        owner.add_module(eval('"a"'), layer)
        owner.double()
        layer(torch.zeros(2).double())
    """)


@pytest.mark.parametrize("name", ["'head'", "eval('\"head\"')"])
def test_a_layer_may_be_replaced_under_a_path_that_is_not_known(name):
    agrees(f"""
        model = nn.Module()
        model.body = nn.Module()
        model.body.head = nn.Linear(2, 2)
        setattr(model.get_submodule(eval('"body"')), {name}, nn.Linear(3, 2))
        model.body.head(torch.zeros(3))
    """)


def test_the_last_layer_of_a_stack_may_be_replaced():
    check("""
        class Block(nn.Module):
            def __init__(self):
                super().__init__()
                self.mix = nn.Linear(8, 8)
            def forward(self, x):
                return self.mix(x)
        class Net(nn.Module):
            def __init__(self, depth):
                super().__init__()
                self.blocks = nn.Sequential(*[Block() for _ in range(depth)])
                self.blocks[-1].mix = nn.Linear(8, 2)
            def forward(self, x: Tensor[float32, B, 8]):
                return self.blocks(x)
    """)


def test_a_cast_of_the_whole_reaches_every_layer():
    agrees("""
        model = nn.Sequential(*[nn.Linear(2, 2) for _ in range(200)])
        model(torch.zeros(2))
        model.double()
        reveal_type(model(torch.zeros(2).double()))
        model(torch.zeros(2))  # E: shape-dtype
    """)
