"""Code that would make a naive interpreter run for ever ends soon, within 1 GB."""

import resource
import subprocess
import sys

import pytest

HEADER = "import torch\nfrom shapecheck import Dim, Tensor, float32\nN = Dim('N')\n"
# Reported only if the checker gets past what stands before it.
LAST = "\ntorch.ones(2) + torch.ones(3)\n"
TERMS = ["N"] * 10_000


def lines(template, count):
    return "".join(template.replace("#", str(i)).replace("$", str(i + 1)) for i in range(count))


def nested(template, count):
    return (
        "".join(" " * i + template.replace("#", str(i)) + "\n" for i in range(count)) + " " * count
    )


CASES = {
    "recursion": "def f(x):\n    return f(torch.cat([x, x])) + f(x)\nf(torch.ones(1))",
    "mutual recursion": "def f(n): return g(n + 1)\ndef g(n): return f(n + 1), f(n)\nf(0)",
    "fibonacci": "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\ntorch.ones(f(90))",
    "a tree of calls": "def f0(x): return x + 1\n"
    + lines("def f$(x): return f#(f#(x))\n", 40)
    + "f40(torch.ones(9))",
    "sequential branches": "def f(x: Tensor[float32, N], flags):\n"
    + lines("    if flags[#]:\n        x = torch.cat([x, x[:#]])\n", 60),
    "branches on sizes": "def f(x: Tensor[float32, N]):\n"
    + lines("    if len(x) % $ == 0 or len(x) > #:\n        x = x[::2]\n", 60),
    "nested branches": "def f(x):\n"
    + "".join(f" {r}\n" for r in nested("if x[#]:", 90).split("\n"))[:-1]
    + "x = 1",
    "nested loops": nested("for i# in range(50):", 18) + "x = torch.ones(i0, i17)",
    "nested unknown loops": nested("while input():", 18) + "x = torch.ones(2).repeat(2, 1)",
    "a long range": "x = torch.ones(2)\nfor i in range(10**9):\n    x = torch.cat([x, x])",
    "an endless loop": "def f():\n    x = []\n    while True:\n        x = [x, x]",
    "a join of shared trees": "def f():\n    l, t = [1], (1,)\n    for i in range(60):\n"
    "        l, t = [l, l], (t, t)\nf()",
    "a huge power": "torch.ones(2**10**9, 1 << 10**12, pow(7, 7**20))",
    "repeated squaring": "n = 3\n" + "n = n * n\n" * 80 + "torch.ones(n)",
    "a huge polynomial": "def f(x: Tensor[float32, N], m: int):\n    n = len(x)\n"
    + "    n = (n + m + 1) * n // 3\n" * 60,
    "a huge list": "torch.tensor([0] * 10**10)\ntorch.ones([1] * 10**10)\n'ab' * 10**10",
    "doubling": "a, s = (1,), 'x'\n" + "a, s = a + a, s + s\n" * 80,
    "a shared tree": "a = (torch.ones(1),)\n"
    + "a = (a, a)\n" * 80
    + "torch.tensor(a), a == a, {a}\nreveal_type(a)",
    "a shared tree of lists": "import copy\na = [1]\n"
    + "a = [a, a]\n" * 80
    + "torch.tensor(copy.deepcopy(a))",
    "huge counts": "x = torch.ones(10**9)\nx.split(1), x.unbind(), x.tolist(), list(x)",
    "a huge unpacking": "[*range(10**12)]",
    "many layers": "torch.nn.Sequential(*[torch.nn.ReLU() for _ in range(10**7)])(torch.ones(1))\n"
    "torch.nn.LSTM(1, 1, 10**8)",
    "a long sum in an annotation": f"def f(x: Tensor[float32, '{' + '.join(TERMS)}']): ...",
    "many axes in an annotation": f"def f(x: Tensor[float32, {', '.join(TERMS)}]):\n    x + x",
    "a power in an annotation": "def f(x: Tensor[float32, '9**9**9**9']): ...",
    "nested aliases": "A0 = Tensor[float32, N]\n"
    + lines("A$ = tuple[A#, A#]\n", 60)
    + "def f(x: A60): ...",
}


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def _check(path):
    command = [sys.executable, "-m", "shapecheck", "check", str(path)]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, preexec_fn=_cap)


@pytest.mark.parametrize("name", CASES)
def test_it_ends_and_the_rest_is_checked(name, tmp_path):
    (path := tmp_path / "case.py").write_text(HEADER + CASES[name] + LAST)
    done = _check(path)
    assert (done.returncode, done.stderr) == (1, "")
    assert "shape-internal" not in done.stdout
    assert "sizes 2 and 3 differ" in done.stdout


def test_a_long_annotation_is_refused_by_us_or_by_python(tmp_path):
    terms = " + ".join(TERMS)
    (path := tmp_path / "case.py").write_text(f"{HEADER}def f(x: Tensor[float32, {terms}]): ...")
    done = _check(path)
    assert done.stderr == ""
    assert "shape-annotation" in done.stdout or "too deeply" in done.stdout


def test_an_annotation_is_never_evaluated(tmp_path):
    marker = tmp_path / "marker"
    (path := tmp_path / "case.py").write_text(
        HEADER + f"def f(x: Tensor[float32, \"{{open(r'{marker}', 'w')}}\"]): ..."
    )
    assert _check(path).stderr == ""
    assert not marker.exists()
