"""Reads annotations without the interpreter."""

import ast

from shapecheck._algebra.dtypes import FLOAT32
from shapecheck._annotations.reader import Reader, TypeName
from shapecheck._annotations.specs import RunSpec, named_size

MEANINGS = {
    **{name: f"shapecheck.{name}" for name in ("Tensor", "Array", "Shape", "Dim", "Floating")},
    **{name: f"typing.{name}" for name in ("Any", "Annotated", "Literal", "Optional", "Unpack")},
    **{name: f"builtins.{name}" for name in ("tuple", "list", "dict", "int")},
    "Float": "jaxtyping.Float",
    "float32": FLOAT32,
    "B": named_size("B"),
    "T": TypeName("T"),
    "Batch": RunSpec("Batch"),
    "WIDTH": 64,
}


def read(source):
    reader = Reader(lambda name: MEANINGS.get(ast.unparse(name)))
    return reader.read(ast.parse(source, mode="eval").body)
