"""Reads the bundled stubs into a table of names. Run as a script, it writes docs/operators.md."""

import ast
import textwrap
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "operators.md"
REGENERATE = "python tests/support/stub_index.py"

# Their other modules hold constants and decorators, or repeat the names of these.
MODULES = (
    "torch",
    "torch.linalg",
    "torch.fft",
    "torch.special",
    "torch.nn",
    "torch.nn.functional",
    "torch.nn.init",
    "torch.nn.utils",
    "torch.nn.utils.parametrizations",
    "torch.nn.utils.rnn",
    "torch.distributions",
    "torch.nn.attention.flex_attention",
    "torch.autograd",
    "torch.autograd.functional",
    "torch.func",
    "torch.signal.windows",
    "torch.sparse",
    "torch.utils.checkpoint",
    "torch.utils.data",
    "numpy",
    "numpy.linalg",
    "numpy.fft",
    "numpy.random",
    "numpy.polynomial.polynomial",
    "numpy.lib.stride_tricks",
    "einops",
    "einops.layers.torch",
)
# Classes whose methods and properties the page lists.
CLASSES = ("torch.Tensor", "numpy.ndarray", "numpy.random.Generator")

_INTRODUCTION = f"""\
# Operators

These are the names of torch, NumPy and einops that shapecheck has stubs for. Any other name of
theirs gives an unknown result and no error. [Scripts](scripts.md#data-and-frameworks) covers the
data libraries and frameworks, and [JAX](jax.md) and [MLX](mlx.md) have pages of their own. For your
own operators, see [Custom stubs](custom-stubs.md).

- Python's operators, indexing and assignment to an index work on tensors and arrays.
- A function of `torch` or `numpy` also covers the method of its name and the in-place `name_`.
- A packed sequence keeps its batch size and features through `RNN`, `GRU` and `LSTM`. Its length
  depends on values, so it is unknown.
- A call whose arguments fit no signature of the stub gives an unknown result.
- A dtype is not rejected only because one device has no kernel for it.

This page is generated from `stubs/` by `{REGENERATE}`.
"""


class Definition(NamedTuple):
    """A function with its overloads, a class, or with no nodes any other value."""

    nodes: tuple = ()
    members: dict | None = None


@cache
def names_in(module):
    """What each name in the stub of `module` stands for."""
    base = ROOT.joinpath("stubs", *module.split("."))
    paths = [path for path in (base / "__init__.pyi", base.with_suffix(".pyi")) if path.exists()]
    package = module if base.is_dir() else module.rpartition(".")[0]
    return _bound(ast.parse(paths[0].read_bytes()).body, {}, package) if paths else {}


def _bound(body, outer, package):
    names = {}
    for node in body:
        scope = outer | names
        match node:
            case ast.ImportFrom(module=module) if module not in ("_markers", "_helpers"):
                source = names_in(resolve_name("." * node.level + (module or ""), package))
                for alias in node.names:
                    if alias.name == "*":
                        names |= {key: item for key, item in source.items() if key[0] != "_"}
                    elif alias.name in source:
                        names[alias.asname or alias.name] = source[alias.name]
            case ast.FunctionDef(name=name):
                continues = "overload" in marks_of(node) and name in names
                names[name] = Definition((*(names[name].nodes if continues else ()), node))
            case ast.ClassDef(name=name):
                members = {}
                for base in reversed(node.bases):
                    members |= scope.get(ast.unparse(base), Definition()).members or {}
                names[name] = Definition((node,), members | _bound(node.body, scope, package))
            case ast.Assign(targets=targets, value=value):
                found = scope.get(ast.unparse(value), Definition())
                names |= {ast.unparse(target): found for target in targets}
    return names


def marks_of(node):
    return {ast.unparse(getattr(mark, "func", mark)) for mark in node.decorator_list}


def public(names):
    return {name: found for name, found in names.items() if not name.startswith("_")}


def _is_listed(module, name):
    """A stub also holds what it imports for its own use, and classes that only gather methods."""
    if name.endswith("Methods"):
        return False
    if module == "torch.nn":
        return name[0].isupper()
    borrows = module.startswith(("einops.layers", "torch.nn.utils"))
    return not (borrows and name in names_in("torch.nn"))


def page():
    sections = {}
    for module in MODULES:
        sections[module] = [name for name in public(names_in(module)) if _is_listed(module, name)]
        for owner, _, name in (path.rpartition(".") for path in CLASSES):
            if owner == module:
                members = public(names_in(module)[name].members)
                sections[f"{module}.{name}"] = [m for m in members if m not in sections[module]]
    parts = [_INTRODUCTION]
    for title, names in sections.items():
        lead = f"Beside the names of `{title.rpartition('.')[0]}`:\n\n" if title in CLASSES else ""
        listed = textwrap.fill(" ".join(sorted(names, key=lambda n: (n.lower(), n))), 100)
        parts.append(f"## {title}\n\n{lead}```text\n{listed}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
