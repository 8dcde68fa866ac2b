"""`shapecheck annotate`, run as a user runs it."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from written import signatures

from shapecheck._cli.main import main

ROOT = Path(__file__).parents[2]
DOUBLE = (
    "import torch\n\n\ndef double(x):\n    y = x * 2\n    return y\n\n\ndouble(torch.ones(8, 3))\n"
)
SIGNATURE = "def double(x: Tensor[Floating, B, D]) -> Tensor[Floating, B, D]:"


def test_manual(annotated):
    page = (ROOT / "docs" / "annotate.md").read_text()
    source, *changes = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    for flags, change in zip([(), ("--comments",)], changes, strict=True):
        lines = annotated(source, *flags, header="").splitlines()
        assert [line for line in lines if line not in source.splitlines()] == change.splitlines()


def test_only_required_sizes_stay(annotated):
    text = annotated("""
        WIDTH = 16
        def square(image):
            return image.flatten(2)
        def product(a, b):
            return a @ b
        def project(x):
            return x @ torch.ones(WIDTH, 5)
        def masked(x, mask):
            return x * mask
        # D may be 1, and then a wider scale decides the result.
        def stretched(x, scale):
            return x * scale
        def widen(x, n: int):
            return x.expand(n, -1)
        def either(x):
            return x.relu()
        square(torch.ones(1, 8, 8, 8))
        product(torch.ones(4, 6), torch.ones(6, 6))
        project(torch.ones(16, 16))
        masked(torch.ones(2, 7), torch.ones(2, 7).bool())
        stretched(torch.ones(2, 7), torch.ones(2, 1))
        widen(torch.ones(3), 4)
        either(torch.ones(3)), either(torch.ones(3, 4).double())
    """)
    assert [re.sub(r"Tensor|Floating, ", "", line) for line in signatures(text)] == [
        "square(image: [B, C, H, W]) -> [B, C, H * W]",
        "product(a: [B, D], b: [D, D2]) -> [B, D2]",
        "project(x: [B, WIDTH]) -> [B, 5]",
        "masked(x: [B, D], mask: [bool, B, D]) -> [B, D]",
        "stretched(x: [B, D], scale: [B, Any]) -> [B, Any]",
        'widen(x: [N], n: int) -> ["{n}", N]',
        'either(x: ["*Batch"]) -> ["*Batch"]',
    ]


def test_a_signature_that_adds_an_error_is_loosened(annotated):
    text = annotated("""
        def head(x):
            return nn.Linear(36, 2)(x.flatten(1))
        head(torch.ones(8, 4, 9))
    """)
    assert signatures(text) == ["head(x: Tensor[Floating, B, Any, Any]) -> Tensor[Floating, B, 2]"]


def test_a_batch_from_the_settings_is_not_fixed(annotated):
    text = annotated("""
        settings = {"batch": 8}
        def draw():
            return torch.randn(settings["batch"], 3)
        draw()
    """)
    assert signatures(text) == ["draw() -> Tensor[Floating, Any, 3]"]


def test_existing_annotations_optionals_and_tuples(annotated):
    text = annotated("""
        from typing import Optional
        import numpy as np
        from shapecheck import Tensor, float32
        def kept(x: Tensor[float32, "Rows", 3], y, tag: str):
            return x.sum(1) + y
        def plain(x: torch.Tensor, y: Optional[torch.Tensor]) -> tuple[torch.Tensor, int]:
            return x.T, 1
        def optional(x, bias=None, scale=1.0):
            return x, x.sum()
        def array(x: np.ndarray):
            return x.sum()
        def uncalled(x: torch.Tensor) -> None:
            rows, columns = x.shape
        kept(torch.ones(5, 3), torch.ones(5), "")
        plain(torch.ones(2, 3), torch.ones(2))
        optional(torch.ones(2), torch.ones(3), torch.ones(1))
        array(np.ones(4))
    """)
    assert [re.sub(r"(?<!\.)Tensor|Floating, ", "", line) for line in signatures(text)] == [
        'kept(x: [float32, "Rows", 3], y: [Rows], tag: str) -> [Rows]',
        "plain(x: [B, D], y: Optional[[N]]) -> tuple[[D, B], int]",
        "optional(x: [N], bias: [M] | None = None, scale=1.0) -> tuple[[N], [Floating]]",
        "array(x: Array[N])",
        "uncalled(x: [Any, rows, columns]) -> None",
    ]


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")
def test_what_is_left_alone(annotated):
    source = """
        import functools
        def helper(x):
            return x + 1
        @torch.jit.script
        def scripted(x):
            return helper(x)
        @functools.singledispatch
        def dispatched(x: torch.Tensor):
            return x
        def commented(x):
            # type: (torch.Tensor) -> torch.Tensor
            return x
        def mixed(x):
            return x * 2
        def converted(x):
            x = x.tolist()
            return x
        for function in (helper, scripted, dispatched, commented, mixed, converted):
            function(torch.ones(2))
        mixed(3)
    """
    assert annotated(source).endswith(textwrap.dedent(source))


def test_names_that_are_taken(annotated):
    header = '#!/usr/bin/env python\n"""Text."""\nfrom __future__ import annotations\n'
    source = """
        import torch
        from torch import Tensor, float32
        B = Dim = 4
        def double(x: Tensor) -> Tensor:
            N, D = x.shape
            return x * 2
        double(torch.ones(B, 3, dtype=float32))
    """
    text = annotated(source, header=header)
    shaped = "shapecheck.Tensor[Floating, N, D]"
    assert signatures(text) == [f"double(x: {shaped}) -> {shaped}"]
    assert text.startswith(header) and 'N = shapecheck.Dim("N")\n' in text


def test_names_of_the_constructor_keep_their_meaning(annotated):
    text = annotated("""
        class Table:
            def __init__(self, rows):
                self.rows = rows
            def shift(self, x):
                def inner(y):
                    return y + 1
                return inner(x)
        Table(torch.ones(3)).shift(torch.ones(5))
    """)
    assert re.findall(r"(\w+): Tensor\[Floating, (\w)", text) == [
        ("rows", "N"),
        ("x", "M"),
        ("y", "K"),
    ]


def test_callers_in_other_files_are_evidence(project):
    library = project.write("pkg/ops.py", '"""Text."""\ndef double(x):\n    return x * 2\n')
    project.write("pkg/__init__.py", "")
    project.write("use.py", "import torch\nfrom pkg.ops import double\ndouble(torch.ones(8, 3))\n")
    assert main(["annotate", "pkg", "--write"]) == 0
    assert "Tensor" not in library.read_text()
    assert main(["annotate", "pkg", "use.py", "--write"]) == 0
    # It does not import torch, so its annotations must not either.
    assert (
        'def double(x: "Tensor[Floating, B, D]") -> "Tensor[Floating, B, D]":'
        in library.read_text()
    )
    assert runpy.run_path(str(library))["__doc__"] == "Text."


def test_comments_are_refreshed_and_the_users_kept(annotated):
    source = """
        def split(x):
            a = x.T  # shape: Tensor[int64, 9]
            b = x[0]  # type: ignore[index]  # shape: (width,)
            c = 3  # shape: Tensor[float32, 1]  # three
            d, e = (
                x.sum(0),
                x.argmax(1),
            )
            if c: x += 1
        split(torch.ones(8, 3))
    """
    assert annotated(source, "--comments").splitlines()[3:-1] == [
        "def split(x):",
        "    a = x.T  # shape: Tensor[Floating, D, B]",
        "    b = x[0]  # type: ignore[index]  # shape: (width,)  # shape: Tensor[Floating, D]",
        "    c = 3  # three",
        "    d, e = (",
        "        x.sum(0),",
        "        x.argmax(1),",
        "    )  # shape: d: Tensor[Floating, D], e: Tensor[int64, B]",
        "    if c: x += 1  # shape: Tensor[Floating, B, D]",
    ]


@pytest.mark.parametrize("flags", [(), ("--comments",)])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: b"# coding: latin-1\n" + text.encode("latin-1"),
        lambda text: text.replace("    ", "\t").rstrip().encode(),
    ],
    ids=["crlf", "bom", "latin-1", "tabs"],
)
def test_files_as_users_save_them(project, saved, flags):
    source = "# café\n" + DOUBLE
    usual, other = (
        project.write("usual.py", source.encode()),
        project.write("a b.py", saved(source)),
    )
    assert main(["annotate", ".", "--write", *flags]) == 0
    assert "Tensor[Floating, B, D]" in usual.read_text("utf-8")
    assert other.read_bytes() == saved(usual.read_text("utf-8"))


def test_diff_then_write_through_a_link(project, capsys):
    real = project.write("real/net.py", DOUBLE)
    real.chmod(0o750)
    os.symlink(real, "link.py")
    assert main(["annotate", "link.py"]) == 0
    assert {"-def double(x):", f"+{SIGNATURE}"} <= set(capsys.readouterr().out.splitlines())
    assert real.read_text() == DOUBLE
    assert main(["annotate", "link.py", "--write"]) == 0
    assert SIGNATURE in real.read_text() and os.path.islink("link.py")
    assert real.stat().st_mode & 0o777 == 0o750 and os.listdir("real") == ["net.py"]


def test_a_failed_write_loses_nothing(project, capsys, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    path = project.write("src/net.py", DOUBLE)
    monkeypatch.setattr(os, "fsync", full)
    assert main(["annotate", "src", "--write"]) == 2
    assert "net.py: error: Cannot write file: No space left" in capsys.readouterr().err
    assert path.read_text() == DOUBLE and os.listdir("src") == ["net.py"]


def test_files_with_mistakes_are_left_whole(project, capsys):
    faulty = {
        "syntax.py": b"def f(:\n",
        "N.IPYNB": b'{"cells": []}',
        "bytes.py": b"x = 1\ny = 2\nz = '\xff'\n",
    }
    paths = {name: project.write(name, data) for name, data in faulty.items()}
    ignored = project.write("ignored.py", DOUBLE + "torch.ones(2) + torch.ones(3)  # type: ignore")
    assert main(["annotate", ".", "missing.py", "N.IPYNB", "--write"]) == 2
    said = capsys.readouterr().err
    for cause in ("syntax.py:1: error: Not valid", "missing.py: error"):
        assert cause in said
    assert "N.IPYNB: error: Notebooks cannot be annotated" in said
    assert "bytes.py: error: Cannot read file: 'utf-8'" in said
    assert {name: path.read_bytes() for name, path in paths.items()} == faulty
    assert SIGNATURE in ignored.read_text() and "ignored.py" not in said


def test_only_the_functions_involved_in_a_shape_error_are_left(project, capsys):
    faulty = """
        def holds(x):
            torch.ones(2) + torch.ones(3)
            return x
        def misused(x):
            return x @ torch.ones(5, 2)
        def make(n):
            return torch.ones(n, 3)
        holds(torch.ones(2))
        made = make(2)
        made + torch.ones(4, 3)
        misused(torch.ones(2, 4))
    """
    path = project.write("net.py", DOUBLE + textwrap.dedent(faulty))

    def errors():
        assert main(["check", "."]) == 1
        return re.findall(r"error: (.*)", capsys.readouterr().out)

    before = errors()
    assert main(["annotate", ".", "--write"]) == 0
    assert capsys.readouterr().err.count("note: Not annotating") == len(before) == 3
    text = path.read_text()
    assert signatures(text)[:3] == [SIGNATURE[4:-1], "holds(x)", "misused(x)"]
    assert errors() == before
    assert main(["annotate", ".", "--write"]) == 0 and path.read_text() == text


def test_a_result_of_any_shape_and_any_number_is_not_written(annotated):
    text = annotated("def clip(x: torch.Tensor) -> torch.Tensor:\n    return torch.relu(x)\n")
    assert "shapecheck" not in text


def test_without_libcst(project):
    project.write("net.py", DOUBLE)
    script = (
        "import sys; sys.modules['libcst'] = None; from shapecheck._cli.main import main; "
        "sys.exit(main(['check', '.']) or main(['annotate', '.']))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 2 and 'needs the extra "libcst"' in done.stderr


@pytest.mark.parametrize("name", ["digits_cnn", "gaussian_mixture", "mixture_of_experts"])
def test_working_programs_still_work(annotated, name):
    assert "-> " in annotated((ROOT / "tests" / "corpus" / f"{name}.py").read_text(), header="")


def test_mypy_accepts_the_output(project):
    for name in ("gaussian_mixture.py", "kmeans.py"):
        shutil.copy(ROOT / "tests" / "corpus" / name, name)
    assert main(["annotate", ".", "--write"]) == 0
    # Reading the libraries' own types would take mypy a minute.
    project.configure_mypy(
        "[mypy-torch.*,numpy.*]\nfollow_imports = skip\nfollow_imports_for_stubs = true\n"
    )
    project.environment["MYPYPATH"] = str(ROOT)
    done = project.mypy(".")
    assert done.status == 0, done.out


def test_a_custom_operator_keeps_its_signature(annotated):
    text = annotated("""
        def twice(x: torch.Tensor) -> torch.Tensor:
            return x * 2
        twice(torch.zeros(3, 4))
        torch.library.custom_op("annotated::twice", mutates_args=())(twice)
    """)
    assert signatures(text) == ["twice(x: torch.Tensor) -> torch.Tensor"]


def test_a_rank_that_depends_on_sizes_stays_open(annotated):
    text = annotated("def drop(x):\n    return x.squeeze()\ndrop(torch.zeros(8, 1))\n")
    assert signatures(text)[0] == "drop(x: Tensor[Floating, B, D])"


def test_star_importers_that_are_not_given_keep_their_names(project):
    library = project.write("ops.py", DOUBLE)
    project.write("everything.py", "from ops import *\n")
    project.write("user.py", "from torch import Tensor\nB = 7\nfrom everything import *\n")
    assert main(["annotate", "ops.py", "--write"]) == 0
    assert "double(x: shapecheck.Tensor[Floating, N, D])" in library.read_text()


def test_hard_links_survive(project):
    path = project.write("net.py", DOUBLE)
    os.link(path, "other.txt")
    assert main(["annotate", "net.py", "--write"]) == 0
    assert SIGNATURE in Path("other.txt").read_text()
    assert path.samefile("other.txt")


LAYERS = """\
import torch
def helper(x):
    return x.view(-1, 4)
class Net(torch.nn.Module):
    def forward(self, x):
        return x.view(-1, 4)
    @torch.jit.export
    def other(self, x):
        return helper(x)
    def model(self):
        pass
def twice(x: torch.Tensor) -> torch.Tensor:
    return x.view(-1, 4) * 2
"""


@pytest.mark.parametrize(
    ("use", "left"),
    [
        ("model = layers.Net()\ntorch.jit.script(model)", ["helper", "forward", "other"]),
        ("finish = torch.jit.script\nfinish(layers.Net())", ["helper", "forward", "other"]),
        ("from layers import helper as act\ntorch.jit.script(act)", ["helper"]),
        ("for f in [layers.twice]:\n    torch.library.custom_op('a::b', f)", ["twice"]),
        ("layer.register_forward_hook(layers.helper)", ["helper"]),
        ("losses = [layers.twice]", []),
    ],
)
def test_files_that_are_not_given_may_read_annotations(project, capsys, use, left):
    path = project.write("layers.py", LAYERS)
    project.write("models.py", "import layers\n")
    project.write("deploy.py", f"import torch\nfrom models import layers\n{use}\n")
    assert main(["annotate", "layers.py", "--write"]) == 0
    plain = {found.partition("(")[0] for found in signatures(path.read_text()) if "[" not in found}
    assert plain == {*left, "other", "model"}
    assert ("TorchScript may compile at deploy.py:" in capsys.readouterr().err) == ("jit" in use)


def test_names_from_a_star_import_are_kept(project):
    project.write("sizes.py", "B = 3\n")
    path = project.write("net.py", f"from sizes import *\n{DOUBLE}from torch import *\n")
    assert main(["annotate", "net.py", "--write"]) == 0
    assert "x: shapecheck.Tensor[shapecheck.Floating, N, D]" in path.read_text()


def test_a_method_may_hide_a_builtin(annotated):
    text = annotated("""
        class Box:
            def tuple(self): ...
            def bool(self): ...
            def both(self, mask):
                return ~mask, mask.T
        Box().both(torch.ones(2, 3) > 0)
    """)
    assert "builtins.tuple[Tensor[builtins.bool, B, D]" in text
