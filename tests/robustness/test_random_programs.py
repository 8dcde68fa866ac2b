"""Random tensor programs that really run get no error, and no shape but the real one.

A program grows by trying random statements and keeping those that run. It is then checked with
numbers for its input's sizes, with nothing known of the input, and with names.
"""

import os
import random
import re
import warnings

import pytest
import torch

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Session, Unit

# Set SEEDS to a larger number for a longer search.
SEEDS = int(os.environ.get("SEEDS", "150"))
IMPORTS = "import numpy as np, torch, torch.nn.functional as F\nfrom torch import nn\n"
# `a` and `b` are tensors, `n` a count, `d` an axis, `v` the new variable, `flag` any bool.
STATEMENTS = """
v = {a} + {b}
v = {a} @ {b}
v = {a} @ {a}.transpose(-1, -2)
v = torch.cat([{a}, {b}], {d})
v = torch.stack([{a}] * {n}, {d})
v = {a}.sum({d}, keepdim={n} > 2)
v = {a}.unsqueeze({d})
v = {a}.squeeze({d})
v = {a}.flatten({d})
v = {a}.transpose(0, {d})
v = {a}.reshape({n}, -1)
v = {a}.reshape(*{a}.shape[:-1], -1, {n})
v = {a}[..., :{n}]
v = {a}[{d}:, None]
v = {a}[::{n}]
v = {a}[{d}]
v = {a}[{a} > 0]
v = {a}[torch.arange({n})]
v = {a}.chunk({n}, {d})[0]
v = {a}.repeat_interleave({n}, {d})
v = {a}.max({d}).values
v = {a}.argmax({d}) * 0.5
v = torch.where({a} > 0, {a}, {b})
v = F.pad({a}, ({n}, 1))
v = F.avg_pool1d({a}, {n}, ceil_mode=True)
v = nn.Linear({a}.shape[-1], {n})({a})
v = nn.Conv1d({a}.shape[-2], {n}, {n}, stride=2)({a})
v = torch.ones({a}.numel() // {n}, len({b}) % {n} + 1)
v = torch.from_numpy(np.tile({a}.detach().numpy(), {n})).float()
v = {a} if flag else {b}
v = {a} if {a}.shape[{d}] > {n} else {b}
v = {a} if {a}.dim() == {b}.dim() else {b}
v = {a}.clone(); v.unsqueeze_({d})
v = {a}.clone(); v += {b}
v = {a};if flag:;    v = v[None]
v = {a};if not flag and len(v) > 1:;    v = v[1:];elif flag:;    v = {b}
v = {a};for _ in range({n}):;    v = torch.cat([v, {a}], {d})
v = {a};for _ in range(len({b})):;    v = v[None].sum({d})
v = {a};while len(v) > {n}:;    v = v[1:]
v = {a};for i in range({n}):;    if flag:;        break;    v = v.unsqueeze(i)
v = {a};try:;    v = v + {b};except RuntimeError:;    v = v[None]
rows = [];for row in {a}:;    rows.append(row * 2);v = torch.stack(rows, {d})
v = torch.stack([row for i, row in enumerate({a}) if i % {n} == 0])
first, *rest = {a}.shape;v = torch.ones(*rest, first)
held = {{"k": {a}}};if flag:;    held["k"] = {b};v = held["k"]
held = [{a}];alias = held;alias.append({b});v = held[-1 if flag else 0]
v = (lambda t, k={n}: t.expand(k, *t.shape))({a})
""".strip().splitlines()


def grow(rng, shape, flag):
    """The lines of a function body, and the real dtype and shape of each variable."""
    scope = {"x0": torch.randn(shape, generator=torch.Generator().manual_seed(0)), "flag": flag}
    exec(IMPORTS, scope)
    body, real = [], []
    for _ in range(30):
        names = [f"x{i}" for i in range(len(real) + 1)][-4:]
        picks = {"a": rng.choice(names), "b": rng.choice(names)}
        text = rng.choice(STATEMENTS).format(**picks, n=rng.randint(1, 4), d=rng.randint(-2, 2))
        text = re.sub(r"\bv\b", new := f"x{len(real) + 1}", text).replace("; x", ";x")
        try:
            # Both ways must work, since both are checked.
            for value in (not flag, flag):
                exec(text.replace(";", "\n"), trial := {**scope, "flag": value})
        except (RuntimeError, IndexError, TypeError, ValueError):
            continue
        if 0 < trial[new].numel() < 500 and trial[new].dim() < 6:
            scope = trial
            body += [*text.split(";"), f"reveal_type({new})"]
            real.append([str(scope[new].dtype).removeprefix("torch."), *scope[new].shape])
    return body, real


def fits(revealed, real, sizes):
    parts = re.fullmatch(r"Tensor\[(.*)\]", revealed)
    if parts is None:
        return revealed == "Any" or "|" in revealed
    dtype, *dims = _split(parts[1])
    if "..." in dims:
        run = dims.index("...")
        dims[run : run + 1] = ["Any"] * (len(real) - len(dims))
    known = [(dim, size) for dim, size in zip(dims, real[1:], strict=False) if dim != "Any"]
    same_kind = len(dims) == len(real) - 1 and (dtype == real[0] or dtype[0].isupper())
    return same_kind and all(eval(dim, dict(sizes)) == size for dim, size in known)


def _split(text):
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        parts += [""] if letter == "," and not depth else []
        parts[-1] += "" if letter == "," and not depth else letter
    return [part.strip() for part in parts]


@pytest.fixture(scope="module")
def checker():
    return Session()


@pytest.mark.parametrize("batch", range(5))
def test_random_programs(batch, checker):
    exact = 0
    for seed in range(batch, SEEDS, 5):
        rng = random.Random(seed)
        shape = [rng.choice((2, 3, 4, 6)) for _ in range(rng.randint(1, 3))]
        with warnings.catch_warnings(action="ignore"):
            body, real = grow(rng, shape, flag=seed % 2 == 0)
        sizes = {f"N{size}": size for size in shape}
        for dims in (shape, ["..."], [f'"N{size}"' for size in shape]):
            header = f"def f(x0: Tensor[torch.float32, {', '.join(map(str, dims))}], flag: bool):"
            lines = ["from shapecheck import Tensor", *IMPORTS.splitlines(), header]
            source = "\n".join([*lines, *[f"    {line}" for line in body], "    pass"])
            report = checker.check(Unit("case.py", "case", text=source))
            errors = [found for found in report.findings if CODES[found.code].is_mistake]
            assert all(found.code != "shape-internal" for found in errors), (seed, source)
            # A random reshape may well scramble, though it does not crash.
            errors = [found for found in errors if found.code != "shape-scramble"]
            # A program that runs at these sizes need not run at all that names stand for.
            assert not errors or "N" in str(dims), (seed, source, errors)
            for reveal, value in zip(report.reveals, real, strict=False):
                assert fits(reveal.text, value, sizes), (seed, source, reveal, value)
                if "N" in reveal.text and 1 in value:
                    # A named size is never taken to be 1, which would broadcast or squeeze away.
                    break
                if dims == ["..."] and len(value) == 1:
                    # Nor is a tensor of unknown rank taken to be 0-d where code names an axis.
                    break
                exact += "Any" not in reveal.text and "..." not in reveal.text
    assert exact > SEEDS
