"""Programs that rearrange modules and loaders. Each is also run for real."""

from textwrap import dedent

import pytest
from marks import HEADER, check
from real_runs import agrees

IMPORTS = """\
from collections import OrderedDict
from torch.nn.utils import parametrizations, parametrize, prune
from torch.utils.data import DataLoader, Subset, TensorDataset, random_split
def hidden(value):
    return eval("value")
layer = nn.Linear(3, 4)
"""
PROGRAMS = {
    "pruning": """
        prune.l1_unstructured(layer, "weight", 0.5)
        bias, weight = layer.parameters()
        reveal_type(bias)  # R: Tensor[float32, 4]
        reveal_type(next(layer.buffers()))  # R: Tensor[float32, 4, 3]
        prune.remove(layer, "weight")
        bias, weight = layer.parameters()
        reveal_type(weight)  # R: Tensor[float32, 4, 3]
    """,
    "weight norm": """
        bias, norms, direction = nn.utils.weight_norm(layer).parameters()
        reveal_type(norms)  # R: Tensor[float32, 4, 1]
        bias, weight = nn.utils.remove_weight_norm(layer).parameters()
        reveal_type(weight)  # R: Tensor[float32, 4, 3]
    """,
    "spectral norm": """
        left, right = nn.utils.spectral_norm(layer).buffers()
        reveal_type(right)  # R: Tensor[float32, 3]
    """,
    "parametrization": """
        model = nn.Sequential(parametrizations.weight_norm(layer), nn.Linear(4, 5))
        next(model.parameters()).view(4)
    """,
    "cast to an unknown dtype": """
        layer.to(hidden(torch.complex64))(torch.ones(3, dtype=torch.complex64))
    """,
    "type casts integers": """
        layer.register_buffer("steps", torch.arange(2))
        old = layer.steps
        reveal_type(layer.type(torch.float64).steps)  # R: Tensor[float64, 2]
        reveal_type(old)  # R: Tensor[int64, 2]
    """,
    "autocast": """
        with torch.autocast("cpu"):
            elsewhere = torch.ones(2, 3, device="meta") @ torch.ones(3, 2, device="meta")
            with torch.autocast("cuda", enabled=False):
                narrow = layer(torch.ones(3))
            loss = F.mse_loss(narrow, narrow)
        elsewhere @ torch.ones(2, device="meta")
        narrow @ torch.ones(4).bfloat16()
        loss[None] @ torch.ones(1)
    """,
    "slices keep names and class": """
        class Summed(nn.Sequential):
            def forward(self, x):
                return super().forward(x).sum(0)
        tail = Summed(nn.Linear(2, 3), layer, nn.Linear(4, 5))[1:]
        reveal_type(tail.get_submodule("1").bias)  # R: Tensor[float32, 4]
        reveal_type(tail(torch.ones(7, 3)))  # R: Tensor[float32, 5]
    """,
    "deleting by name": """
        model = nn.Sequential(OrderedDict(a=nn.Linear(2, 3), b=layer, c=nn.Linear(4, 5)))
        del model.a
        model.b = nn.Linear(7, 4)
        reveal_type(model(torch.ones(7)))  # R: Tensor[float32, 5]
    """,
    "private tables": """
        model = nn.Module()
        model.head = layer
        model._modules = OrderedDict(head=nn.Linear(5, 6))
        model.head(torch.ones(5))
        layer._forward_hooks[0] = lambda module, given, y: y[:2]
        layer(torch.ones(3)).view(2)
    """,
    "load hook": """
        def grow(module, state, *rest):
            module.rows = state["rows"].clone()
        model = nn.Module()
        model.register_buffer("rows", torch.ones(0))
        model.register_load_state_dict_pre_hook(grow)
        model.load_state_dict({"rows": torch.ones(3)})
        model.rows.view(3)
    """,
    "subsets and loaders": """
        data = TensorDataset(torch.ones(8, 3))
        Subset(data, [[0, 1], [2, 3]])[0][0].sum(1)
        whole, _ = random_split(data, [1, 0])
        torch.ones(len(whole)).view(8)
        loader = DataLoader(data, 2)
        loader.collate_fn = lambda samples: samples[0][0]
        for batch in loader:
            batch.view(3)
    """,
    "old order of embedding_bag": """
        bags = F.embedding_bag(torch.ones(9, 3), torch.arange(4), torch.tensor([0, 2]))
        reveal_type(bags)  # R: Tensor[float32, 2, 3]
    """,
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_that_runs_gets_no_error(name):
    source = IMPORTS + dedent(PROGRAMS[name])
    exec(HEADER + source, {})
    check(source)


def test_extending_takes_numbers_that_may_be_in_use():
    agrees("""
        net = nn.Sequential(nn.Linear(2, 3))
        setattr(net, "2", nn.Linear(3, 5))
        net.extend([nn.ReLU()])
        reveal_type(net(torch.zeros(2)))
    """)


def test_layers_that_no_pass_may_add_are_not_blamed():
    agrees("""
        net = nn.Sequential(nn.Linear(2, 4))
        for _ in range(int(torch.rand(1).item()) + 2):
            if torch.rand(1).item() < 2:
                break
            net.append(nn.Linear(3, 2))
        net(torch.zeros(2))
    """)


def test_containers_that_are_edited_in_less_usual_ways():
    agrees("""
        heads = nn.ModuleDict({"a": nn.Linear(2, 3), "b": nn.Linear(4, 5)})
        del heads.a
        heads.b = None
        reveal_type(torch.zeros(len(heads), 2 if heads["b"] is None else 3))
        listed = nn.ParameterList([torch.ones(2), torch.ones(3)])[1:]
        reveal_type(listed.append(torch.ones(4)).double()[1])
        net = nn.Sequential(nn.Linear(4, 2), nn.Linear(2, 3))
        net._modules.popitem()
        net(torch.ones(4)).view(2)
    """)
