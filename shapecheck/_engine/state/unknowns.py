"""The value that stands for whatever the checker does not know.

It has an identity, so what one use shows holds at the next: once it is taken for a size or for an
array, it is that same size or array wherever it goes. It also remembers why it is unknown, and
which known objects it may be, so that a change through it can reach them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, final

from shapecheck._algebra.conditions import Condition
from shapecheck._algebra.dtypes import unknown_dtype
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    Undecided,
    configured_int,
    tick,
    unknown_int,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import idioms
from shapecheck._engine.state.causes import Cause

if TYPE_CHECKING:
    from shapecheck._engine.state.values import Instance, Items, Promise, Site, Value


def _union(first: tuple[Value, ...], second: tuple[Value, ...]) -> tuple[Value, ...]:
    """The objects of two tuples that each have no repeats."""
    # The entries of a forgotten table all have the same objects, and there may be hundreds.
    if not second or first == second:
        return first
    return tuple(dict.fromkeys(first + second)) if first else second


@final
class Unknown:
    """One particular value, of which little is known but why. `kind` is its type, if known.

    `detail` completes "the shape was lost because ...".
    """

    # Few unknowns have these. The first to be set makes CPython build a dict for the object.

    # The int operation that made it, which holds if it turns out to be an int.
    recipe: tuple[Callable[[Size, Size], Size], Size | Unknown, Size | Unknown] | None = None
    depth = 0
    # The unknown operands that it was worked out from, if it is a float whenever they are numbers.
    float_of: tuple[Unknown, ...] = ()
    truth: Condition | None = None
    # How often it may have changed as a container, and so become empty or ceased to be.
    changes = 0
    size: Size | None = None
    # Being compared with an int gives it a `size`, but does not show that it is one.
    is_only_compared = False
    # For a float, whether it is an int on some path.
    may_be_int = False
    # Whether it is certainly neither a dtype nor an array. None leaves that to its name.
    is_inert: bool | None = None
    # For a string, how it starts.
    prefix = ""
    # For the whole contents of a file, its path.
    path = ""
    # For a context manager, whether it may swallow an exception.
    may_suppress = False
    # The functions that it was made with, which any of its methods may call.
    callbacks: Sequence[Value] = ()
    # The instances that were stored in it, which any attribute or item of it may be.
    holds: tuple[Value, ...] = ()
    # The objects that it was taken out of, if the way from them to it is not known.
    within: tuple[Value, ...] = ()
    # The object from which it was taken by a name that is not known.
    may_be_method_of: Instance | None = None
    # Whether it came of an operator, and so is an array.
    is_array = False
    # For an array of a library that is not known, its shape.
    array_dims: Dims | None = None
    # For a callable, what an annotation promises of its calls.
    promise: Promise | None = None
    _length: Size | None = None
    _tensors: Mapping[ArrayLibrary, TensorValue] = MappingProxyType({})

    def __init__(
        self,
        cause: Cause,
        detail: str,
        site: Site | None = None,
        kind: type | None = None,
        name: str = "",
    ) -> None:
        self.cause, self.detail, self.site, self.kind, self.name = cause, detail, site, kind, name
        self.born = tick()
        # Its attributes by name and its items by a tuple, so that asking twice gives one value.
        self.parts: dict[object, Unknown] = {}
        # The object that this is an attribute of, which calling it may change.
        self.owner: Value = None
        # The objects that it may be, if it came of a join.
        self.may_be: tuple[Value, ...] = ()
        # The values that it was made of or given. If one had lost its shape, that is the cause.
        self.operands: Sequence[Value] = ()
        # Above 0, an int here is a configured size. Its attributes and items have one less.
        self.configured = 0
        # Whether it is certainly not None.
        self.is_present = False
        # Whether it may be the same in every run, and only was not worked out, as is the answer of
        # a guard that was not followed. A failure in a branch on it is not reported.
        self.is_unread_answer = False
        # Whether it is a number that comes from data or is random.
        self.is_measured = False
        # Whether it may be an array with operators of its own, such as a matrix, or come from one.
        self.overrides = False

    def derived(self, kind: type | None = None, name: str = "") -> Unknown:
        """Another value that is unknown for the same reason."""
        other = Unknown(self.cause, self.detail, self.site, kind, name)
        other.is_measured, other.overrides = self.is_measured, self.overrides
        other.operands = self.operands
        if self.may_be or self.within:
            other.within = self.roots
        return other

    @property
    def roots(self) -> tuple[Value, ...]:
        """The objects that whatever is taken out of it may lie within."""
        return _union(self.within, self.may_be)

    def may_lie_within(self, objects: tuple[Value, ...]) -> None:
        if objects:
            self.within = _union(self.within, objects)

    def part(self, key: object, name: str = "") -> Unknown:
        if key not in self.parts:
            part = self.parts[key] = self.derived(name=name)
            part.born = self.born
            if self.holds:
                part.may_be = self.holds
            if key is int or (self.configured > 1 and key != "shape"):
                part.configured = self.configured - (key is not int)
        return self.parts[key]

    def views(self, depth: int = 2) -> Items:
        """The sizes and tensors that it, and its parts, have been taken for."""
        own = (self.size, self._length, self.array_dims, *self._tensors.values())
        parts = [
            (str(key), views)
            for key, part in self.parts.items()
            if depth and (views := part.views(depth - 1))
        ]
        return (*own, *parts) if parts or any(view is not None for view in own) else ()

    @property
    def last_name(self) -> str:
        """For an attribute, its own name."""
        return self.name.rpartition(".")[2]

    @property
    def is_setting(self) -> bool:
        """Whether it is configured, or is worked out from sizes and values that are."""
        if self.recipe is None:
            return bool(self.configured and self.name)
        return all(not isinstance(part, Unknown) or part.is_setting for part in self.recipe[1:])

    @property
    def is_float(self) -> bool:
        """`width**-0.5` is one once `width` has been used as a size, even if that is later."""
        return self.kind is float or (
            bool(self.float_of)
            and all(v.is_float or not (v.size is None or v.is_only_compared) for v in self.float_of)
        )

    @property
    def is_operand(self) -> bool:
        """Whether it is an array, or has been given to an operator as one."""
        return self.is_array or bool(self._tensors)

    @property
    def is_counted(self) -> bool:
        """Whether its length has been asked for, and it has not been taken for an array."""
        return self._length is not None and not self._tensors

    def is_taken_for(self, tensor: TensorValue) -> bool:
        return self._tensors.get(tensor.library) is tensor

    def forget_items(self) -> None:
        """It may be a container that has changed. An array would have kept its shape."""
        self.parts = {key: part for key, part in self.parts.items() if type(key) is not tuple}
        self._length, self.changes = None, self.changes + 1
        if self.array_dims is not None:
            self.array_dims, self._tensors = None, {}

    def forget_shape(self) -> None:
        """It may be an array that was reshaped in place."""
        self.is_array = self.is_operand
        self.parts, self._tensors, self._length, self.array_dims = {}, {}, None, None

    def forget_state(self) -> None:
        """Code may have replaced its attributes and items. Settings and an array's sizes stay."""
        if self._length is not None and not (self.configured or self.is_operand):
            self._length = None
        if self.parts and not self.is_operand:
            before, self.parts = self.parts, {}
            for key, part in before.items():
                is_size = key in idioms.SIZE_ATTRIBUTES
                if not is_size:
                    part.forget_state()
                if is_size or part._leads_to_objects or (self.configured and not part._tensors):
                    self.parts[key] = part

    @property
    def _leads_to_objects(self) -> bool:
        return bool(self.holds) or any(part._leads_to_objects for part in self.parts.values())

    def as_size(self) -> Size:
        """This value where an int is needed."""
        if self.size is None:
            make = configured_int if self.configured and self.name else unknown_int
            self.size = self._aged(make(self.name))
            if self.recipe:
                combine = self.recipe[0]
                left, right = (
                    v.as_size() if isinstance(v, Unknown) else v for v in self.recipe[1:]
                )
                try:
                    self.size = combine(left, right)
                except (Undecided, ZeroDivisionError):
                    self.recipe = None
        return self.size

    def as_tensor(self, library: ArrayLibrary) -> TensorValue:
        """This value where a tensor is needed."""
        if library not in self._tensors:
            tensor = TensorValue(
                (Run(),) if self.array_dims is None else self.array_dims, unknown_dtype(), library
            )
            self._tensors, tensor.source = {**self._tensors, library: tensor}, self
        return self._tensors[library]

    def length(self) -> Size:
        if self._length is None:
            self._length = self._aged(unknown_size())
        return self._length

    def _aged(self, size: Expr) -> Expr:
        next(iter(size.symbols)).born = self.born
        return size
