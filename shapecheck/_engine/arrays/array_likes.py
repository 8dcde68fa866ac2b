"""Objects that give an array of themselves when asked, as images and tables do."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable

from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes
from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Arguments, Function, Instance, List, Many, Value

# By library, what becomes of a function's result when its first argument is another's array.
RESULTS: dict[ArrayLibrary, Callable[[Machine, Function, TensorValue, Value], Value]] = {}
# By library, whether the operands of a call that failed may be of a class with other operators.
DOUBTS: dict[ArrayLibrary, Callable[[Machine, Iterable[TensorValue]], bool]] = {}


def converted(m: Machine, mark: ast.expr, arguments: Arguments) -> Arguments:
    """The arguments of a stub with the `@converts` mark, as its rule is to see them."""
    first = arguments.first
    # The mark's one keyword is `only_items`.
    if type(first) is Instance and not getattr(mark, "keywords", None):
        new = _array_of(m, first, syntax.text_of(mark))
    elif isinstance(first, (tuple, List)):
        items = first.items if isinstance(first, List) else first
        # Nearly every list holds numbers or arrays, which its first item shows.
        if not items or type(getattr(items[0], "item", items[0])) is not Instance:
            return arguments
        items = tuple([_array_of(m, item, syntax.text_of(mark)) for item in items])
        new = List(items, first.kind) if isinstance(first, List) else items
    else:
        return arguments
    return Arguments((new, *arguments.positional[1:]), arguments.keywords, arguments.open)


def _array_of(m: Machine, value: Value, method: str) -> Value:
    if isinstance(value, Many):
        return Many(_array_of(m, value.item, method), value.count, value.since)
    array = attributes.call_special(m, value, method) if type(value) is Instance else value
    return array if type(array) is TensorValue else value
