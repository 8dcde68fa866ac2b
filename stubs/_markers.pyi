"""How stubs are written, and the decorators and aliases that they share.

A stub is read by the checker and never run. It takes one of three forms.

1. A signature. Parameters are matched against their annotations, and the return annotation is
   filled in: `def mm(input: Tensor[T, M, K], mat2: Tensor[T, K, N]) -> Tensor[T, M, N]: ...`.
   `"{n}"` is the value of a parameter and `"{self.n}"` that of an attribute.
2. A signature with `@rule`. Parameters are matched first; then the rule computes the result. If
   the rule cannot decide, the return annotation stands.
3. A function with a body, interpreted like any Python code. There `assert condition, "text"` is a
   requirement whose text continues the operator's name. This suits classes built from others.

A call whose arguments do not fit the signature, or any `@overload` of it, gives an unknown result
and no error: that mistake is mypy's to report. So a rule may trust the annotations, except that
an argument can always be `Opaque`. An unknown argument becomes an unknown tensor where only a
tensor fits, and an undeclared size where only an `int` does.

In annotations `bool`, `int`, `float`, `complex` and `slice` are always Python's own, whatever the
module defines. `object` and `Any` admit anything; use `object` for `dtype=` and `device=`.

Spellings that need no stub of their own:

- `sin = cos = _unary` gives one signature many names.
- `x.name(...)` falls back to `torch.name(x, ...)` or `numpy.name(x, ...)`.
- `name_` is `name` written into its first argument, and `x += y` is `x + y` written into `x`.
- `out=` is accepted everywhere; torch accepts `axis=` for `dim=` and `keepdims=` for `keepdim=`.
- The right operand of a method is named `other`, and a subscript `index`. The library checks the
  keywords that `**options` takes, such as `requires_grad=`.
- The arguments of an `__init__` without a body become attributes, except those that its class lists
  in `_not_kept`. Its rule may return a dict of more attributes, such as weights.
- `isinstance` is left open for the classes that a class names in `_at_times`.
- A tuple that a rule returns becomes the `NamedTuple` that the stub declares.

In the stubs of JAX, of the packages built on it, and of MLX, `Array` is that library's array. They
share NumPy's signatures by importing from `jax._numpy` or `mlx._numpy`: each is the folder `numpy`,
loaded once more as a part of that library.
"""

from collections.abc import Sequence
from typing import Any, TypeVar, TypeVarTuple

from shapecheck import Dim

def rule(name: str, renames: dict[str, str] = ..., /, **constants: object) -> Any:
    """Compute the result with `shapecheck._rules.<name>`, as in "joining.concatenate".

    Each parameter of the rule takes the first of: the constant of its name; the stub's parameter
    that `renames` maps it to, or that has its name; the layer's attribute of that name; its own
    default. `input` also finds the first parameter, `dim` finds `axis`, and `keepdim` `keepdims`.
    """

def native(name: str, /) -> Any:
    """The interpreter carries out the call itself: see `shapecheck._engine.libraries`."""

def layer(method: str, /) -> Any:
    """The class and its subclasses are layers, and calling one runs the method of this name."""

def holds_array(attribute: str, /) -> Any:
    """An operator that is given an instance of the class takes the array in this attribute."""

def complete(cls: Any) -> Any:
    """The stub lists all the attributes of the class. Otherwise any other is taken for unknown."""

def unless_overridden(method: str, instead: str, /) -> Any:
    """Where a subclass has its own `method`, the stub's method `instead` runs in place of this."""

def then_calls(method: str, unless: str = "", /) -> Any:
    """An `__init__` ends with a subclass's own `method`, unless it is given the named argument."""

def any_array(function: Any) -> Any:
    """The first argument may be of any library, so for an unknown one only a shape results."""

def converts(method: str, /, *, only_items: bool = False) -> Any:
    """An object with this method, as the first argument or an item of it, is what that gives."""

def mutates(function: Any) -> Any:
    """The first argument takes on the shape and dtype of the result, as with `unsqueeze_`."""

def writes(function: Any) -> Any:
    """The call changes the values in its first argument, and its name does not end in `_`."""

def writes_if(parameter: str, /) -> Any:
    """As `writes`, unless the argument or attribute of this name is `False` or absent."""

def shares(function: Any) -> Any:
    """The result may be a view of any array among the arguments."""

@native("array.named_dtype")
def named_dtype(name: str) -> Any: ...
@native("functools.unchanged")
def unchanged(*args: object, **options: object) -> Any:
    """A decorator, with or without options, that leaves shapes as they are."""

T = TypeVar("T")
S = TypeVarTuple("S")
B, C, D, H, K, L, M, N, W = (
    Dim("B"), Dim("C"), Dim("D"), Dim("H"), Dim("K"), Dim("L"), Dim("M"), Dim("N"), Dim("W")
)  # fmt: skip

Ints = int | Sequence[int]
# Any Python number: as in Python's own typing, `complex` admits `float`, `int` and `bool`.
Num = complex
