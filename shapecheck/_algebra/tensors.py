"""What the checker knows of one tensor or array."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Any, ClassVar, cast, final

from shapecheck._algebra.dtypes import AnyDType, unknown_dtype
from shapecheck._algebra.layouts import UNKNOWN_LAYOUT, contiguous
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.shapes import Dims, RankUnknown, Run, Shape, numel_of, with_one_run
from shapecheck._algebra.sizes import Size, tick


class Role(Enum):
    """What a tensor is to the layer that holds it."""

    PARAMETER = "parameter"
    BUFFER = "buffer"


@final
class TensorValue:
    """A tensor or an array; a NumPy scalar is a 0-d array. Each object is one run-time object."""

    __slots__ = (
        "born",
        "count",
        "data",
        "dims",
        "dtype",
        "has_run",
        "is_data",
        "is_weak",
        "layout",
        "library",
        "overwritten",
        "role",
        "source",
        "twins",
        "views",
        "within",
    )
    # The latest `overwritten` of any tensor, which spares most searches for one.
    last_overwritten: ClassVar[int] = 0

    def __init__(self, dims: Iterable[Size | Run], dtype: AnyDType, library: ArrayLibrary) -> None:
        self.dims: Dims = tuple(dims)
        self.has_run = Run in map(type, self.dims)
        if self.has_run:
            self.dims = with_one_run(self.dims)
        self.dtype, self.library, self.born = dtype, library, tick()
        # The contents of a 0-d or short 1-d tensor, where they are known numbers.
        self.data: Any = None
        # When contents that were known last changed.
        self.overwritten = 0
        # All the tensors that may share its memory, itself included, if any had known contents.
        self.views: list[TensorValue] | None = None
        # All that stand for this very object, each in another role, itself included.
        self.twins: list[TensorValue] | None = None
        # For random integers, the start and stop of the range that they are drawn from.
        self.within: tuple[Size, Size] | None = None
        # How many elements are nonzero, once something has asked: one mask selects one size.
        self.count: Size | None = None
        self.layout = UNKNOWN_LAYOUT
        # Whether each axis means something, as those of constants, noise or a padding may not.
        self.is_data = True
        # Whether it yields in promotion as a Python number does. None if that is not known.
        self.is_weak: bool | None = False
        # Set for the state of a layer.
        self.role: Role | None = None
        # What made this tensor, so that messages can trace a size. The interpreter fills it in.
        self.source: Any = None

    @property
    def shape(self) -> Shape:
        """The sizes. Raises `RankUnknown` if `dims` holds a run."""
        if self.has_run:
            raise RankUnknown
        return cast(Shape, self.dims)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def numel(self) -> Size:
        return numel_of(self.dims)

    def like(
        self, dims: Iterable[Size | Run] | None = None, dtype: AnyDType | None = None
    ) -> TensorValue:
        """A new tensor that differs in what is given, and of which no more is known."""
        twin = TensorValue(self.dims if dims is None else dims, dtype or self.dtype, self.library)
        twin.is_data, twin.is_weak = False, not dtype and self.is_weak
        return twin

    def laid_out_as(self, model: TensorValue) -> TensorValue:
        """Take on what is known of the axes of `model`, which this stands for."""
        self.is_data = model.is_data
        if len(self.dims) == len(model.dims) and not self.has_run:
            self.layout = model.layout
        return self

    def may_share(self, base: TensorValue) -> None:
        """A write to this or to `base` may change the elements of the other."""
        group = base.views = base.views or [base]
        for member in (self.views or [self]) if self.views is not group else ():
            member.views = group
            group.append(member)

    def as_promised(self) -> TensorValue:
        """Stand for any tensor that an annotation admits, among which are contiguous ones."""
        if not self.has_run:
            self.layout = contiguous(len(self.dims))
        return self

    def holding(self, data: Any) -> TensorValue:
        self.data = data
        return self


def unknown_tensor(library: ArrayLibrary) -> TensorValue:
    return TensorValue((Run(),), unknown_dtype(), library)
