"""A census of torch's layers: whatever the checker says of an attribute is so in the real layer."""

import inspect

import pytest
import torch
from marks import HEADER, shared_session
from real_runs import agrees
from torch import nn

from shapecheck._engine.driver.session import Unit

# Containers have no options, and the others are not layers to build alone.
_LEFT_OUT = ("Module", "Parameter", "Sequential", "Container", "DataParallel", "RNNBase")
LAYERS = [
    name
    for name, cls in vars(nn).items()
    if isinstance(cls, type) and issubclass(cls, nn.Module)
    if not name.startswith((*_LEFT_OUT, "RNNCellBase"))
]
# Any other argument that has no default is 4.
_TYPICAL = {
    "cutoffs": "[2]",
    "unflattened_size": "(2, 2)",
    "encoder_layer": "nn.TransformerEncoderLayer(4, 2)",
    "decoder_layer": "nn.TransformerDecoderLayer(4, 2)",
    "d_model": "4",
    "nhead": "2",
    "num_layers": "1",
    "num_encoder_layers": "1",
    "num_decoder_layers": "1",
    "output_size": "4",
    "scale_factor": "2",
}
_OTHER = {
    "dtype": "torch.float64",
    "device": "'cpu'",
    "dropout": "0",
    "scale_factor": "(2, 3)",
    "padding_idx": "-1",
    "max_norm": "2",
    "size_average": "False",
    "weight": "torch.ones(4)",
    "min_value": "-3",
    "max_value": "3",
    "activation": "'gelu'",
    "layer_norm_eps": "0.5",
    "_random_samples": "torch.ones(1, 1, 2)",
}


def _arguments(cls, is_varied):
    """Varied, each flag is the opposite of its default."""
    parameters = dict(inspect.signature(cls).parameters)
    if issubclass(cls, nn.RNNBase):
        parameters = dict(inspect.signature(nn.RNNBase).parameters)
        del parameters["mode"]
    given = {}
    for name, parameter in parameters.items():
        if is_varied and name in _OTHER:
            given[name] = _OTHER[name]
        elif is_varied and isinstance(parameter.default, bool):
            given[name] = not parameter.default
        elif name in _TYPICAL or (parameter.default is parameter.empty and "args" not in name):
            given[name] = _TYPICAL.get(name, 4)
    return ", ".join(f"{name}={value}" for name, value in given.items())


def _questions(path, layer):
    """Conditions on `layer` and the layers in it, which hold for some and not for others."""
    names = {*inspect.signature(type(layer)).parameters, *dir(layer)}
    names |= {"args", "kwargs", "bias", "weight", "device", "dtype", "inplace", "proj_size"}
    for name in sorted(names - set(dir(nn.Module()))):
        # The stubs do not mirror torch's private helpers.
        is_helper = name[0] == "_" and hasattr(layer, name) and name not in layer._buffers
        if is_helper or isinstance(layer, nn.ModuleList):
            continue
        yield f"hasattr({path}, {name!r})"
        if hasattr(layer, name):
            yield from _about(f"{path}.{name}", getattr(layer, name))
    for kind in ("children", "parameters", "buffers"):
        listed = tuple(name for name, _ in getattr(layer, f"named_{kind}")())
        yield f"tuple([name for name, _ in {path}.named_{kind}()]) == {listed}"


def _about(path, value):
    yield f"{path} is None"
    if isinstance(value, torch.Tensor):
        yield f"{path}.dtype == {value.dtype}"
        if not nn.parameter.is_lazy(value):
            yield f"{path}.shape == {tuple(value.shape)}"
    elif isinstance(value, nn.Module):
        yield from _questions(path, value)
    elif isinstance(value, (int, float, str, tuple, list)):
        yield f"isinstance({path}, {type(value).__name__})"
        if isinstance(value, (tuple, list)):
            yield f"len({path}) == {len(value)}"
            yield from _about(f"{path}[0]", value[0]) if value else ()
        else:
            yield f"{path} == {value!r}"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("is_varied", [False, True])
@pytest.mark.parametrize("name", LAYERS)
def test_attributes(name, is_varied):
    # Only of a subclass does the checker ever say that an attribute is absent.
    source = f"{HEADER}class Own(nn.{name}): ...\n"
    source += f"layer = Own({_arguments(getattr(nn, name), is_varied)})\n"
    scope = {}
    exec(source, scope)
    questions = list(_questions("layer", scope["layer"]))
    first = source.count("\n") + 1
    source += "".join(f"reveal_type(torch.ones(1 if {each} else 0))\n" for each in questions)
    report = shared_session().check(Unit("case.py", "case", text=source))
    shown = {reveal.span.line: reveal.text for reveal in report.reveals}
    wrong = [
        question
        for line, question in enumerate(questions, first)
        if shown.get(line)
        not in (f"Tensor[float32, {int(eval(question, scope))}]", "Tensor[float32, Any]")
    ]
    assert not wrong
    assert sum("Any" not in text for text in shown.values()) > len(questions) / 2


def test_a_subclass_keeps_its_own_names():
    agrees("""
        class Head(nn.Linear):
            @property
            def dtype(self):
                return self.weight.dtype
        class Focal(nn.MSELoss):
            def __init__(self):
                super().__init__(reduction="none")
                self.size_average = self.reduce = True
        reveal_type(torch.ones(2, dtype=Head(2, 3).double().dtype))
        reveal_type(Focal()(torch.ones(2), torch.ones(2)))
    """)


def test_a_lazy_norm_is_not_yet_of_its_later_class():
    agrees("""
        norm = nn.LazyBatchNorm2d()
        count = int(isinstance(norm, nn.BatchNorm2d))
        reveal_type(torch.ones(count))  # R: Tensor[float32, Any]
        reveal_type(norm(torch.ones(2, 3, 4, 5)))
        norm(torch.ones(2, 3, 4))  # E: shape-mismatch
    """)


def test_a_lazy_layer_is_of_no_unrelated_class():
    agrees("""
        x = torch.ones(2, 3, 4, 5)
        for layer in (nn.LazyConv2d(6, 1), nn.LazyBatchNorm2d(), nn.LazyLinear(7)):
            if isinstance(layer, (nn.ReLU, list)) or not layer:
                x = x.flatten(1)
            x = layer(x)
        reveal_type(x)
    """)


def test_an_unknown_size_average_leaves_the_reduction_open():
    agrees("""
        x, average = torch.ones(2), eval("True")
        is_sum = nn.L1Loss(size_average=average).reduction == "sum"
        reveal_type(torch.ones(int(is_sum)))  # R: Tensor[float32, Any]
        reveal_type(F.l1_loss(x, x, size_average=average))
    """)


def test_a_triplet_loss_uses_the_distance_that_it_holds():
    agrees("""
        x, loss = torch.ones(2, 3), nn.TripletMarginWithDistanceLoss(reduction="none")
        reveal_type(loss(x, x, x))
        loss.distance_function = nn.PairwiseDistance(keepdim=True)
        reveal_type(loss(x, x, x))  # R: Tensor[Any, ...]
    """)


def test_a_conversion_may_spare_the_children():
    agrees("""
        model = nn.Linear(2, 3)
        model.inner = nn.Linear(3, 4)
        model._apply(lambda tensor: tensor.double(), recurse=False)
        reveal_type(model.weight)
        reveal_type(model.inner.weight)
        model._apply(lambda tensor: tensor.half(), recurse=eval("False"))
        reveal_type(model.inner.weight)  # R: Tensor[Any, 4, 3]
    """)
