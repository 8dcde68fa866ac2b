"""`shapecheck summary`, and the arguments that it shares with `verify` and `export`."""

import runpy

import pytest
import torch
from projects import Project

MODELS = """
class Tied(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Linear(8, 8), nn.Linear(8, 8)
        self.b.weight, self.again = self.a.weight, self.a
        self.register_buffer("table", torch.zeros(50))
    def forward(self, x):
        return self.again(self.b(self.a(x)))

class Listed(nn.Module):
    def __init__(self):
        super().__init__()
        self.each = nn.ParameterList([nn.Parameter(torch.ones(8, 8)) for _ in range(3)])
        self.named = nn.ParameterDict({"shift": nn.Parameter(torch.ones(8))})
        self.heads = nn.ModuleDict({"a": nn.Linear(8, 2), "unused": nn.Linear(8, 3)})
        self.unregistered = [nn.Linear(8, 8)]
    def forward(self, x):
        for weight in self.each:
            x = self.unregistered[0](x @ weight)
        return self.heads["a"](x + self.named["shift"])

class Thrice(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner
    def forward(self, x):
        return self.inner(x, x, x)

class Twice(Thrice):
    def forward(self, x):
        return self.inner(x, x)
"""
EXPRESSIONS = [
    "Tied()",
    "Listed()",
    "nn.LSTM(8, 6, 2, bidirectional=True, proj_size=3)",
    "nn.GRU(8, 6, 3, bias=False, batch_first=True)",
    "nn.RNN(8, 6)",
    "Thrice(nn.MultiheadAttention(8, 2, add_bias_kv=True))",
    "nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), 2)",
    "Twice(nn.Transformer(8, 2, 1, 2, 16, batch_first=True))",
    "Twice(nn.Bilinear(8, 8, 3))",
    "nn.Sequential(nn.LazyConv1d(4, 3), nn.LazyBatchNorm1d(), nn.LazyLinear(7), nn.PReLU())",
    "nn.Sequential(*[nn.Linear(8, 8) for _ in range(100)])",
    "nn.Sequential(*[nn.Linear(8, 8)] * 100)",
    "nn.Sequential(nn.GroupNorm(1, 5), nn.LayerNorm(8), nn.InstanceNorm1d(5), nn.RMSNorm(8))",
    "nn.utils.parametrizations.weight_norm(nn.Linear(8, 3))",
    "nn.utils.spectral_norm(nn.Linear(8, 3))",
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_parameters_and_shapes_equal_torchs(cli, expression):
    cli.model(MODELS)
    model = eval(expression, runpy.run_path("net.py"))
    model(torch.zeros(2, 5, 8))
    arguments = f"net.py:{expression}", "--input=0=2x5x8xf32"
    summary = cli.json("summary", *arguments)
    assert summary["parameters"] == sum(p.numel() for p in model.parameters())
    assert summary["parameter_bytes"] == 4 * summary["parameters"]
    for layer in summary["layers"]:
        if layer["name"]:
            inner = model.get_submodule(layer["name"])
            assert layer["parameters"] == sum(p.numel() for p in inner.parameters())
    run = cli("verify", *arguments)
    assert run.status == 0, run.out


@pytest.mark.parametrize("options", ["", "div_value=2.0, head_bias=True"])
def test_the_adaptive_softmax_counts_as_in_torch(cli, options):
    cli.model(f"""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.head = nn.AdaptiveLogSoftmaxWithLoss(32, 50, [5, 20], {options})
            def forward(self, x: Tensor[float32, B, 32]):
                return self.head.log_prob(x)
    """)
    real = sum(p.numel() for p in runpy.run_path("net.py")["Net"]().parameters())
    assert cli.json("summary", "net.py:Net")["parameters"] == real


@pytest.mark.parametrize("member", ["missing.Layer()", "Foreign()", "nn.LazyLinear(3)"])
def test_parameters_that_cannot_be_counted_are_unknown(cli, member):
    cli.model(f"""
        import missing
        class Foreign(missing.Base): ...
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.known, self.other = nn.Linear(4, 4), {member}
            def forward(self, x: Tensor[float32, B, 4]):
                return self.known(x)
    """)
    summary = cli.json("summary", "net.py:Net")
    assert [layer["parameters"] for layer in summary["layers"]] == [None, 20]
    assert summary["parameters"] is None


def test_a_method_and_a_function_have_the_parameters_of_their_modules(cli):
    cli.model("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.a, self.b = nn.Linear(4, 2), nn.Linear(2, 1)
            def encode(self, x: Tensor[float32, B, 4]):
                return self.a(x)
        shared = nn.Linear(4, 4)
        def twice(x: Tensor[float32, B, 4]):
            return shared(shared(x))
    """)
    method = cli.json("summary", "net.py:Net().encode")
    assert (method["parameters"], method["layers"][0]["name"]) == (13, "a")
    assert cli.json("summary", "net.py:twice")["parameters"] == 20


# `x` is 400 bytes, and is held throughout.
@pytest.mark.parametrize(
    ("body", "peak"),
    [
        ("return x", 400),
        ("return x.view(100).unsqueeze(0)[:, :5].float().contiguous()", 400),
        ("return x.sin()", 800),
        ("return x.sin().cos().exp().sum()", 1200),
        ("return x.sin() + x.cos()", 1600),
        ("return x.sin().relu_().add_(1)", 800),
        ("y = x.sin(); y += x; return y", 800),
        ("return nn.ReLU(inplace=True)(x.sin())", 800),
        ("y = x.sin(); y[0] = 1; y.unsqueeze_(0); return torch.cos(y.data)", 1200),
        ("return nn.functional.relu(x.sin(), inplace=True)", 800),
        ("y = 0; y += x; return y", 800),
        ("return x.T.reshape(100)", 800),
        ("return x.double()", 1200),
        ("return x[torch.arange(5)]", 400 + 40 + 200),
        ("return missing.f(x)", None),
        ("return missing.f(x).view(10, 10) + x", None),
        ("return x[x > 0]", None),
    ],
)
def test_the_peak_by_hand(cli, body, peak):
    cli.model(f"import missing\ndef f(x: Tensor[float32, 10, 10]):\n    {body}")
    assert cli.json("summary", "net.py:f")["peak_activation_bytes"] == peak


def test_a_symbolic_peak_gives_the_concrete_ones(cli):
    cli.model("""
        def f(x: Tensor[float32, N, 8]):
            return (x @ x.T).sum(1, keepdim=True).repeat(1, 64)
    """)
    formula = cli.json("summary", "net.py:f")["peak_activation_bytes"]
    for n in (1, 500):
        peak = cli.json("summary", "net.py:f", f"--dim=N={n}")["peak_activation_bytes"]
        assert peak == eval(formula, {"N": n}) == 36 * n + max(4 * n * n, 256 * n)


def test_inputs_inside_containers_and_sizes_from_values(cli):
    cli.model("""
        @dataclass
        class Batch:
            ids: Tensor[int64, B, N]
        def f(batch: Batch, state: tuple[Tensor[float32, B], Tensor[float32, "{k}"]], k: int = 3):
            return {"ids": batch.ids, 0: state}
    """)
    summary = cli.json("summary", "net.py:f", "--input=state.0=2xf32")
    shapes = {tensor["name"]: tensor["shape"] for tensor in summary["inputs"] + summary["outputs"]}
    assert shapes == {
        **{"batch.ids": [2, "N"], "state.0": [2], "state.1": [3]},
        **{"ids": [2, "N"], "output.0.0": [2], "output.0.1": [3]},
    }
    assert cli("verify", "net.py:f", "--dim=B=2", "--dim=N=4", "--dim=k=5").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["net.py"], "Expected FILE.py:EXPRESSION"),
        (["gone.py:f"], "Cannot read file"),
        (["net.py:f("], "is not a Python expression"),
        (["net.py:nothing"], "nothing is not known"),
        (["net.py:3"], "cannot take tensors"),
        (["net.py:plain"], 'input "x": --input: it has no shape'),
        (["net.py:f", "--dim=Q=1"], "No input has a size called Q; there are: T"),
        (["net.py:f", "--dim=x=1"], "No input has a size called x"),
        (["net.py:f", "--dim=T=9"], "no T from 1 to 8"),
        (["net.py:f", "--dim=T=-1"], "expected a name and a size"),
        (["net.py:f", "--input=y=1xf32"], "no such input; it has: x (0)"),
        (["net.py:f", "--input=x=1x3xf32"], "sizes 4 and 3 differ"),
        (["net.py:f", "--input=x=1x4"], "must end in one of"),
        (["net.py:f", "--input=x=1x4xf32", "--dim=T=2"], "T is 2, not 1"),
        (["net.py:f", "--schema=gone.yaml"], "gone.yaml: Cannot read file"),
    ],
)
def test_bad_usage(cli, arguments, message):
    cli.model('T = Dim("T", max=8)\ndef f(x: Tensor[float32, T, 4]): ...\ndef plain(x): ...')
    for command in (["summary"], ["verify"], ["export", "--format=json"]):
        run = cli(*command, *arguments)
        assert (run.status, run.out) == (2, "")
        assert message in run.err


def test_only_verify_runs_code_or_needs_extras(tmp_path):
    project = Project(tmp_path)
    project.write_module("net.py", "open('ran', 'w')\ndef f(x: Tensor[float32, 3]): return x")
    program = (
        "import sys; sys.modules.update(torch=None, numpy=None)\n"
        "from shapecheck._cli.main import main\n"
        "commands = 'summary', 'export --format=c', 'export --format=schema', 'verify'\n"
        "print([main([*command.split(), 'net.py:f']) for command in commands])"
    )
    run = project.python("-c", program)
    assert run.out.endswith("[0, 0, 0, 2]\n")
    assert 'pip install "PATH[numpy]"' in run.err and 'verify needs the extra "numpy"' in run.err
    assert not (tmp_path / "ran").exists()


def test_a_note_says_why_shapes_are_unknown(cli):
    cli.model("""
        class Net(nn.Module):
            def __init__(self, width):
                self.layer = nn.Linear(width, 1)
            def forward(self, x: Tensor[float32, 3]):
                return self.layer(x)
    """)
    assert "because the arguments do not fit Net.__init__" in cli("summary", "net.py:Net").err
    assert cli("summary", "net.py:Net(3)").err == ""


def test_a_derived_size_is_never_negative(cli):
    cli.model("def f(x: Tensor[float32, B - 2]): ...")
    assert cli("summary", "net.py:f", "--dim=B=1").status == 2
    assert "shape: 1xf32" in cli("export", "net.py:f", "--format=schema").out


def test_a_model_that_was_not_built_has_no_peak(cli):
    cli.model("""
        class Net(nn.Module):
            def __init__(self, width):
                self.layer = nn.Linear(3, width) if width else eval("make()")
            def forward(self, x: Tensor[float32, 3]) -> Tensor[float32, 5]:
                return self.layer(x)
    """)
    assert cli("summary", "net.py:Net").status == 2
    assert cli.json("summary", "net.py:Net(0)")["peak_activation_bytes"] is None
    assert cli.json("summary", "net.py:Net(5)")["peak_activation_bytes"] == 32


def test_a_factory_that_is_not_called_gets_a_hint(cli):
    cli.model("def small(width=3): return nn.Linear(width, 1)")
    assert "write small()" in cli("summary", "net.py:small", "--input=input=3xf32").err
    assert cli("summary", "net.py:small()", "--input=input=3xf32").status == 0


@pytest.mark.parametrize(
    ("conversion", "count"), [("float()", 7), ("double()", 0), ("to('cpu')", None)]
)
def test_a_converted_parameter(cli, conversion, count):
    cli.model(f"""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.scale = nn.Parameter(torch.zeros(7)).{conversion}
            def forward(self, x: Tensor[float32, B, 7]): return x * self.scale
    """)
    assert cli.json("summary", "net.py:Net")["parameters"] == count


def test_totals_are_unknown_where_one_pass_stands_for_many(cli):
    cli.model("""
        step = nn.Linear(4, 2)
        def f(x: Tensor[float32, B, 4]):
            return torch.stack([step(x[i]) for i in range(len(x))])
    """)
    summary = cli.json("summary", "net.py:f")
    assert summary["activation_bytes"] is summary["peak_activation_bytes"] is None
    assert cli.json("summary", "net.py:f", "--dim=B=3")["activation_bytes"] == 24


def test_a_layer_that_many_blocks_share_counts_once(cli):
    cli.model("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                shared, self.blocks = nn.Linear(4, 4), nn.ModuleList()
                for _ in range(5000):
                    self.blocks.append(nn.Sequential(shared, nn.Linear(4, 2)))
            def forward(self, x: Tensor[float32, B, 4]):
                return x
    """)
    assert cli.json("summary", "net.py:Net")["parameters"] == 20 + 5000 * 10
