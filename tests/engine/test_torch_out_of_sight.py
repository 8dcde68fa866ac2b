"""What torch and NumPy run, copy or share behind the code that is written."""

import pytest
from real_runs import agrees


def test_a_compiled_module_leads_to_its_original():
    agrees("""
        model = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 2))
        compiled = torch.compile(model, backend="eager")
        compiled._orig_mod[1] = nn.Linear(4, 7)
        reveal_type(model(torch.ones(3)))
        reveal_type(torch.zeros(len(list(model.children()))))
    """)


@pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")
def test_torchscript_copies_a_module_and_runs_it_again():
    agrees("""
        model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4)).eval()
        scripted, traced = torch.jit.script(model), torch.jit.trace(model, torch.ones(2, 3))
        model.train()
        model[0] = nn.Linear(5, 4)
        reveal_type(scripted(torch.ones(1, 3)))
        reveal_type(traced(torch.ones(1, 3)))
        scripted(torch.ones(1, 5))  # E: shape-mismatch
        seen = []
        model.register_forward_hook(lambda layer, inputs, output: seen.append(output))
        torch.jit.trace(model.eval(), torch.ones(2, 5))
        torch.stack(seen).view(3, 2, 4)
    """)


def test_an_optimiser_holds_the_parameters_themselves():
    agrees("""
        first, second = nn.Linear(3, 4), nn.Linear(4, 2)
        optimiser = torch.optim.SGD(first.parameters(), 0.1)
        optimiser.add_param_group({"params": second.parameters(), "lr": 0.2})
        for group in optimiser.param_groups:
            group["lr"] *= 0.5
            for p in group["params"]:
                p.data = p.data.double()
        reveal_type(second(first(torch.ones(3).double())))
    """)


def test_code_that_torch_runs_may_keep_what_it_sees():
    agrees("""
        class Spy(torch.autograd.Function):
            seen = torch.zeros(1)
            @staticmethod
            def forward(ctx, x):
                return x * 2
            @staticmethod
            def backward(ctx, gradient):
                Spy.seen = gradient
                return gradient
        Spy.apply(torch.ones(2, 3, requires_grad=True)).sum().backward()
        Spy.seen.view(6)
        class Keeps(nn.Module):
            def forward(self, x):
                self.last = x
                return x
        model, outputs = nn.Sequential(Keeps(), nn.BatchNorm1d(3)), []
        model[0].last = torch.zeros(1)
        torch.optim.swa_utils.update_bn([torch.ones(2, 3)], model)
        model[0].last.view(6)
        model.register_forward_hook(lambda layer, inputs, output: outputs.append(output))
        torch.func.functional_call(model, {}, torch.ones(2, 3))
        torch.stack(outputs)
        reveal_type(model(torch.ones(2, 3)))
    """)


def test_a_layer_calls_what_its_subclass_overrides():
    agrees("""
        class Wide(nn.Linear):
            def reset_parameters(self):
                self.weight, self.bias = nn.Parameter(torch.ones(7, 3)), None
        class Table(nn.Embedding):
            def reset_parameters(self):
                self.weight = nn.Parameter(torch.ones(5, 7))
        class Encoder(nn.TransformerEncoderLayer):
            def _ff_block(self, x):
                return x[None]
        class Decoder(nn.TransformerDecoderLayer):
            def _ff_block(self, x):
                return x[None]
        x = torch.ones(2, 3, 4)
        reveal_type(Wide(3, 4)(torch.ones(3)))
        reveal_type(Table(5, 2)(torch.tensor(0)))
        reveal_type(Table(5, 2, _weight=torch.ones(5, 2))(torch.tensor(0)))
        reveal_type(Encoder(4, 2, 8)(x))
        reveal_type(Decoder(4, 2, 8, norm_first=True)(x, x))
    """)


def test_options_that_are_assigned_later():
    agrees("""
        x = torch.ones(1, 3, 8, 8)
        conv = nn.Conv2d(3, 2, 3, padding=1, padding_mode="reflect")
        conv.padding = (0, 0)
        reveal_type(conv(x))
        conv._reversed_padding_repeated_twice = (0, 0, 0, 0)
        conv(x).view(2, 6, 6)
        normal = torch.distributions.Normal(torch.zeros(3), 1)
        normal.loc = torch.ones(3)
        reveal_type(normal.log_prob(torch.zeros(3)))
        normal.loc = torch.zeros(2, 3)
        normal.log_prob(torch.zeros(3)).view(6)
    """)


@pytest.mark.parametrize(
    "same", ["nn.functional.relu(x, inplace=True)", "nn.ReLU(True)(x)", "x.type(torch.float32)"]
)
def test_a_result_may_be_its_tensor(same):
    agrees(f"""
        x = torch.ones(2, 3)
        y = {same}
        y.t_()
        x @ torch.ones(2)
    """)


@pytest.mark.parametrize(
    "same", ["np.array(x, copy=False)", "x.squeeze()", "np.nan_to_num(x, copy=False)"]
)
def test_a_result_may_be_its_array(same):
    agrees(f"""
        x = np.ones((2, 3))
        y = {same}
        y.shape = (6,)
        x @ np.ones(6)
    """)


def test_values_that_are_written_indirectly():
    agrees("""
        sizes = torch.tensor([1, 2])
        torch._foreach_add_([sizes], 4)
        torch.zeros(int(sizes[0])).view(5)
        model = nn.Module()
        model.register_buffer("mask", torch.tensor([True, False]))
        model.state_dict()["mask"].fill_(True)
        torch.zeros(2)[model.mask].view(2)
    """)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_numpy_functions_of_tensors():
    agrees("""
        t = torch.ones(3, 3)
        reveal_type(np.linalg.matmul(t, t))
        reveal_type(np.matmul(t, t))
        reveal_type(np.squeeze(t, 0))
        reveal_type(np.squeeze(t[:1], 0))
        nn.Linear(3, 2)(np.apply_along_axis(np.sum, 0, t))
        nn.Linear(3, 2)(np.matmul(t.numpy(), t))
        np.bincount(t[0])
        np.bincount(np.ones(3))  # E: shape-dtype
        np.squeeze(np.ones(3), 0)  # E: shape-mismatch
    """)
