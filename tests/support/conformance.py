"""Runs a call with the real library and with the checker, and compares what they say."""

import ast
import re
import warnings
from functools import cache
from typing import NamedTuple

import einops.layers.torch
import numpy as np
import torch

from shapecheck._engine.driver.session import Session, Unit

IMPORTS = """\
import einops, einops.layers.torch, numpy as np, torch, torch.nn.functional as F
from torch import nn
"""
_MODULES = {"einops": einops, "np": np, "torch": torch, "F": torch.nn.functional, "nn": torch.nn}
_TENSOR = re.compile(r"(?:Tensor|Array)\[([^\[\]]*)\]")


class Operand(NamedTuple):
    library: str
    shape: tuple
    dtype: str

    def source(self):
        return f"{self.library}.zeros({self.shape}, dtype={self.library}.{self.dtype})"

    def annotation(self):
        """Each size above 1 gets the name `N<size>`, so equal sizes share a name."""
        dims = [f'"N{size}"' if size > 1 else str(size) for size in self.shape]
        kind = "Tensor" if self.library == "torch" else "Array"
        return f"sc.{kind}[{', '.join([f'{self.library}.{self.dtype}', *dims])}]"


def tensor(*shape, dtype="float32"):
    return Operand("torch", shape, dtype)


def array(*shape, dtype="float64"):
    return Operand("np", shape, dtype)


@cache
def _checker():
    return Session()


def really(code, **operands):
    """The dtype and shape of each tensor that `code` gives, or None if it raises."""
    value = _run(code, operands)
    return None if isinstance(value, Exception) else _described(value)


def _run(code, operands):
    *steps, last = code.split("; ")
    scope = dict(_MODULES)
    exec("\n".join(f"{name} = {value.source()}" for name, value in operands.items()), scope)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            exec("\n".join(steps), scope)
            return eval(last, scope)
        except (NameError, AttributeError, SyntaxError):
            raise
        except Exception as error:
            return error


def _described(value):
    if isinstance(value, (tuple, list)):
        return [found for item in value for found in _described(item)]
    if isinstance(value, (torch.Tensor, np.ndarray, np.generic)):
        return [(str(value.dtype).removeprefix("torch."), *value.shape)]
    return []


def _holds_a_list(value):
    return isinstance(value, list) or (isinstance(value, tuple) and any(map(_holds_a_list, value)))


def _as_tuples(value, name):
    """An expression for `value` with tuples for its lists, whose type shows each item only once."""
    if not _holds_a_list(value):
        return name
    if not any(map(_holds_a_list, value)):
        return f"(*{name},)"
    return f"({''.join(_as_tuples(item, f'{name}[{i}]') + ', ' for i, item in enumerate(value))})"


def statically(code, named=False, **operands):
    """The checker's errors and its revealed type. `operands` are operands or annotations."""
    *steps, last = code.split("; ")
    parameters, lines = [], []
    for name, value in operands.items():
        if isinstance(value, str) or named:
            parameters.append(f"{name}: {value if isinstance(value, str) else value.annotation()}")
        else:
            lines.append(f"{name} = {value.source()}")
    body = "\n    ".join([*lines, *steps, f"reveal_type({last})"])
    header = "import shapecheck as sc\nfrom shapecheck import *\nfrom typing import Any\n"
    source = f"{IMPORTS}{header}def case({', '.join(parameters)}):\n    {body}\n"
    report = _checker().check(Unit("case.py", "case", text=source))
    quiet = ("shape-unproven", "shape-data-dependent", "shape-unknown", "shape-broadcast")
    quiet += ("shape-scramble",)
    errors = [finding for finding in report.findings if finding.code not in quiet]
    assert not any(error.code == "shape-internal" for error in errors), errors
    return errors, report.reveals[0].text if report.reveals else ""


def agrees(code, /, *, exact=True, **operands):
    """Assert that the checker gives the real result of `code`, or rejects what really raises.

    `code` is an expression, after any statements separated by "; ". It is checked with numbers and
    again with named sizes, where it may say less but nothing wrong. With `exact=False` it may say
    less with numbers too.
    """
    value = _run(code, operands)
    real = None if isinstance(value, Exception) else _described(value)
    if _holds_a_list(value):
        *steps, last = code.split("; ")
        code = "; ".join([*steps, f"result = {last}", _as_tuples(value, "result")])
    errors, revealed = statically(code, **operands)
    context = f"{code} with {operands}"
    if real is None:
        assert errors or not exact, f"{context} really raises, but gave {revealed}"
        return
    assert not errors, f"{context} really gives {real}, but: {errors[0].message}"
    _compare(revealed, real, exact, context)
    errors, revealed = statically(code, named=True, **operands)
    # A call that works only for these numbers is rightly an error with names.
    if not errors:
        _compare(revealed, real, False, f"{context}, named")


def _compare(revealed, real, exact, context):
    found = [
        [ast.unparse(part) for part in ast.parse(f"[{text}]", mode="eval").body.elts]
        for text in _TENSOR.findall(revealed)
    ]
    message = f"{context}: revealed {revealed}, really {real}"
    if len(found) != len(real):
        assert not exact, message
        return
    for (dtype, *dims), (real_dtype, *sizes) in zip(found, real, strict=True):
        assert dtype == real_dtype or (not exact and dtype[0].isupper()), message
        if "..." in dims:
            assert not exact, message
            continue
        assert len(dims) == len(sizes), message
        for dim, size in zip(dims, sizes, strict=True):
            if dim == "Any":
                assert not exact, message
            else:
                assert eval(re.sub(r"N(\d+)", r"\1", dim)) == size, message
