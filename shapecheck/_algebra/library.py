"""What sets one library's arrays apart from another's."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType

from shapecheck._algebra.dtypes import INT64, OTHER, DType


class ArrayLibrary:
    """Shared code reads these fields in preference to asking which library it has.

    Each library is one instance of a subclass that sets them.
    """

    # The package, and the others whose stubs work on its arrays alone.
    name: str
    companions: tuple[str, ...] = ()
    # The module that defines `array_class`, and the one whose functions are also its methods.
    module: str
    functions: str
    array_class: str
    # The one among those functions that makes an array of anything like one.
    converter: str = "asarray"
    # The name before the brackets in annotations and messages, as in `Tensor[float32, 3]`.
    notation: str
    # How the dotted names of its classes of arrays end.
    class_suffixes: tuple[str, ...]
    # The classes in `module` that its arrays are instances of at run time.
    runtime_classes: tuple[str, ...]
    default_float: DType
    # The dtype of an array made from Python ints, and that of positions, as `argmax` gives them.
    default_int: DType = INT64
    index_dtype: DType = INT64
    # What messages call the dtype of an array that is known to hold no numbers.
    other_dtype: str = OTHER.name
    # Whether its operators are modelled on NumPy's, and not on torch's.
    follows_numpy: bool = False
    # Whether code that is written for another library imports it too.
    is_used_with_others: bool = False
    # Whether any character may be a subscript of `einsum`, and not only a letter.
    has_free_subscripts: bool = False
    # Whether an array made from Python numbers yields in promotion as they do.
    has_weak_arrays: bool = False
    # The libraries whose arrays it takes for its own, even on the left of an operator.
    adopts: tuple[str, ...] = ()
    # Whether its `Library.run_operator` is needed outside any mode too.
    wraps_operators: bool = False
    # Whether `x += y` changes `x` under all its names.
    is_mutable: bool = True
    # Whether a 0-d result is a scalar of another class, which cannot change.
    has_scalars: bool = False
    # Whether a shape is of a subclass of tuple, which its constructors tell from data.
    has_shape_class: bool = False
    # Whether `items += x` adds to each item of a list and gives an array, instead of extending it.
    adds_to_lists: bool = False
    # Whether `x += y` gives `x` the shape and dtype of the result, whatever they were.
    resizes_in_place: bool = False
    # Keywords that all its operators take, and that have no bearing on a result.
    inert_keywords: tuple[str, ...] = ()
    # Whether `out=` gives its array the shape of the result.
    resizes_out: bool = False
    # Whether a method that changes a shape in place hands back its array.
    mutators_return_self: bool = False
    # The modes that a `with` block may switch, and their values outside any.
    modes: Mapping[str, bool | None] = MappingProxyType({})
    # How to do without a size that depends on values: before a reduction, and elsewhere.
    fixed_size_advice: tuple[str, str] = ("", "")

    def raises(self, rules: str, is_clash: bool) -> tuple[type[Exception], ...]:
        """The classes of which it raises one where a rule in the module `rules` fails.

        `is_clash` says that the failure is over two sizes, and not an axis, a rank or a dtype.
        """
        raise NotImplementedError

    def inexact(self, dtype: DType) -> DType | None:
        """The dtype in which `sin` computes. None where integers all take the default float."""
        return None

    def promote(self, left: DType, right: DType) -> DType:
        """The dtype in which an operator computes."""
        raise NotImplementedError

    def promote_weak(self, strong: DType, weak: DType) -> DType:
        """The same where one operand is a Python number."""
        raise NotImplementedError
