"""`Module`. How one is bound to its variables is in `libraries/flax/linen.py`."""

from typing import Any

from _helpers import unknown
from _markers import layer, native, unchanged

compact = nowrap = unchanged

def merge_param(name: Any, a: Any, b: Any) -> Any:
    return b if a is None else a

@native("_linen.define")
def _define(cls: Any) -> None: ...
@native("_linen.run")
def _run(module: Any, variables: Any, method: Any, args: Any, kwargs: Any, mutable: Any) -> Any:
    """The result of a method, and the mutable variables. With None for those, they are made."""

@native("_linen.declare")
def declare(module: Any, weights: Any) -> Any:
    """Make, or check, each parameter in a dict. The first is given back as it is stored."""

@native("_linen.stored")
def _stored(module: Any, collection: Any, name: Any) -> Any: ...
@native("_linen.store")
def store(module: Any, collection: Any, name: Any, value: Any) -> None: ...
@native("_linen.start_variable")
def _start_variable(module: Any, collection: Any, name: Any, make: Any) -> None: ...

class Variable:
    def __init__(self, module: Any, collection: Any, name: Any) -> None: ...
    @property
    def value(self) -> Any:
        return _stored(self.module, self.collection, self.name)
    @value.setter
    def value(self, value: Any) -> None:
        store(self.module, self.collection, self.name, value)

@layer("__call__")
class Module:
    _is_linen = True

    def __init_subclass__(cls, **options: Any) -> None:
        _define(cls, **options)
    @native("_linen.attach")
    def __post_init__(self) -> None: ...
    @native("_linen.is_initializing")
    def is_initializing(self) -> Any: ...
    @native("_linen.has_variable")
    def has_variable(self, col: Any, name: Any) -> Any: ...
    @native("_linen.clone")
    def clone(self, **updates: Any) -> Any: ...
    copy = clone
    @native("_linen.bind")
    def bind(self, variables: Any, **options: Any) -> Any: ...
    def __getattr__(self, name: Any) -> Any:
        """One of Flax's own that is not here, or one from a `setup` that has not been run."""
        return unknown()
    def make_rng(self, name: Any = "params") -> Any: ...
    def has_rng(self, name: Any) -> bool: ...
    def is_mutable_collection(self, col: Any) -> bool: ...
    def tabulate(self, *args: Any, **kwargs: Any) -> str: ...
    def param(self, name: Any, init_fn: Any, *args: Any, unbox: Any = True, **kwargs: Any) -> Any:
        return declare(self, {name: init_fn(unknown(), *args, **kwargs)})
    def variable(
        self, col: Any, name: Any, init_fn: Any = None, *args: Any, unbox: Any = True, **kwargs: Any
    ) -> Any:
        _start_variable(self, col, name, lambda: init_fn(*args, **kwargs))
        return Variable(self, col, name)
    def get_variable(self, col: Any, name: Any, default: Any = None) -> Any:
        return _stored(self, col, name)
    def put_variable(self, col: Any, name: Any, value: Any) -> None:
        store(self, col, name, value)
    def sow(self, col: Any, name: Any, value: Any, *functions: Any, **named: Any) -> Any:
        store(self, col, name, unknown())
        return unknown()
    def init_with_output(
        self,
        rngs: Any,
        *args: Any,
        method: Any = None,
        mutable: Any = None,
        capture_intermediates: Any = False,
        **kwargs: Any,
    ) -> Any:
        is_usual = (mutable is None or mutable is True) and capture_intermediates is False
        return _run(self, None, method, args, kwargs, mutable if is_usual else unknown())
    def init(self, rngs: Any, *args: Any, **kwargs: Any) -> Any:
        return self.init_with_output(rngs, *args, **kwargs)[1]
    def apply(
        self,
        variables: Any,
        *args: Any,
        rngs: Any = None,
        method: Any = None,
        mutable: Any = False,
        capture_intermediates: Any = False,
        **kwargs: Any,
    ) -> Any:
        if capture_intermediates:
            return _run(self, variables, method, args, kwargs, unknown())
        both = _run(self, variables, method, args, kwargs, mutable)
        return both[0] if mutable is False else both
