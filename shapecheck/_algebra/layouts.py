"""What is known of a tensor's axes besides their sizes.

Strides are kept as an order of the axes and not as numbers. That is all that `view` depends on, and
it stays true whatever is later learnt of the sizes.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple, TypeAlias

from shapecheck._algebra.shapes import Shape

# In an order, elements that a slice has left out.
GAP = -1

Order: TypeAlias = tuple[int, ...]
Parts: TypeAlias = tuple[Shape, ...]


class Layout(NamedTuple):
    """Each default says that nothing is known, which never gives an error."""

    # The axes as they lie in memory, outermost first. One that is missing has a stride of 0.
    order: Order | None = None
    # For each axis, the sizes of those that were merged into it, if any were.
    parts: Parts = ()
    # Whether its axes of size 1 came with the data, and were not added in order to broadcast.
    has_own_ones: bool = False
    # Set where a broadcast paired each element with every other: the shapes that did, in words.
    pairs: str = ""
    # Whether it is random numbers as they were drawn. Passed to a function, they stand for data.
    is_noise: bool = False

    def join(self, other: Layout) -> Layout:
        """What holds of both."""
        if self == other:
            return self
        return Layout(
            self.order if self.order == other.order else None,
            self.parts if self.parts == other.parts else (),
            self.has_own_ones and other.has_own_ones,
            self.pairs if other.pairs else "",
            self.is_noise and other.is_noise,
        )


UNKNOWN_LAYOUT = Layout()


@cache
def contiguous(rank: int, has_own_ones: bool = True) -> Layout:
    return Layout(tuple(range(rank)), has_own_ones=has_own_ones)
