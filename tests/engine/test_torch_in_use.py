"""torch as training scripts use it: gradients, hooks, checkpoints, loaders, and with NumPy."""

from marks import check
from real_runs import agrees


def test_a_gradient_may_be_missing():
    agrees("""
        model = nn.Sequential(nn.Linear(3, 4).requires_grad_(False), nn.Linear(4, 2))
        model(torch.ones(3)).sum().backward()
        torch.cat([p.grad.flatten() for p in model.parameters() if p.grad is not None]).view(10)
        reveal_type(model[1].weight.grad.sum(0))
        model[1].weight.grad.view(5)  # E: shape-mismatch
    """)


def test_a_backward_hook_runs_at_each_backward_pass():
    agrees("""
        class Saliency:
            def __init__(self, layer):
                layer.register_full_backward_hook(self.keep)
            def keep(self, layer, inputs, outputs):
                self.gradients.append(outputs[0])
            def __call__(self, model, x):
                self.gradients = []
                model(x).sum().backward()
                return torch.stack(self.gradients)
        model, x = nn.Linear(3, 4), torch.ones(2, 3, requires_grad=True)
        Saliency(model)(model, x)
        seen = {}
        x.register_hook(lambda gradient: seen.update(last=gradient))
        seen["last"] = torch.zeros(1)
        torch.autograd.grad(x.sum(), x)
        seen["last"].view(6)
        seen["last"] = torch.zeros(1)
        torch.amp.GradScaler("cpu").scale(x.sum()).backward()
        seen["last"].view(6)
    """)


def test_numpy_hands_a_tensor_back():
    agrees("""
        x = torch.ones(1, 2, 3)
        reveal_type(nn.Linear(3, 4)(np.squeeze(x)))
        reveal_type(np.transpose(x, (1, 2, 0)))
        reveal_type(np.argmax(x, 1))
        reveal_type(np.array_split(x, 2, 1)[0])
        reveal_type(np.linalg.inv(torch.eye(2)))
        reveal_type(np.nonzero(x))  # R: Any
        reveal_type(np.nan_to_num(x))  # R: Array[Any, 1, 2, 3]
        reveal_type(np.expand_dims(x, 0))
    """)


def test_known_elements_are_overwritten():
    agrees("""
        model = nn.Module()
        model.register_buffer("count", torch.tensor(2))
        model.load_state_dict({"count": torch.tensor(5)})
        torch.zeros(int(model.count)).view(5)
        a, b, c = torch.tensor([1]), torch.tensor([-1]), torch.tensor([-1])
        nn.init.constant_(a, 4), torch.nn.functional.relu(b, inplace=True), nn.ReLU(True)(c)
        torch.zeros(int(a[0])).view(4)
        torch.zeros(int(b[0]) + 1).view(1), torch.zeros(int(c[0]) + 1).view(1)
        learnt = torch.tensor(2.0, requires_grad=True)
        (-learnt).backward()
        torch.optim.SGD([learnt], 1.0).step()
        torch.zeros(int(learnt)).view(3)
    """)


def test_helpers_change_the_model_that_they_are_given():
    agrees("""
        layer = nn.Linear(3, 4)
        nn.utils.vector_to_parameters(torch.ones(16).double(), layer.parameters())
        reveal_type(layer(torch.ones(3).double()))
        torch.utils.swap_tensors(layer.weight, nn.Parameter(torch.ones(4, 6).double()))
        reveal_type(layer(torch.ones(6).double()))
        model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4)).eval()
        torch.ao.quantization.fuse_modules(model, [["0", "1"]], inplace=True)
        model[1](torch.ones(2, 9))
    """)


def test_an_edited_graph_is_not_its_original():
    agrees("""
        traced = torch.fx.symbolic_trace(nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 2)))
        *_, hidden, _, output = traced.graph.nodes
        output.args = (hidden,)
        traced.recompile()
        traced(torch.ones(3)).view(4)
    """)


def test_a_lazy_layer_of_ones_own_is_initialised_once():
    agrees("""
        class Rows(nn.modules.lazy.LazyModuleMixin, nn.Module):
            def __init__(self):
                super().__init__()
                self.width = 0
            def initialize_parameters(self, x):
                self.width = x.shape[-1]
            def forward(self, x):
                return x.view(-1, self.width)
        rows = Rows()
        reveal_type(rows(torch.ones(2, 3)))
        reveal_type(rows(torch.ones(12)))
    """)


def test_collating_may_change_later_batches():
    agrees("""
        class Crops:
            def __init__(self):
                self.size = 4
            def collate(self, batch):
                self.size -= 1
                return torch.stack([row[: self.size] for row in batch])
        loader = torch.utils.data.DataLoader(torch.ones(4, 6), 2, collate_fn=Crops().collate)
        torch.cat(list(loader), 1).view(2, 5)
    """)


def test_the_length_of_a_loader_tells_the_last_batch():
    agrees("""
        loader = torch.utils.data.DataLoader(torch.ones(1002, 3), 4)
        reveal_type(torch.zeros(len(loader)))
        reveal_type(torch.zeros(len(torch.utils.data.DataLoader(range(10), 4, drop_last=True))))
        for index, batch in enumerate(loader):
            if index + 1 < len(loader):
                batch.view(12)
    """)


def test_the_state_of_a_model_may_be_loaded_and_cast():
    check("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.register_buffer("used", torch.tensor(0))
                self.register_buffer("positions", torch.arange(8).float())
                self.register_buffer("mixing", torch.from_numpy(np.eye(8)))
                self.head = nn.Linear(3, 2)
            def crop(self, x: Tensor[float32, B, 8]):
                return self.head(x[:, : int(self.used)])
            def place(self, x: Tensor[torch.bfloat16, B, 8]) -> Tensor[torch.bfloat16, B, 8]:
                return x + self.positions
            def mix(self, x: Tensor[float32, B, 8]):
                return x @ self.mixing  # E: shape-dtype
    """)


def test_a_loop_may_return_before_its_last_batch():
    agrees("""
        def warm_up(loader, steps):
            for step, batch in enumerate(loader):
                if step == steps:
                    return
                batch.view(12)
        warm_up(torch.utils.data.DataLoader(torch.ones(1002, 3), 4), 10)
    """)


def test_autocast_may_be_entered_for_good():
    check("""
        layer, x = nn.Linear(2, 3), torch.ones(2).bfloat16()
        with torch.autocast("cpu"):
            layer(x)
        layer(x)  # E: shape-dtype
        torch.autocast("cpu").__enter__()
        layer(x)
    """)
