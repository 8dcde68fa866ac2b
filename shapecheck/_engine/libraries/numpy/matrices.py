"""`np.matrix`, which keeps two axes through any operator and multiplies with `*`."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Arguments, Origin, Value

_MAKERS = ("matrix", "asmatrix", "mat", "bmat")
_MAX_ANCESTORS = 100


@native(*[f"numpy.{name}" for name in (*_MAKERS, "sparse_matrix")], raw=True)
def _matrix(m: Machine, arguments: Arguments) -> Value:
    matrix = m.unknown(Cause.NOT_MODELLED, "a matrix has operators of its own")
    matrix.overrides = matrix.is_present = True
    for value in arguments.values():
        # It may be a view, through which they change.
        if isinstance(value, TensorValue):
            forgetting.forget_values(value)
    return matrix


def may_be_among(m: Machine, operands: Iterable[TensorValue]) -> bool:
    """Whether an operand may be a matrix: it comes of a parameter, in a file that makes some."""
    return _comes_of_parameter(list(operands)) and _makes_matrices(m.frames[0].source)


def _comes_of_parameter(tensors: list[TensorValue]) -> bool:
    for tensor in tensors:
        source = tensor.source
        if type(source) is Origin and source.label not in idioms.GIVE_PLAIN_VALUES:
            tensors += source.inputs if len(tensors) < _MAX_ANCESTORS else ()
            # An argument that leaves the dtype known gave a size, as in `np.zeros(count)`.
            source = None if type(tensor.dtype) is DType else source.unknown
        if type(source) is Unknown and source.cause is Cause.INPUT:
            return True
    return False


def _makes_matrices(source: Source) -> bool:
    nodes = syntax.walk_near("mat", source.tree, source.file.text)
    return any(type(node) is ast.Call and syntax.last_name(node.func) in _MAKERS for node in nodes)
