"""Corners of torch and NumPy in which a simpler model would be wrong."""

from marks import check
from real_runs import agrees


def test_a_buffer_stays_one_when_it_is_assigned():
    check("""
        model = nn.Module()
        model.register_buffer("late", None)
        model.register_buffer("early", torch.ones(1))
        model.late, model.early, model.plain = torch.ones(2), torch.ones(3), torch.ones(4)
        model.half()
        reveal_type(model.late)  # R: Tensor[float16, 2]
        reveal_type(model.early)  # R: Tensor[float16, 3]
        reveal_type(model.plain)  # R: Tensor[float32, 4]
    """)


def test_members_are_listed_as_they_were_registered():
    check("""
        model = nn.Module()
        model.head = None
        model.register_module("stem", None)
        model.body = nn.Linear(3, 4)
        model.head, model.stem = nn.Linear(4, 5), nn.Linear(2, 3)
        reveal_type(nn.Sequential(*model.children())(torch.ones(2)))  # R: Tensor[float32, 5]
    """)


def test_a_shared_layer_is_in_modules_under_each_name():
    check("""
        pool = nn.MaxPool1d(2)
        model, x = nn.Sequential(pool, pool), torch.ones(1, 8)
        for layer in model._modules.values():
            x = layer(x)
        reveal_type(x)  # R: Tensor[float32, 1, 2]
    """)


def test_a_parameter_dict_may_sort_its_keys():
    check("""
        weight, bias = nn.Parameter(torch.ones(3, 4)), nn.Parameter(torch.ones(4))
        b, w = nn.ParameterDict({"w": weight, "b": bias}).values()
        torch.ones(2, 3) @ w + b
    """)


def test_apply_follows_helpers():
    check("""
        def freeze(layer):
            layer.eval()
        nn.Sequential(nn.BatchNorm1d(3)).apply(lambda layer: freeze(layer))(torch.ones(1, 3))
    """)


def test_only_to_casts_complex_weights():
    check("""
        layer = nn.Linear(2, 3).to(torch.complex64).double()
        reveal_type(layer.bias)  # R: Tensor[complex64, 3]
    """)


def test_overrides_that_torch_calls():
    check("""
        class Padded(nn.Conv1d):
            def _conv_forward(self, x, weight, bias):
                return super()._conv_forward(F.pad(x, (1, 1)), weight, bias)
        class Frozen(nn.BatchNorm2d):
            def _check_input_dim(self, x):
                pass
            def train(self, mode=True):
                return super().train(False)
        reveal_type(Padded(2, 2, 3)(torch.ones(2, 8)))  # R: Tensor[float32, 2, 8]
        nn.Sequential(Frozen(3)).train()(torch.ones(1, 3))
    """)


def test_loading_and_parametrizing_may_change_shapes():
    check("""
        from torch.nn.utils import parametrize
        class Bank(nn.Module):
            def __init__(self):
                super().__init__()
                self.register_buffer("rows", torch.ones(0))
            def _load_from_state_dict(self, state, prefix, *rest):
                self.rows = state[prefix + "rows"]
        bank = Bank()
        bank.load_state_dict({"rows": torch.ones(3)})
        bank.rows + torch.ones(3)
        class Twice(nn.Module):
            def forward(self, weight):
                return weight.repeat(2, 1)
        layer = nn.Linear(3, 2, bias=False)
        parametrize.register_parametrization(layer, "weight", Twice(), unsafe=True)
        layer(torch.ones(3)) + torch.ones(4)
    """)


def test_a_global_hook_may_replace_any_output():
    check("""
        nn.modules.module.register_module_forward_hook(lambda layer, given, y: y[:2])
        nn.Linear(3, 4)(torch.ones(3)) + torch.ones(2)
    """)


def test_datasets_that_are_read_several_samples_at_once():
    check("""
        from torch.utils.data import BatchSampler, DataLoader, Subset, TensorDataset
        data = TensorDataset(torch.ones(8, 3))
        Subset(data, [0, 1])[:][0].sum(1)
        for (x,) in DataLoader(data, sampler=BatchSampler(range(8), 4, False)):
            x.sum(2)
        class Wide(TensorDataset):
            def __getitems__(self, indices):
                return [(torch.ones(5),) for _ in indices]
        for (x,) in DataLoader(Wide(torch.ones(8, 3)), 4):
            x + torch.ones(5)
        for (x,) in DataLoader(data, 4, sampler=range(8)):
            x + torch.ones(5)  # E: shape-mismatch
    """)


def test_autocast_of_another_device_or_of_a_caller():
    check("""
        with torch.autocast("cuda"):
            y = nn.Linear(3, 4)(torch.ones(2, 3))
        torch.ones(5, 2) @ y
        def step():
            return torch.ones(2, 3).bfloat16() @ torch.ones(3, 2)
    """)


def test_numpy_subarrays_matrices_and_shuffles():
    check("""
        np.zeros(4, dtype=(np.float64, 3)) @ np.ones(3)
        np.zeros(4, dtype=np.dtype("3f4")) @ np.ones(3)
        np.ones((2, 3)).view(np.matrix) * np.ones((3, 4))
        sizes = [1, 3]
        np.random.shuffle(sizes)
        np.ones(sizes[0])[2]
    """)


def test_values_change_through_a_view():
    check("""
        sizes = np.array([2, 3])
        sizes[:1][0] = 7
        np.ones(sizes) + np.ones((7, 3))
        base = torch.tensor([2, 3])
        view = base.numpy()
        base[0] = 7
        np.ones(view) + np.ones((7, 3))
    """)


def test_a_short_axis_gives_fewer_chunks():
    check("""
        def f(x: Tensor[float32, B]):
            reveal_type(torch.stack([c.sum() for c in x.chunk(4)]))  # R: Tensor[float32, Any]
    """)


def test_a_jaxtyping_name_may_be_squeezed():
    check("""
        from jaxtyping import Float
        def f(x: Float[torch.Tensor, "batch width"]) -> Float[torch.Tensor, "width"]:
            return x.squeeze(0)
    """)


def test_which_tensors_a_module_registers():
    check("""
        model = nn.Module()
        model.register_buffer("scale", torch.ones(2))
        model.alias, model.listed = model.scale, nn.ParameterList([torch.ones(3)])
        model.double()
        reveal_type(model.alias)  # R: Tensor[float32, 2]
        reveal_type(model.listed[0])  # R: Tensor[float64, 3]
        first, _ = nn.utils.spectral_norm(nn.Linear(3, 4)).parameters()
        reveal_type(first)  # R: Tensor[float32, 4]
    """)


def test_an_array_of_objects_may_hold_arrays():
    check("""
        rows = np.empty(2, dtype=object)
        rows[0] = rows[1] = np.ones(3)
        rows.sum()[2]
    """)


def test_a_bias_that_is_added_in_place_may_have_another_dtype():
    agrees("""
        F.linear(torch.ones(4), torch.ones(4), torch.tensor(0))
        F.linear(torch.ones(2, 4), torch.ones(5, 4), torch.tensor(0))  # E: shape-dtype
    """)


def test_numpy_hands_its_result_to_a_tensor_among_the_arguments():
    agrees("""
        a, x = np.ones(2), torch.ones(2)
        reveal_type(np.clip(a, x, x))  # R: Tensor[Any, 2]
        reveal_type(np.ldexp(x, 2))  # R: Tensor[Any, 2]
        reveal_type(np.choose(x.long(), [a, a]))  # R: Any
        reveal_type(np.trapezoid(a, dx=x[0]))  # R: Any
    """)
