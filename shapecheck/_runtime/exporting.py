"""`dynamic_shapes`: the annotations of `forward`, as `torch.export` wants them."""

from __future__ import annotations

import builtins
import inspect
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib import import_module
from math import inf
from typing import Any

from shapecheck._algebra.sizes import Expr, Kind, Symbol
from shapecheck._annotations.specs import (
    NONE,
    DimSpec,
    MappingSpec,
    RunSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    TupleSpec,
    options_of,
    tensor_specs,
)
from shapecheck._notation import ShapeCheckError
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.op import ShapeError
from shapecheck._runtime.bindings import NOTHING_BOUND, Clause, bind
from shapecheck._runtime.calls import Call
from shapecheck._runtime.contracts import Contract
from shapecheck._runtime.decorating import contract_of
from shapecheck._runtime.observing import field_reader, library_of, observe
from shapecheck._runtime.reading import MISSING
from shapecheck._runtime.specs import OpenTupleSpec, RecordSpec

# torch 2.13 fails with a KeyError on a size such as `N - 1` unless `N` has a maximum.
_SOME_MAX = 2**31 - 1
_CONTAINERS = (TupleSpec, OpenTupleSpec, SequenceSpec, MappingSpec, RecordSpec)


def dynamic_shapes(
    model: Any, args: tuple[Any, ...] | None = None, kwargs: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The `dynamic_shapes` argument of `torch.export.export(model, args, kwargs)`."""
    import torch

    if not isinstance(model, torch.nn.Module):
        name = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise TypeError(f"dynamic_shapes takes an instance of torch.nn.Module, not {name}")
    forward = model.forward
    own = (model,) if inspect.ismethod(forward) else ()
    contract = contract_of(forward.__func__ if own else forward)
    if not contract.specs:
        raise ShapeCheckError(f"{contract.label} has no parameter with a shape annotation")
    if args is None and kwargs is None:
        return _from_signature(contract, skip=len(own))
    if not isinstance(args, tuple | None):
        raise TypeError(f"args must be a tuple of example inputs, not {type(args).__name__}")
    args, kwargs = args or (), dict(kwargs or {})
    call = Call(contract, own + args, kwargs)
    pairs = [
        pair
        for name, spec in contract.specs.items()
        for pair in _tensors(spec, contract.getters[name](call.args, kwargs))
    ]
    axes = _Axes([spec for spec, _ in pairs])
    shapes = torch.export.ShapesCollection()
    earlier: dict[int, tuple[TensorSpec, dict[int, Any]]] = {}
    for spec, tensor in pairs:
        dynamic = axes.of(spec, tensor.ndim)
        # torch knows an example by its identity, so one tensor can have only one set of axes.
        other, known = earlier.setdefault(id(tensor), (spec, dynamic))
        if known != dynamic and other.dims != spec.dims:
            raise ShapeCheckError(
                f"{contract.label} is given one tensor as both {other} and {spec}; "
                "clone the example for one of them, as in (x, x.clone())"
            )
        shapes[tensor] = known
    return dict(shapes.dynamic_shapes(model, args, kwargs))


def _from_signature(contract: Contract, skip: int) -> dict[str, Any]:
    """For a call that passes just the required arguments."""
    axes = _Axes([inner for spec in contract.specs.values() for inner in tensor_specs(spec)])

    def convert(name: str, whole: Spec) -> Any:
        spec, *others = [option for option in options_of(whole) if option is not NONE] or [NONE]
        # torch wants an entry for each item of a container, even if all are static.
        if not whole.shaped and not isinstance(spec, _CONTAINERS):
            return None
        if isinstance(spec, TupleSpec) and not others:
            return tuple([convert(name, item) for item in spec.items])
        if isinstance(spec, TensorSpec) and not others and RunSpec not in map(type, spec.dims):
            return axes.of(spec, len(spec.dims))
        raise ShapeCheckError(
            f'{contract.label} leaves the layout of argument "{name}" open; '
            "pass the example inputs too, as in dynamic_shapes(model, args)"
        )

    return {
        parameter.name: convert(
            parameter.name,
            contract.specs.get(parameter.name) or contract.scope.read(parameter.annotation),
        )
        for parameter in list(contract.signature.parameters.values())[skip:]
        if parameter.default is parameter.empty
        and (parameter.name in contract.specs or not str(parameter).startswith("*"))
    }


def _tensors(spec: Spec, value: Any) -> Iterator[tuple[TensorSpec, Any]]:
    """The tensors in an example input, each with the spec that it meets."""
    options = [option for option in options_of(spec) if option.shaped]
    if len(options) > 1:
        options = [option for option in options if _fits(option, value)]
    if value is MISSING or not options:
        return
    spec = options[0]
    parts: list[tuple[Spec, Any]] = []
    if isinstance(spec, OpenTupleSpec) and isinstance(value, (tuple, list)):
        spec = spec.of_length(len(value))
    if isinstance(spec, TensorSpec) and library_of(value.__class__) == TORCH:
        yield spec, value
    elif isinstance(spec, RecordSpec) and (fields := field_reader(spec, value)):
        parts = [(inner, fields(name)) for name, inner in spec.fields.items()]
    elif isinstance(spec, MappingSpec) and isinstance(value, Mapping):
        parts = [(spec.value, entry) for entry in value.values()]
    elif isinstance(spec, TupleSpec) and isinstance(value, (tuple, list)):
        parts = list(zip(spec.items, value, strict=False))
    elif isinstance(spec, SequenceSpec) and isinstance(value, (tuple, list)):
        parts = [(spec.item, item) for item in value]
    for inner, part in parts:
        yield from _tensors(inner, part)


def _fits(spec: Spec, value: Any) -> bool:
    try:
        bind(NOTHING_BOUND, Clause("shape-arg", [("", spec)]), (observe(spec, value),), ())
    except ShapeError:
        return False
    return True


class _Axes:
    """Turns sizes into torch's `Dim`s, one for each name."""

    def __init__(self, specs: list[TensorSpec]) -> None:
        import torch

        self._dim = torch.export.Dim
        self._made: dict[str, Any] = {}
        self._bounds: dict[str, tuple[float, float]] = {}
        for form in [_linear(dim) for spec in specs for dim in spec.dims]:
            if form:
                symbol, factor, offset = form
                low, high = self._bounds.get(symbol.name, (0, inf))
                # torch wants a minimum under which no derived size is negative.
                low = max(low, symbol.low, -(offset // factor))
                high = min(high, symbol.high)
                self._bounds[symbol.name] = low, _SOME_MAX if offset and high == inf else high
        self._loose = _loose_names(specs)

    def of(self, spec: TensorSpec, rank: int) -> dict[int, Any]:
        """The dynamic axes of one tensor, by position."""
        axes = []
        for dim in spec.dims:
            if isinstance(dim, RunSpec):
                names = [f"{dim.name}_{i}" for i in range(rank - len(spec.dims) + 1)]
                axes += [self._named(name) if dim.name else self._dim.AUTO for name in names]
            else:
                axes.append(self._axis(dim))
        return {index: axis for index, axis in enumerate(axes) if axis is not None}

    def _axis(self, dim: DimSpec) -> Any:
        if isinstance(dim, int):
            return None
        if isinstance(dim, Expr) and all(symbol.name.startswith("{") for symbol in dim.symbols):
            return None
        if (form := _linear(dim)) is None:
            return self._dim.AUTO
        symbol, factor, offset = form
        if symbol.name in self._loose:
            return self._dim.AUTO
        if (axis := self._named(symbol.name)) is None:
            return None
        axis = axis * factor if factor > 1 else axis
        return axis + offset if offset else axis

    def _named(self, name: str) -> Any:
        low, high = self._bounds.get(name, (1, inf))
        if name not in self._made and low < high:
            most = int(high) if high < inf else None
            self._made[name] = self._dim(self._spelling(name), min=int(low), max=most)
        return self._made.get(name)

    def _spelling(self, name: str) -> str:
        """torch reads a name with SymPy, to which `N`, `S` or `len` is a function."""
        reserved = {*dir(import_module("sympy")), *dir(builtins), *keyword.kwlist}
        text = re.sub(r"\W|^(?=\d)", "_", name)
        while text in reserved or (text != name and text in self._bounds):
            text += "_"
        return text


def _loose_names(specs: list[TensorSpec]) -> set[str]:
    """The names past the first axis that state nothing: unbounded, and tied to no other size.

    torch wants a named `Dim` to work for every size in its range. A length or a height seldom does,
    as a table of positions or a kernel limits it, and the annotation leaves that to the code.
    """
    dims = [dim for spec in specs for dim in spec.dims if isinstance(dim, Expr)]
    uses = Counter(symbol.name for dim in dims for symbol in dim.symbols)
    return {
        symbol.name
        for spec in specs
        for symbol, factor, offset in filter(None, map(_linear, spec.dims[1:]))
        if (uses[symbol.name], factor, offset, symbol.low, symbol.high) == (1, 1, 0, 1, inf)
    }


def _linear(dim: DimSpec) -> tuple[Symbol, int, int] | None:
    """`dim` as `factor * name + offset`, the one form that torch can state.

    A jaxtyping name does not count: it may describe a constant, which a named `Dim` must not be.
    """
    if not isinstance(dim, Expr) or len(dim.symbols) != 1:
        return None
    (symbol,) = dim.symbols
    factor = dict(dim.terms).get((symbol,), 0)
    offset = dim - symbol.size * factor
    is_name = symbol.kind is Kind.DECLARED and not symbol.name.startswith("{")
    return (symbol, factor, offset) if is_name and factor > 0 and isinstance(offset, int) else None
