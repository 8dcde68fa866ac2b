"""`shapecheck verify`."""

import pytest
import torch

# Static and real differ: the source says one thing, and `exec` makes it another.
SWAPPED = """
class Inner(nn.Module):
    def forward(self, x):
        return x
exec("Inner.forward = lambda self, x: {}")
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = Inner()
    def forward(self, x: Tensor[float32, 2, 3]):
        self.inner(x.sum(0))
        self.inner(x)
        return x
"""


@pytest.mark.parametrize(
    ("result", "real"),
    [
        ("x[:1]", "Tensor[float32, 1, 3]"),
        ("x[None]", "Tensor[float32, 1, 2, 3]"),
        ("x.double()", "Tensor[float64, 2, 3]"),
        ("x.numpy()", "Array[float32, 2, 3]"),
        ("None", "no tensor"),
    ],
)
def test_a_difference_in_one_call_of_a_layer(cli, result, real):
    cli.model(SWAPPED.format(f"x if x.ndim == 1 else {result}"))
    run = cli("verify", "net.py:Net")
    assert run.status == 1
    assert run.out == (
        f"inner (Inner), call 2: static Tensor[float32, 2, 3], real {real}\nFound 1 difference\n"
    )


def test_a_difference_in_the_result_of_a_numpy_function(cli):
    cli.model("""
        def g(x): return x
        exec("def g(x): return x.T")
        def f(x: Array[float64, 2, 3]):
            return x.sum(), g(x)
    """)
    run = cli("verify", "net.py:f")
    assert run.status == 1
    assert run.out.startswith(
        'result "output.1": static Array[float64, 2, 3], real Array[float64, 3'
    )


def test_the_run_is_seeded_in_eval_mode_and_without_gradients(cli):
    cli.model("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.weight = nn.Parameter(torch.rand(()))
            def forward(self, x: Tensor[Floating, 1]):
                print(self.training, torch.is_grad_enabled(), self.weight, x, np.random.rand())
    """)
    first, second = cli("verify", "net.py:Net"), cli("verify", "net.py:Net")
    assert first.status == 0 and first.out.startswith("False False") and first == second


def test_layers_behind_a_fast_path_are_compared(cli):
    cli.model("")
    target = "net.py:nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)"
    run = cli("verify", target, "--input=src=2x5x8xf32")
    assert run.status == 0 and "(7 tensors equal" in run.out
    assert torch.backends.mha.get_fastpath_enabled()


def test_what_depends_on_data_is_no_difference(cli):
    cli.model("""
        class Pair(NamedTuple):
            a: Any
            b: Any
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.a, self.b = nn.Linear(3, 3), nn.Linear(3, 5)
            def forward(self, x: Tensor[float32, 4, 3]):
                for _ in range(int(x.abs().max() * 9)):
                    x = self.a(x)
                if x.sum() > 1e9:
                    return self.b(x[0])
                return Pair(self.b(x[x[:, 0] > 0]), [x.max(0), torch.sort(x)])
        def named(x: Tensor[float32, 4, 3]):
            return Pair(x[x > 0], [x.max(0), torch.linalg.qr(x)])
        def lazy(x: Tensor[float32, 4, 3]):
            return x, (row for row in x)
    """)
    for target in ("Net", "named", "lazy"):
        run = cli("verify", f"net.py:{target}")
        assert run.status == 0, run.out
        assert ("not fully known statically" in run.out) == (target != "lazy")


@pytest.mark.parametrize(
    ("top", "body", "message"),
    [
        ("import missing", "pass", "Importing net.py failed: ModuleNotFoundError"),
        ("import sys", "sys.exit(0)", "The run failed: SystemExit: 0"),
        ("", "return x @ x", "The run failed: RuntimeError"),
    ],
)
def test_a_failed_run_shows_only_the_users_frames(cli, top, body, message):
    cli.model(f"{top}\ndef f(x: Tensor[float32, 2, 3]):\n    {body}")
    run = cli("verify", "net.py:f")
    assert run.status == 1 and message in run.out
    assert next(line for line in run.out.splitlines() if ": in " in line).count("net.py:") == 1
    assert "running.py" not in run.out


def test_integers_for_an_embedding(cli):
    cli.model("def f(ids: Tensor[int64, 9]): return nn.Embedding(5, 2)(ids[None])")
    assert cli("verify", "net.py:f").status == 0
    run = cli("verify", "net.py:f", cli.schema("inputs: [{input_name: ids}]"))
    assert run.status == 1 and "IndexError" in run.out and '"ids" spans all of int64' in run.out


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("x: Tensor[float32, B, N]", "needs concrete sizes; missing: B, N"),
        ("x: Tensor[float32, ...]", "missing: the number of axes"),
        ("x: list[Tensor[float32, 2]]", 'input "x": it cannot be generated'),
        ("x: Tensor[float32, 2], scale: float", 'input "scale": it needs a value'),
        ("x: Tensor[float32, 10000000000, 10000000000]", 'input "x": it cannot be made'),
    ],
)
def test_inputs_that_cannot_be_made(cli, parameters, message):
    cli.model(f"def f({parameters}): ...")
    run = cli("verify", "net.py:f")
    assert run.status == 2 and message in run.err


def test_a_lambda_passes_other_arguments(cli):
    cli.model("def f(xs, scale): return torch.stack(xs) * scale")
    run = cli("verify", "net.py:lambda x: f([x, x], 0.5)", "--input=x=3xf32")
    assert run.out == "Success: no differences in 1 run (1 tensor equal)\n"


def test_the_help_says_that_code_runs(cli):
    assert "runs your code" in " ".join(cli("verify", "--help").out.split())


@pytest.mark.parametrize("path", ["my nets/a.b.py", "verified/net.py", "verified/__init__.py"])
def test_where_the_file_may_be(cli, path):
    cli.model("def f(x: Tensor[float32, 3]): return x * SCALE")
    folder = (cli.folder / path).parent
    folder.mkdir()
    is_package = folder.name == "verified"
    (folder / ("__init__.py" if is_package else "other.py")).touch()
    (folder / "scales.py").write_text("SCALE = 2")
    top = f"from {'.' * is_package}scales import SCALE\n"
    (cli.folder / path).write_text(top + (cli.folder / "net.py").read_text())
    assert cli("verify", f"{path}:f").out == "Success: no differences in 1 run (1 tensor equal)\n"
