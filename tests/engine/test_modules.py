"""`nn.Module` and what surrounds it."""

from marks import check
from real_runs import agrees


def test_a_method_is_checked_on_any_instance():
    check("""
        class Net(nn.Module):
            def __init__(self, width: int, depth: int):
                super().__init__()
                self.stem = nn.Linear(3, width)
                self.body = nn.ModuleList([nn.Linear(width, width) for _ in range(depth)])
                self.head = nn.Linear(width + 1, 2)
            def forward(self, x: Tensor[float32, B, 3]):
                x = self.stem(x)
                for layer in self.body:
                    x = layer(x)
                return self.head(x)  # E: shape-mismatch
    """)


def test_containers_and_replaced_layers():
    check("""
        from collections import OrderedDict
        model = nn.Sequential(OrderedDict(stem=nn.Linear(3, 4), head=nn.Linear(4, 5)))
        model.head = nn.Linear(4, 6)
        model.append(nn.ModuleDict({"a": nn.Linear(6, 7)})["a"])
        reveal_type(model(torch.ones(2, 3)))  # R: Tensor[float32, 2, 7]
        reveal_type(model[:-1](torch.ones(2, 3)))  # R: Tensor[float32, 2, 6]
    """)


def test_parameters_and_buffers_follow_the_dtype_of_their_module():
    check("""
        model = nn.Linear(3, 4)
        model.register_buffer("steps", torch.arange(3))
        model.register_buffer("scale", torch.ones(3))
        model.double()
        reveal_type(model.scale)  # R: Tensor[float64, 3]
        reveal_type(model.steps)  # R: Tensor[int64, 3]
        model(torch.ones(2, 3))  # E: shape-dtype
    """)


def test_autocast():
    check("""
        with torch.autocast("cpu", dtype=torch.bfloat16):
            reveal_type(nn.Linear(3, 4)(torch.ones(2, 3)))  # R: Tensor[Any, 2, 4]
    """)


def test_train_and_eval():
    check("""
        model = nn.BatchNorm1d(3).eval()
        model(torch.ones(1, 3))
        model.train()
        model(torch.ones(1, 3))  # E: shape-mismatch
    """)


def test_wrappers_keep_shapes():
    check("""
        from torch.nn.parallel import DistributedDataParallel
        from torch.utils.checkpoint import checkpoint
        model = torch.compile(DistributedDataParallel(nn.DataParallel(nn.Linear(3, 4))))
        y = checkpoint(model, torch.ones(2, 3), use_reentrant=False)
        reveal_type(y)  # R: Tensor[float32, 2, 4]
    """)


def test_a_hook_that_returns_a_value_may_replace_the_output():
    check("""
        model = nn.Linear(3, 4)
        model.register_forward_hook(lambda module, given, result: print(result))
        reveal_type(model(torch.ones(2, 3)))  # R: Tensor[float32, 2, 4]
        model.register_forward_hook(lambda module, given, result: result[:, :1])
        model(torch.ones(2, 3)) @ torch.ones(1, 1)
    """)


def test_the_last_batch_may_be_short():
    check("""
        from torch.utils.data import DataLoader, TensorDataset
        data = TensorDataset(torch.ones(10, 3), torch.zeros(10))
        for x, y in DataLoader(data, batch_size=4, drop_last=True):
            x.view(4, 3)
        for x, y in DataLoader(data, batch_size=4):
            x.view(4, 3)  # E: shape-mismatch
    """)


def test_helpers_of_the_constructor_and_freezing_keep_layers_known():
    check("""
        class Net(nn.Module):
            def __init__(self, width):
                super().__init__()
                self._build(width)
            def _build(self, width):
                self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(width, width)
            def freeze(self):
                self.down.bias.requires_grad = False
            def forward(self, x):
                return self.down(self.up(x))  # E: shape-mismatch
    """)


def test_what_a_subclass_or_a_caller_replaces_is_not_trusted():
    check("""
        class Base(nn.Module):
            def __init__(self):
                super().__init__()
                self.head, self.state = nn.Linear(8, 1), torch.zeros(1, 4)
            def between(self, x):
                return x
            def forward(self, x: Tensor[float32, 5, 4]):
                torch.cat([x, self.state], 1)
                return self.head(self.between(x))
        class Doubling(Base):
            def between(self, x):
                return torch.cat([x, x], 1)
        model = Doubling()
        model.state = torch.zeros(5, 4)
    """)


def test_children_can_be_replaced_by_name():
    check("""
        model = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 5), nn.Linear(5, 6))
        setattr(model, "2", nn.Identity())
        model._modules["1"] = nn.Linear(4, 7)
        reveal_type(model(torch.ones(3)))  # R: Tensor[float32, 7]
        reveal_type(next(model.parameters()))  # R: Tensor[float32, 4, 3]
    """)


def test_a_framework_that_is_not_installed_still_calls_forward():
    check("""
        from nowhere import Trainable
        class Net(Trainable):
            def forward(self, x):
                return x.flatten()
        reveal_type(Net()(torch.ones(2, 3)))  # R: Tensor[float32, 6]
    """)


def test_a_window_within_a_dataset_keeps_its_length():
    check("""
        from torch.utils.data import DataLoader, Dataset
        class Windows(Dataset):
            def __len__(self):
                return 16
            def __getitem__(self, i):
                return torch.ones(30, 3)[i : i + 10]
        for x in DataLoader(Windows(), batch_size=4):
            reveal_type(x)  # R: Tensor[float32, 4, 10, 3]
    """)


def test_a_layer_does_not_take_a_numpy_array():
    check("nn.Linear(3, 4)(np.ones((2, 3), np.float32))  # E: shape-dtype")


def test_apply_may_change_modes():
    check("""
        def freeze(layer):
            if isinstance(layer, nn.BatchNorm1d):
                layer.eval()
        nn.Sequential(nn.BatchNorm1d(3)).apply(freeze)(torch.ones(1, 3))
    """)


def test_several_results_are_not_one_tensor():
    check("""
        x, rnn = torch.ones(2, 5, 3), nn.LSTM(3, 4)
        nn.Sequential(rnn, nn.Linear(4, 1))(x)  # E: shape-mismatch
        rnn(x)[:, -1]  # E: shape-mismatch
        torch.max(x, 1).view(-1)  # E: shape-mismatch
    """)


def test_what_training_requires_of_shapes():
    check("""
        layer = nn.Linear(3, 2)
        layer(torch.ones(3)).backward(torch.ones(2))
        layer(torch.ones(3)).backward()  # E: shape-mismatch
        nn.init.xavier_uniform_(layer.bias)  # E: shape-mismatch
        nn.Embedding(8, 3)(torch.arange(12))  # E: shape-mismatch
        torch.jit.trace(layer, torch.ones(4))  # E: shape-mismatch
    """)


def test_two_loaders_pair_their_full_batches():
    check("""
        from torch.utils.data import DataLoader
        left, right = DataLoader(torch.ones(10, 3), 4), DataLoader(torch.ones(30, 3), 4)
        for a, b in zip(left, right):
            a + b  # E: shape-mismatch
    """)


def test_only_the_fused_kernel_reads_a_mask_beside_is_causal():
    check("""
        layer = nn.TransformerEncoderLayer(8, 2, batch_first=True).eval()
        x, mask = torch.ones(2, 5, 8), torch.zeros(2, 2)
        layer(x, mask, is_causal=True)
        with torch.no_grad():
            layer(x, mask, is_causal=True)  # E: shape-mismatch
    """)


def test_an_inherited_method_may_fill_a_list():
    check("""
        from nowhere import Decoder
        class Timed(Decoder):
            def generate(self):
                self.steps = []
                super().generate()
                return torch.stack(self.steps)
    """)


def test_the_first_size_tells_a_batch_from_a_sample():
    check("""
        def f(x: Tensor[float32, 64, ...]):
            reveal_type(nn.Conv2d(1, 8, 3)(x))  # R: Tensor[float32, 64, 8, Any, Any]
    """)


def test_a_split_by_shares_hands_out_the_remainder():
    check("""
        parts = torch.utils.data.random_split(torch.ones(11), [0.5, 0.3, 0.2])
        reveal_type(torch.ones([len(part) for part in parts]))  # R: Tensor[float32, 6, 3, 2]
    """)


def test_a_size_in_a_class_that_a_method_replaces():
    agrees("""
        class Growing(nn.Module):
            width = 4
            def grow(self):
                self.width = 6
            def score(self):
                return torch.ones(self.width) @ torch.ones(6)
    """)
