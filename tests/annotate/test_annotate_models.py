"""What `annotate` writes on models is what their authors would, and is true when they run."""

import ast
import re
import runpy
import textwrap

import pytest
import torch
from beartype import beartype
from jaxtyping import jaxtyped
from written import signatures

from shapecheck import checked
from shapecheck._cli.main import main
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._tools.annotate import edits_for

# Nothing calls it, and its only stated configuration must not show in its annotations.
LANGUAGE_MODEL = """
    from dataclasses import dataclass
    @dataclass
    class Config:
        vocab: int = 50
        width: int = 12
        layers: int = 2
    class Block(nn.Module):
        def __init__(self, config):
            super().__init__()
            self.linear = nn.Linear(config.width, config.width)
        def forward(self, x):
            return x + self.linear(x)
    class Model(nn.Module):
        def __init__(self, config):
            super().__init__()
            self.config = config
            self.embed = nn.Embedding(config.vocab, config.width)
            self.blocks = nn.ModuleList([Block(config) for _ in range(config.layers)])
            self.head = nn.Linear(config.width, config.vocab)
        def forward(self, idx):
            b, t = idx.size()
            x = self.embed(idx)
            for block in self.blocks:
                x = block(x)
            return self.head(x)
"""
STYLES = {
    "tensor": 'idx: Tensor[SignedInteger, b, t]) -> Tensor[Floating, b, t, "{self.config.vocab}"]',
    "annotated": "idx: Annotated[torch.Tensor, Shape(b, t, dtype=SignedInteger)])",
    "jaxtyping": 'Int[torch.Tensor, "b t"]) -> Float[torch.Tensor, "b t {self.config.vocab}"]',
}


def brief(text):
    return [re.sub(r"Tensor|Floating, ", "", line) for line in signatures(text) if "[" in line]


@pytest.mark.parametrize("style", STYLES)
def test_a_model_without_callers_in_each_style(annotated, style):
    text = annotated(LANGUAGE_MODEL, "--style", style)
    block, model = [line for line in signatures(text) if line.startswith("forward")]
    assert STYLES[style] in model and "{self.linear.in_features}" in block
    assert max(map(len, text.splitlines())) <= 100
    names = runpy.run_path("net.py")
    enforced = jaxtyped(typechecker=beartype) if style == "jaxtyping" else checked
    for cls in (names["Block"], names["Model"]):
        cls.forward = enforced(cls.forward)
    for config, size in [((7, 3, 1), (1, 1)), ((9, 5, 3), (2, 4))]:
        names["Model"](names["Config"](*config)).double()(torch.zeros(size, dtype=torch.int32))
    with pytest.raises(TypeError):
        names["Block"](names["Config"]())(torch.zeros(2, 12))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("from jaxtyping import Float\n", 'double(x: Float[torch.Tensor, "B D"])'),
        (
            "from typing import Annotated\nfrom shapecheck import Shape\n"
            "Row = Annotated[torch.Tensor, Shape(3)]\n",
            "double(x: Annotated[torch.Tensor, Shape(B, D, dtype=Floating)])",
        ),
    ],
)
def test_the_style_follows_the_file(annotated, header, expected):
    source = "def double(x):\n    return x * 2\ndouble(torch.ones(8, 3))\n"
    assert signatures(annotated(header + source))[0].startswith(expected)


@pytest.mark.parametrize("style", STYLES)
def test_constants_keep_their_names_and_fx_still_traces(annotated, style):
    source = """
        width = 12
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.linear = nn.Linear(width, 4 * width)
            def forward(self, x):
                return self.linear(x)
        Net()(torch.ones(2, 12))
        torch.fx.symbolic_trace(Net())
    """
    signature = signatures(annotated(source, "--style", style))[1]
    assert "width" in signature and "12" not in signature and "48" not in signature


def test_what_bodies_require(annotated):
    text = annotated("""
        from einops import rearrange
        class Stem(nn.Module):
            def __init__(self, colours, width):
                super().__init__()
                self.layers = nn.Sequential(nn.Conv2d(colours, width, 1), nn.MaxPool2d(2))
            def forward(self, x):
                return self.layers(x)
        class Patches(nn.Module):
            def forward(self, image):
                return rearrange(image, "b c h w -> b (h w) c")
        class Head(nn.Module):
            def __init__(self, width):
                super().__init__()
                self.width, self.linear = width, nn.Linear(width, 2)
            def forward(self, x):
                return self.linear(x)
        class Each(Stem):
            def forward(self, images):
                return [self.layers(image) for image in images]
        class Converts(Stem):
            def forward(self, x):
                return self.layers(torch.as_tensor(x)).tolist()
        class Either(Stem):
            def forward(self, x):
                x = x[None] if x.dim() == 3 else x
                return self.layers(x).tolist()
    """)
    assert brief(text)[:3] == [
        "forward(self, x: [B, colours, H, W]) -> [B, width, H // 2, W // 2]",
        "forward(self, image: [Any, b, c, h, w]) -> [Any, b, h * w, c]",
        'forward(self, x: ["*Batch", "{self.width}"]) -> ["*Batch", 2]',
    ]
    assert brief(text)[3:] == []


def test_a_caller_that_is_not_understood_leaves_the_rank_open(annotated):
    text = annotated("""
        def project(x):
            return x @ torch.ones(3, 2)
        def batched(x):
            return x[None] if x.dim() == 1 else x
        batched(torch.ones(5, 3))
        project(torch.ones(5, 3))
        project(eval("torch.ones(4, 5, 3)"))
    """)
    assert "B, " not in text


def test_names_are_shared_only_where_the_body_needs_it(annotated):
    text = annotated("""
        def apart(x, y):
            return x.sum() + y.sum()
        def loss(logits, labels=None):
            if labels is None:
                return None
            return nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        def overlap(x, y):
            assert x.flatten().shape == y.flatten().shape
        def exists(value):
            return value is not None
        apart(torch.ones(4, 3), torch.ones(4, 3))
        loss(torch.ones(4, 3, 9), torch.ones(4, 3).long())
        overlap(torch.ones(4, 3), torch.ones(4, 3))
        exists(torch.ones(2))
    """)
    assert brief(text) == [
        "apart(x: [B, D], y: [B2, D2]) -> [Floating]",
        "loss(logits: [B, T, D], labels: [int64, B, T] | None = None) -> [Floating] | None",
        "overlap(x: [B, D], y: [B, D])",
    ]


def test_the_default_run_gives_ranks_and_no_sizes(annotated):
    text = annotated("""
        import argparse
        class Net(nn.Module):
            def __init__(self, width):
                super().__init__()
                self.linear = nn.Linear(width, 2)
            def forward(self, x):
                return self.linear(x)
        parser = argparse.ArgumentParser()
        parser.add_argument("--size", type=int, nargs="+", default=[6, 5, 4])
        size = parser.parse_known_args()[0].size
        Net(size[-1])(torch.ones(size))
    """)
    assert brief(text) == ['forward(self, x: [B, T, "{self.linear.in_features}"]) -> [B, T, 2]']


def test_a_stated_configuration_gives_the_rank_that_is_lost_without_one(annotated):
    text = annotated("""
        class Net(nn.Module):
            def __init__(self, kind="Conv2d", width=8):
                super().__init__()
                self.layer = getattr(nn, kind)(3, width, 1)
            def forward(self, x):
                b, c, h, w = x.shape
                return self.layer(x)
    """)
    assert brief(text) == ["forward(self, x: [Any, b, c, h, w]) -> [b, Any, Any, Any]"]


def test_long_signatures_are_wrapped(annotated):
    source = """
        def split(first_of_two, /, second_of_two, *, scale=2, **options):
            return first_of_two * scale, second_of_two, first_of_two.mT, second_of_two.mT
        split(torch.ones(2, 3, 4), torch.ones(5, 6, 7))
    """
    expected = """
        def split(
            first_of_two: Tensor[Floating, B, T, D],
            /,
            second_of_two: Tensor[Floating, B2, T2, D2],
            *,
            scale=2,
            **options,
        ) -> tuple[
    """
    assert textwrap.dedent(expected) in annotated(source)


def test_one_function_of_an_unsaved_buffer(project):
    path = project.write("net.py", "")
    text = "# é\r\nimport torch\r\nfrom torch import nn\r\n"
    text += textwrap.dedent(LANGUAGE_MODEL).replace("\n", "\r\n")
    session, unit = Session(), Unit(str(path), "net")
    session.update(str(path), text)
    line = text.splitlines().index("        return x + self.linear(x)") + 1
    new = edits_for(session, unit, line)
    assert [found[:23] for found in brief(new)] == ["forward(self, x: [b, t,"]
    assert new.startswith("# é\r\n") and new.count("\n") == new.count("\r\n")
    assert path.read_text() == "" and session.source(unit).file.text == text
    assert edits_for(session, unit, 1) is None
    session.update(str(path), new)
    assert {found.code for found in session.check(unit).findings} <= {"shape-unknown"}
    assert edits_for(session, unit, line + new.count("\n") - text.count("\n")) is None
    session.update(str(path), "def f(:\n")
    assert edits_for(session, unit, 1) is None


def test_an_error_that_shapes_would_bring_is_told(project, capsys):
    source = """
        import torch
        from torch import nn
        class Net(nn.Module):
            def __init__(self, width=8):
                super().__init__()
                self.up, self.down = nn.Linear(4, width), nn.Linear(4, 2)
            def forward(self, x):
                return self.down(self.up(x))
    """
    path = project.write("net.py", textwrap.dedent(source))
    assert main(["annotate", ".", "--write"]) == 0
    assert 'Leaving shapes out of "Net.forward"' in capsys.readouterr().err
    assert path.read_text() == textwrap.dedent(source)


UNSEEN = """
import sys
import torch
from torch import nn
def inner(x):
    return x @ torch.ones(3, 2)
def project(x):
    return inner(x) + 1
class Net(nn.Module):
    def forward(self, x):
        return x @ torch.ones(3, 2)
def seen(x):
    return x @ torch.ones(3, 2)
project(torch.ones(5, 3)), Net()(torch.ones(5, 3)), seen(torch.ones(5, 3))
"""


@pytest.mark.parametrize(
    ("use", "open_ranks"),
    [
        ("getattr(net, input())(x)", {"project", "inner", "seen"}),
        ("for name in ['seen', input()]: getattr(net, name)(x)", {"project", "inner", "seen"}),
        ("getattr(net, input())()(x)", {"project", "inner", "seen", "forward"}),
        ("getattr(torch, input())(x)", set()),
        ("vars(net)[input()](x)", {"project", "inner", "seen"}),
        ("sorted([x], key=net.inner)", {"inner"}),
        ("{'a': net.project, 'b': abs}[input()](x)", {"project", "inner"}),
        ("def later(f, y): return f(y)\nprint(later, lambda: later(net.inner, x))", {"inner"}),
    ],
)
def test_callers_that_were_not_seen_leave_the_rank_open(project, use, open_ranks):
    path = project.write("net.py", UNSEEN)
    project.write("use.py", f"import torch, net\nx = torch.ones(4, 5, 3)\n{use}\n")
    assert main(["annotate", ".", "--write"]) == 0
    assert open_in(path) == open_ranks


def test_callers_in_files_that_are_not_given(project):
    path = project.write("net.py", UNSEEN)
    project.write("use.py", "from net import Net\ndef run(m, x): m(x)\nrun(Net().eval(), 0)\n")
    assert main(["annotate", "net.py", "--write"]) == 0
    assert open_in(path) == {"forward"}


def open_in(path):
    functions = [n for n in ast.walk(ast.parse(path.read_text())) if type(n) is ast.FunctionDef]
    return {f.name for f in functions if ", B, " not in ast.unparse(f.args)}


def test_only_attributes_that_the_real_layer_has(annotated):
    text = annotated(
        """
        class Wide(nn.Linear):
            def __call__(self, x):
                return super().__call__(x) * 2
        class Stem(nn.Module):
            def __init__(self, channels):
                super().__init__()
                self.conv, self.wide = nn.Conv2d(channels, 4, 3), Wide(4, 2)
            def __call__(self, x):
                return self.wide(self.conv(x))
        Stem(3)(mx.ones((2, 8, 8, 3)))
        """,
        header="import mlx.core as mx\nimport mlx.nn as nn\n",
    )
    assert "Shape(B, H, W, channels, " in text
    assert "{self." not in text


@pytest.mark.parametrize("style", ["tensor", "annotated", "jaxtyping"])
def test_the_output_is_as_clean_for_ruff(annotated, project, style):
    source = """
        def pad(x: Tensor, n) -> Tensor:  # noqa: E501
            return x.sum(dim=1).expand(n, -1)
        def project(x):  # é
            return x.unsqueeze(0) @ torch.ones(3, 2)
        pad(torch.ones(2, 3), 4), project(torch.ones(2, 3)), project(torch.ones(1, 2, 3))
    """
    text = annotated(source, "--style", style, header="import torch\nfrom torch import Tensor\n")
    assert "{n}" in text
    assert ("F821" in text) == (style == "tensor")
    run = project.python("-m", "ruff", "check", "--isolated", "--no-cache", "--select=F", "net.py")
    assert run.status == 0, run.out
