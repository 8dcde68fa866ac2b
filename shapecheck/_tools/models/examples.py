"""Turns a plan into the entries of a schema that can be run as it stands."""

from __future__ import annotations

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import Symbol, symbols_of
from shapecheck._annotations.specs import TensorSpec
from shapecheck._engine.driver.target import InputShape
from shapecheck._tools.errors import ToolError
from shapecheck._tools.models.data import usual_dtype
from shapecheck._tools.models.descriptions import open_sizes
from shapecheck._tools.models.plans import Plan, shape_of
from shapecheck._tools.models.schemas import DataFile, Entry, Uniform, title_of
from shapecheck._tools.models.shape_strings import format_shape
from shapecheck._tools.models.targets import Trace

# How many values are tried for a size that is open.
_TRIES = 2048


def example_entries(plan: Plan) -> list[Entry]:
    """Generated inputs need concrete sizes, so each open one gets the least that works."""
    trace = plan.trace()
    specs = {path: spec for p in plan.target.parameters for path, spec in p.leaves.items()}
    listed = {path: plan.entries.get(path, Entry(path)) for path in trace.inputs}
    generated = [path for path, entry in listed.items() if not isinstance(entry.data, DataFile)]
    for path, tensor in trace.inputs.items():
        if tensor.has_run:
            raise ToolError(f"{title_of(path)}: the number of axes is open; give it with --input")
    facts, entries = _with_least_sizes(trace, generated), []
    for path, entry in listed.items():
        tensor, spec = trace.inputs[path], specs.get(path)
        dtype = usual_dtype(tensor)
        shape = shape_of(tensor.like(facts.resolve_dims(tensor.dims), dtype))
        dims = shape_of(tensor).dims
        if isinstance(spec, TensorSpec) and len(spec.dims) == len(dims) and spec.shaped:
            dims = tuple(
                [None if _is_named(d) else n for d, n in zip(spec.dims, dims, strict=True)]
            )
        # A schema's own shape says which sizes are dynamic, also where it has no compile_shape.
        own = entry.compile_shape or (entry.shape if plan.schema else None)
        compiled = own or InputShape(dims, dtype)
        data = entry.data or (None if plan.schema else fitting_data(trace, path))
        try:
            format_shape(shape)
        except ValueError as error:
            raise ToolError(f"{title_of(path)}: {error} in a schema") from None
        entries.append(Entry(path, shape, None if compiled == shape else compiled, data))
    missing = [name for path in generated for name in open_sizes(trace.inputs[path])]
    if missing and not _works(plan, entries, generated):
        names = ", ".join(dict.fromkeys(missing))
        raise ToolError(f"A schema needs concrete sizes; missing: {names} (see --dim and --input)")
    return entries


def fitting_data(trace: Trace, path: str) -> Uniform | None:
    """An embedding refuses nearly all of an integer type's range."""
    dtype = usual_dtype(trace.inputs[path])
    is_narrower = path in trace.rows and trace.rows[path] < 1 << dtype.bits - 1
    return Uniform(0, trace.rows[path] - 1) if is_narrower else None


def _is_named(dim: object) -> bool:
    names = [symbol.name for symbol in getattr(dim, "symbols", ())]
    return dim is None or any(not name.startswith("{") for name in names)


def _with_least_sizes(trace: Trace, paths: list[str]) -> Facts:
    facts = trace.facts
    sizes = [size for path in paths for size in trace.inputs[path].shape]
    for size in sizes:
        facts = facts.assume(at_least(size, 1)) or facts
    symbols = {symbol for size in sizes for symbol in symbols_of(size)}
    for symbol in sorted(symbols, key=lambda symbol: symbol.born):
        facts = _with_least(facts, symbol)
    return facts


def _with_least(facts: Facts, symbol: Symbol) -> Facts:
    start = int(max(1, facts.interval(symbol.size)[0]))
    trials = (facts.assume(equal(symbol.size, n)) for n in range(start, start + _TRIES))
    return next((trial for trial in trials if trial is not None), facts)


def _works(plan: Plan, entries: list[Entry], generated: list[str]) -> bool:
    if any(e.shape and None in e.shape.dims for e in entries if e.name in generated):
        return False
    try:
        plan.target.trace(plan.dims, {entry.name: entry.shape for entry in entries})
    except ToolError:
        return False
    return True
