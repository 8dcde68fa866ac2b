"""Rotations in three dimensions."""

from typing import Any

import _given
import numpy
from _given import rank_is, some_shape
from _helpers import certainly, surely, unknown
from _markers import rule

from shapecheck import Array

as_matrix = as_quat = as_rotvec = as_euler = _given.array

@rule("scientific.rotations.batch_of")
def _batch_of(input: Array, item: object) -> Any: ...

from_quat = from_matrix = from_rotvec = from_euler = apply = _batch_of

def _rotations(batch: Any) -> Any:
    made = object.__new__(Rotation)
    made._batch = batch
    return made

class Rotation(unknown()):
    """`_batch` is the shape of the rotations, which is () for a single one."""

    def __init__(self, quat: Any, *args: object, **options: object) -> None:
        self._batch = from_quat(numpy.asarray(quat), (4,))
    @staticmethod
    def from_quat(quat: Any, **options: object) -> Any:
        return Rotation(quat)
    @staticmethod
    def from_matrix(matrix: Any, **options: object) -> Any:
        return _rotations(from_matrix(numpy.asarray(matrix), (3, 3)))
    @staticmethod
    def from_rotvec(rotvec: Any, degrees: object = False) -> Any:
        return _rotations(from_rotvec(numpy.asarray(rotvec), (3,)))
    @staticmethod
    def from_euler(seq: Any, angles: Any, degrees: object = False) -> Any:
        values = numpy.asarray(angles)
        if surely(len(seq) > 1):
            return _rotations(from_euler(values, (len(seq),)))
        # Versions differ on whether a vector of angles about one axis is a batch.
        return _rotations(() if rank_is(values, 0) else some_shape())
    @staticmethod
    def identity(num: Any = None, **options: object) -> Any:
        if not surely("shape" not in options):
            return unknown()
        return _rotations(() if num is None else (num,))
    @staticmethod
    def random(num: Any = None, *args: object, **options: object) -> Any:
        return Rotation.identity(num, **options)
    def as_matrix(self) -> Any:
        return as_matrix((*self._batch, 3, 3), "float64")
    def as_quat(self, *args: object, **options: object) -> Any:
        return as_quat((*self._batch, 4), "float64")
    def as_rotvec(self, degrees: object = False) -> Any:
        return as_rotvec((*self._batch, 3), "float64")
    def as_euler(self, seq: object, degrees: object = False, **options: object) -> Any:
        return as_euler((*self._batch, 3), "float64")
    def inv(self) -> Any:
        return _rotations(self._batch)
    def apply(self, vectors: Any, inverse: object = False) -> Any:
        batch = apply(numpy.asarray(vectors), (3,))
        return _given.array((*numpy.broadcast_shapes(self._batch, batch), 3), "float64")
    def __mul__(self, other: Any) -> Any:
        if not certainly(other, Rotation):
            return unknown()
        return _rotations(numpy.broadcast_shapes(self._batch, other._batch))
