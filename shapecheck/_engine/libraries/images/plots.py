"""matplotlib's plots, and its arrays of axes.

Scripts draw all the time, so these are natives that only look at shapes which are at hand.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from functools import partial

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.dtypes import unknown_dtype
from shapecheck._algebra.shapes import Shape
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import sequences
from shapecheck._engine.source import syntax
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state import reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import count_of, is_exact
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    Instance,
    Items,
    List,
    ListKind,
    Many,
    Origin,
    Range,
    Value,
    builtin_type,
    is_size,
)
from shapecheck._rules.images import plots
from shapecheck._rules.libraries import NUMPY
from shapecheck._rules.op import ShapeError

# Each function's rule, and the parameters that it reads. Those of a line have no names.
_DRAWN: dict[str, tuple[Callable[..., None], tuple[str, ...]]] = {
    **dict.fromkeys(("plot", "semilogx", "semilogy", "loglog"), (plots.line, ())),
    "scatter": (plots.scatter, ("x", "y", "s", "c")),
    "bar": (plots.bars, ("x", "height")),
    "barh": (plots.bars, ("y", "width")),
    "fill_between": (plots.band, ("x", "y1", "y2")),
    "imshow": (plots.image, ("X",)),
    "matshow": (plots.image, ("A",)),
}
# Options that may ask for axes of another class.
_OTHER_AXES = ("projection", "axes_class", "subplot_kw", "FigureClass")


def _draw(name: str, skipped: int, m: Machine, arguments: Arguments) -> Value:
    given, keywords = arguments.positional[skipped:], arguments.keywords
    if is_exact(given) and "data" not in keywords:
        rule, names = _DRAWN.get(name) or (plots.saved_image, ("arr",))
        named = (*given, *[keywords.get(key) for key in names[len(given) :]])[: len(names)]
        for values in [named] if names else _lines(given):
            _check(m, name, rule, values, len(given) > 2 and type(given[2]) is not str)
    return m.unknown(Cause.NOT_MODELLED, f"it is what {name} drew")


for _name in _DRAWN:
    native(f"matplotlib.pyplot.{_name}", raw=True)(partial(_draw, _name, 0))
    native(f"matplotlib.Axes.{_name}", raw=True)(partial(_draw, _name, 1))
native("matplotlib.pyplot.imsave", "matplotlib.image.imsave", raw=True)(partial(_draw, "imsave", 1))


def _lines(given: Items) -> Iterator[Items]:
    """Each x and y, which a format may follow."""
    while given:
        yield (*given, None)[:2]
        has_format = len(given) > 2 and builtin_type(given[2]) is str
        if len(given) > 2 and not has_format and type(given[2]) is not TensorValue:
            # It may be either.
            return
        given = given[2 + has_format :]


def _check(m: Machine, name: str, rule: Callable[..., None], values: Items, has_z: bool) -> None:
    shapes = [_shape_of(m, value) for value in values]
    known = [shape for shape in shapes if shape is not None]
    if not any(known):
        return
    op = m.op(NUMPY)
    try:
        rule(op, *shapes)
    except ShapeError as error:
        may_be_deep = has_z or any(_asks_for_projection(frame.source) for frame in m.frames)
        if not (len(values) > 1 and may_be_deep and plots.may_broadcast(op, known)):
            tensors = [m.current(value) for value in values if type(value) is TensorValue]
            reporting.report_error(m, name, error, tensors, raises=(ValueError, TypeError))


def _shape_of(m: Machine, value: Value) -> Shape | None:
    if type(value) is TensorValue:
        array = value.like(m.facts.resolve_dims(m.current(value).dims))
        return None if array.has_run else array.shape
    if type(value) is Range:
        return (count_of(sequences.items_of(m, value)),)
    if type(value) is List and value.kind is ListKind.LIST:
        value = value.items
    if isinstance(value, tuple):
        # An empty list is often filled by code that is not seen.
        is_flat = value and all(map(_is_number, value))
        return (m.facts.resolve(count_of(value)),) if is_flat else None
    return () if _is_number(value) else None


def _is_number(value: Value) -> bool:
    value = value.item if type(value) is Many else value
    return not value.dims if type(value) is TensorValue else builtin_type(value) in (int, float)


def _asks_for_projection(source: Source) -> bool:
    """Whether the present axes may have three dimensions, as far as a file shows."""
    return "mpl_toolkits" in source.imported_packages or any(
        getattr(node, "arg", None) == "projection"
        or (isinstance(node, ast.Constant) and node.value == "3d")
        for node in syntax.walk(source.tree)
    )


def _class(m: Machine, name: str) -> Class:
    found = m.stub_member("_plots", name)
    assert isinstance(found, Class), "the stub defines figures and axes"
    return found


def _new_instance(name: str, m: Machine, arguments: Arguments) -> Value:
    if arguments.open or any(key in arguments.keywords for key in _OTHER_AXES):
        return MISSING
    return Instance(_class(m, name), m.site)


native("matplotlib.pyplot.figure", "matplotlib.pyplot.gcf", raw=True)(
    partial(_new_instance, "Figure")
)
native(*[f"matplotlib.pyplot.{name}" for name in ("subplot", "axes", "gca")], raw=True)(
    partial(_new_instance, "Axes")
)


@native("matplotlib.Figure.subplots")
def _grid(
    m: Machine,
    figure: Value,
    nrows: Value = 1,
    ncols: Value = 1,
    *,
    squeeze: Value = True,
    **options: Value,
) -> Value:
    rows, columns = m.settle(nrows), m.settle(ncols)
    if not (is_size(rows) and is_size(columns) and isinstance(squeeze, bool)):
        return MISSING
    sizes = [m.facts.resolve(size) for size in (rows, columns)]
    sizes = [size for size in sizes if size != 1 or not squeeze]
    if squeeze and not all(m.decide(at_least(size, 2)) for size in sizes):
        return MISSING
    dtype = unknown_dtype()
    dtype.element = None if "subplot_kw" in options else _class(m, "Axes")
    if not sizes:
        return _new_instance("Axes", m, Arguments((), options))
    axes = TensorValue(sizes, dtype, NUMPY)
    axes.source = Origin("subplots", m.site)
    return axes


@native("matplotlib.pyplot.subplots")
def _subplots(m: Machine, nrows: Value = 1, ncols: Value = 1, **options: Value) -> Value:
    axes = _grid(m, None, nrows, ncols, **options)
    return axes if axes is MISSING else (Instance(_class(m, "Figure"), m.site), axes)
