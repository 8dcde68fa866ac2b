"""Code that goes around the usual ways of torch's modules, with the real run as the judge."""

from marks import check
from real_runs import agrees


def test_a_call_goes_through_call_impl():
    agrees("""
        class Twice(nn.Linear):
            def _call_impl(self, x):
                return super()._call_impl(x).repeat(2)
        reveal_type(Twice(3, 4)(torch.ones(3)))
    """)


def test_listings_and_casts_go_through_their_named_forms():
    agrees("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.frozen, self.head = nn.Linear(2, 3), nn.Linear(3, 4)
                self.extra = [nn.Linear(4, 5)]
            def named_parameters(self, prefix="", recurse=True):
                return self.head.named_parameters()
            def named_children(self):
                yield "head", self.head
                yield "extra", self.extra[0]
        net = Net()
        reveal_type(next(net.parameters()))
        reveal_type(nn.Sequential(*net.children())(torch.ones(3)))
        net.double()
        reveal_type(net.frozen.weight)
        reveal_type(net.head.weight)
        reveal_type(net.extra[0].weight)
        class Hiding(nn.Linear):
            def named_modules(self, *args, **kwargs):
                return iter(())
        next(nn.Sequential(Hiding(2, 3), nn.Linear(3, 4)).parameters()) @ torch.ones(3)
    """)


def test_a_removed_hook_does_not_run():
    agrees("""
        from contextlib import ExitStack
        layer, seen = nn.Linear(3, 4), {}
        def keep(module, inputs, output):
            seen["last"] = output
        handle = layer.register_forward_hook(keep)
        layer(torch.ones(2, 3))
        handle.remove()
        layer(torch.ones(5, 3))
        reveal_type(seen["last"])
        with layer.register_forward_hook(keep):
            layer(torch.ones(6, 3))
        layer(torch.ones(5, 3))
        reveal_type(seen["last"])
        layer.register_forward_hook(keep)
        layer._forward_hooks.clear()
        layer.register_forward_pre_hook(lambda module, inputs: inputs[0][0])
        layer._forward_pre_hooks = {}
        reveal_type(layer(torch.ones(5, 3)))
        reveal_type(seen["last"])
        eval("lambda handle: handle.remove()")(layer.register_forward_hook(keep))
        layer(torch.ones(5, 3))
        seen["last"].view(24)
    """)


def test_hooks_that_are_added_and_removed_in_loops():
    agrees("""
        net, seen = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 5)), []
        handles = [m.register_forward_hook(lambda m, i, o: seen.append(o)) for m in net]
        net(torch.ones(3))
        for handle in handles:
            handle.remove()
        net(torch.ones(2, 3))
        reveal_type(seen[-1])
    """)


def test_a_global_hook_may_replace_what_is_registered():
    agrees("""
        from torch.nn.modules import module
        early = nn.Module()
        handle = module.register_module_buffer_registration_hook(lambda m, n, b: b.repeat(2))
        early.register_buffer("b", torch.ones(3))
        norm = nn.BatchNorm1d(2)
        handle.remove()
        early.b.view(6), norm.running_mean.view(4)
        reveal_type(nn.Linear(2, 3).weight)
    """)


def test_a_buffer_is_the_tensor_that_was_registered():
    agrees("""
        net, t, sizes = nn.Module(), torch.ones(3), torch.tensor([2, 3])
        net.register_buffer("b", t)
        t.unsqueeze_(0)
        reveal_type(net.b)
        net.b.unsqueeze_(2)
        reveal_type(t)
        net.double()
        reveal_type(t)
        reveal_type(net.b)
        net.register_buffer("sizes", sizes)
        sizes[0] = 5
        torch.ones(net.sizes[0]).view(5)
    """)


def test_an_attribute_that_is_not_registered():
    agrees("""
        net = nn.Module()
        object.__setattr__(net, "u", nn.Linear(4, 5))
        net.__dict__["v"] = nn.Linear(4, 5)
        vars(net).update(w=nn.Parameter(torch.ones(2)))
        net.head = nn.Linear(2, 3)
        net.double()
        reveal_type(net.u.weight)
        reveal_type(net.v.weight)
        reveal_type(net.w)
        reveal_type(next(net.parameters()))
        net.u = nn.Linear(1, 2)
        reveal_type(net.half().u.weight)
    """)


def test_an_operand_with_a_torch_function():
    agrees("""
        class Lazy:
            @classmethod
            def __torch_function__(cls, func, types, args=(), kwargs=None):
                return torch.ones(7)
        class Sub(torch.Tensor):
            @classmethod
            def __torch_function__(cls, func, types, args=(), kwargs=None):
                return torch.ones(7)
        x, y = torch.ones(2, 3), torch.ones(7)
        torch.add(x, Lazy()) @ y
        (x * Lazy()) @ y
        torch.cat([x, Lazy()]) @ y
        nn.Linear(3, 4)(Lazy()) @ y
        (x + Sub([1.0])) @ y
        F.linear(Sub([1.0]), x) @ y
    """)


def test_batches_of_batches_and_of_mixed_numbers():
    agrees("""
        from torch.utils.data import BatchSampler, DataLoader, TensorDataset
        data = TensorDataset(torch.ones(8, 3))
        pairs = BatchSampler(range(8), 2, False)
        for (x,) in DataLoader(data, batch_sampler=BatchSampler(pairs, 2, False)):
            x.permute(2, 0, 1)
        for (x,) in DataLoader(data, batch_sampler=[[[0, 1], [2, 3]]]):
            x.permute(2, 0, 1)
        for (x,) in DataLoader(data, batch_sampler=pairs):
            reveal_type(x)  # R: Tensor[float32, Any, 3]
        for x in DataLoader([1, 2.5], batch_size=2):
            x @ torch.ones(2)
        for x in DataLoader([1, 2.5, 3.5], batch_size=3):
            x @ torch.ones(3)
        for x in DataLoader([1.5, 2.5], batch_size=2):
            reveal_type(x)
    """)


def test_only_inexact_tensors_have_gradients():
    agrees("""
        from torch.autograd import Variable
        n = torch.arange(3)
        torch.tensor([1, 2], requires_grad=True)  # E: shape-dtype
        torch.zeros(2, dtype=torch.bool, requires_grad=True)  # E: shape-dtype
        torch.arange(3, requires_grad=True)  # E: shape-dtype
        torch.ones_like(n, requires_grad=True)  # E: shape-dtype
        Variable(n, requires_grad=True)  # E: shape-dtype
        nn.Parameter(n)  # E: shape-dtype
        n.requires_grad_()  # E: shape-dtype
        n.requires_grad = True  # E: shape-dtype
        reveal_type(torch.tensor([1, 2.0], requires_grad=True))
        reveal_type(torch.arange(3, dtype=torch.float32, requires_grad=True))
        reveal_type(nn.Parameter(n, requires_grad=False))
        reveal_type(nn.Parameter(n, False))
        reveal_type(Variable(n).requires_grad_(False))
        reveal_type(n.float().requires_grad_())
        nn.Parameter(n, requires_grad=eval("False"))
    """)


def test_squeeze_keeps_a_last_axis_that_is_not_1():
    check("""
        def fixed(x: Tensor[float32, B, 5, 1, 1]):
            nn.Linear(3, 4)(x.squeeze())  # E: shape-mismatch
        def wide(x: Tensor[float32, B, C, 1, 1]):
            assert x.shape[1] > 3
            nn.Linear(3, 4)(x.squeeze())  # E: shape-mismatch
        def neither(x: Tensor[float32, B, C, 1, 1]):
            assert x.shape[1] not in (1, 3)
            nn.Linear(3, 4)(x.squeeze())  # E: shape-mismatch
        def runs_if_c_is_1_and_b_is_3(x: Tensor[float32, B, C, 1, 1]):
            assert x.shape[1] != 3
            nn.Linear(3, 4)(x.squeeze())
    """)


def test_a_sequence_runs_its_layers_as_it_iterates_them():
    agrees("""
        class Backwards(nn.Sequential):
            def __iter__(self):
                return reversed(list(self.children()))
        reveal_type(Backwards(nn.Linear(2, 3), nn.Linear(4, 2))(torch.ones(4)))
    """)
