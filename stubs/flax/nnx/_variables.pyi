"""Variables, which hold an array and act as it does, and streams of random keys."""

from typing import Any

from _helpers import unknown
from _markers import holds_array
from jax import random

@holds_array("value")
class Variable:
    _static_fields = ()

    def __init__(self, value: Any, **metadata: Any) -> None:
        self.value = value
    def __class_getitem__(cls, item: Any) -> Any:
        return cls
    @property
    def raw_value(self) -> Any:
        return self.value
    @raw_value.setter
    def raw_value(self, value: Any) -> None:
        self.value = value
    def get_value(self) -> Any:
        return self.value
    def set_value(self, value: Any, **where: Any) -> None:
        self.value = unknown() if where else value
    def replace(self, value: Any = None, **metadata: Any) -> Any:
        return type(self)(self.value if value is None else value)
    copy = replace
    def __getattr__(self, name: Any) -> Any:
        return getattr(self.value, name, unknown())
    def __getitem__(self, key: Any) -> Any:
        return self.value if key is ... else self.value[key]
    def __setitem__(self, key: Any, value: Any) -> None:
        """Assigning to the whole keeps the shape in some releases, and replaces it in others."""
        if key is ... and getattr(value, "shape", None) != getattr(self.value, "shape", ()):
            self.value = unknown()
    def __len__(self) -> Any:
        return len(self.value)
    def __iter__(self) -> Any:
        return iter(self.value)
    def __bool__(self) -> Any:
        return bool(unknown())
    def __eq__(self, other: Any) -> Any:
        return unknown()
    __ne__ = __eq__
    def __neg__(self) -> Any:
        return -self.value
    def __add__(self, other: Any) -> Any:
        return self.value + other
    def __radd__(self, other: Any) -> Any:
        return other + self.value
    def __sub__(self, other: Any) -> Any:
        return self.value - other
    def __rsub__(self, other: Any) -> Any:
        return other - self.value
    def __mul__(self, other: Any) -> Any:
        return self.value * other
    def __rmul__(self, other: Any) -> Any:
        return other * self.value
    def __truediv__(self, other: Any) -> Any:
        return self.value / other
    def __rtruediv__(self, other: Any) -> Any:
        return other / self.value
    def __floordiv__(self, other: Any) -> Any:
        return self.value // other
    def __rfloordiv__(self, other: Any) -> Any:
        return other // self.value
    def __mod__(self, other: Any) -> Any:
        return self.value % other
    def __rmod__(self, other: Any) -> Any:
        return other % self.value
    def __pow__(self, other: Any) -> Any:
        return self.value**other
    def __rpow__(self, other: Any) -> Any:
        return other**self.value
    def __matmul__(self, other: Any) -> Any:
        return self.value @ other
    def __rmatmul__(self, other: Any) -> Any:
        return other @ self.value
    def __lt__(self, other: Any) -> Any:
        return self.value < other
    def __le__(self, other: Any) -> Any:
        return self.value <= other
    def __gt__(self, other: Any) -> Any:
        return self.value > other
    def __ge__(self, other: Any) -> Any:
        return self.value >= other

class Param(Variable): ...
class BatchStat(Variable): ...
class Cache(Variable): ...
class Intermediate(Variable): ...

class Rngs:
    """Its keys are not known, since a transform may have split them."""

    _static_fields = ()

    def __init__(self, default: Any = None, **streams: Any) -> None:
        self._keys = unknown()
    def __call__(self) -> Any: ...
    params = dropout = default = __call__
    def normal(self, *args: Any, **kwargs: Any) -> Any:
        return random.normal(unknown(), *args, **kwargs)
    def uniform(self, *args: Any, **kwargs: Any) -> Any:
        return random.uniform(unknown(), *args, **kwargs)
