"""A model's contract as a C header. A user's text enters only as identifiers and strings."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.tensors import TensorValue
from shapecheck._tools.errors import ToolError
from shapecheck._tools.models.descriptions import open_sizes, peak_of
from shapecheck._tools.models.recording import byte_size
from shapecheck._tools.models.targets import Trace

# C has no portable 16-bit floats, so those are given as their bits.
_C_TYPES = {
    dtypes.BOOL: "bool",
    dtypes.FLOAT16: "uint16_t",
    dtypes.BFLOAT16: "uint16_t",
    dtypes.FLOAT32: "float",
    dtypes.FLOAT64: "double",
    **{dtype: f"{dtype.name}_t" for dtype in dtypes.INTEGER},
}
# Without "?", which may start a trigraph.
_PLAIN = frozenset((string.ascii_letters + string.digits + " _.,=()[]{}+-:'").encode())


def c_header(expression: str, trace: Trace) -> str:
    _require_concrete(trace)
    head = _words(expression.partition("(")[0])
    prefix = head if head[:1].isalpha() and not head.startswith("lambda_") else "model"
    upper, fields, taken = prefix.upper(), [], set[str]()
    lines = [
        "/* Written by shapecheck export. Buffers are dense and row-major. */",
        f"#ifndef {upper}_CONTRACT_H",
        f"#define {upper}_CONTRACT_H",
        "",
        "#include <stdbool.h>",
        "#include <stdint.h>",
        "",
        f"#define {upper}_TARGET {_literal(expression)}",
    ]
    for side, tensors in (("in", trace.inputs), ("out", trace.outputs)):
        for name, tensor in tensors.items():
            field = _distinct(f"{side}_{_words(name) or 'tensor'}", taken)
            lines += ["", *_declarations(f"{prefix}_{field}", name, tensor)]
            fields.append(f"    {'const ' * (side == 'in')}{prefix}_{field}_t *{field};")
    lines += ["", "typedef struct {", *fields, f"}} {prefix}_buffers;", ""]
    if isinstance(peak := peak_of(trace), int):
        lines.append("/* A guide for an arena: the inputs, the outputs and what lies between. */")
        lines.append(f"#define {upper}_PEAK_ACTIVATION_BYTES {_integer(peak)}")
    else:
        lines.append("/* The peak of activation bytes is not known. */")
    return "\n".join([*lines, "", "#endif", ""])


def _require_concrete(trace: Trace) -> None:
    if not (trace.inputs or trace.outputs):
        raise ToolError("A C header needs a tensor, and the target takes and gives none")
    lines = []
    for side, tensors in (("input", trace.inputs), ("output", trace.outputs)):
        for name, tensor in tensors.items():
            missing = open_sizes(tensor) + ["the dtype"] * (not isinstance(tensor.dtype, DType))
            if missing:
                lines.append(f'  {side} "{name}" lacks: {", ".join(missing)}')
    if lines:
        raise ToolError(
            "\n".join(["A C header needs concrete sizes (see --dim and --input):", *lines])
        )


def _declarations(stem: str, name: str, tensor: TensorValue) -> Iterator[str]:
    dtype = tensor.dtype
    assert isinstance(dtype, DType)
    element = _C_TYPES[dtypes.real_part(dtype)]
    element = f"struct {{ {element} real, imag; }}" if dtype.kind == "c" else element
    yield f"typedef {element} {stem}_t;"
    # Each suffix is one word, so distinct stems give distinct macros.
    macros = {
        "NAME": _literal(name),
        "DTYPE": _literal(dtype.name),
        "RANK": str(tensor.ndim),
        # C has no empty initialiser.
        "DIMS": f"{{{', '.join(map(_integer, tensor.shape or (1,)))}}}",
        "ELEMENTS": _integer(tensor.numel),
        "BYTES": _integer(byte_size(tensor)),
    }
    for suffix, value in macros.items():
        yield f"#define {stem.upper()}_{suffix} {value}"


def _words(text: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", text.lower()))


def _distinct(name: str, taken: set[str]) -> str:
    found, number = name, 1
    while found in taken:
        number += 1
        found = f"{name}_{number}"
    taken.add(found)
    return found


def _integer(size: object) -> str:
    if not isinstance(size, int) or size >= 1 << 63:
        raise ToolError(f"The size {size} does not fit in 64 bits")
    return str(size)


def _literal(text: str) -> str:
    data = text.encode(errors="backslashreplace")
    return '"' + "".join(chr(byte) if byte in _PLAIN else f"\\{byte:03o}" for byte in data) + '"'
