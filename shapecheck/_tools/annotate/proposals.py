"""What could be written into the signature of one function."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property

from shapecheck._algebra.printing import format_size
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Kind, Size, Symbol, unknown_size
from shapecheck._algebra.tensors import TensorValue, unknown_tensor
from shapecheck._engine.source import syntax
from shapecheck._rules.libraries import TORCH
from shapecheck._tools.annotate import naming, seeds, templates
from shapecheck._tools.annotate.evidence import (
    RESULT,
    Call,
    Evidence,
    Opaque,
    Options,
    Path,
    options_at,
    tensors_among,
)
from shapecheck._tools.annotate.merging import blanked, common_dims, common_dtype, filled_dims
from shapecheck._tools.annotate.outline import Function, Outline
from shapecheck._tools.annotate.parameters import Axis, Seed, Solution, Solver, size_at
from shapecheck._tools.annotate.probes import Bench, Probe, is_configured
from shapecheck._tools.annotate.spelling import Namespace
from shapecheck._tools.annotate.templates import Hole, Shape, Template

# A longer formula tells a reader less than it costs to read.
_MAX_FORMULA = 44
_RUN_NAME = "*Batch"


class Looseness(IntEnum):
    """The signatures to try, each if the one before it adds an error."""

    WHOLE = 0
    NO_RESULT = 1
    LEADING_ONLY = 2
    NOTHING = 3


class Proposal:
    """`is_free` tells whether a size may take a name."""

    def __init__(
        self,
        function: Function,
        outline: Outline,
        namespace: Namespace,
        is_free: Callable[[str], bool],
    ) -> None:
        self.function, self._outline, self._namespace = function, outline, namespace
        self._is_free = is_free
        self.templates: dict[str, Template] = {}
        self.looseness = Looseness.WHOLE
        # What the body calls when it is given the proposed tensors.
        self.made: Evidence | None = None
        self._shapes: dict[Path, Shape] = {}
        # How each size and run is written.
        self._texts: dict[Size | Run, str] = {}

    @property
    def shapes(self) -> dict[Path, Shape]:
        if self.looseness is Looseness.WHOLE:
            return self._shapes
        kept = {path: shape for path, shape in self._shapes.items() if path[0] != RESULT}
        if self.looseness is Looseness.LEADING_ONLY:
            kept = {
                p: s._replace(dims=(*s.dims[:1], *blanked(s.dims[1:]))) for p, s in kept.items()
            }
        kept = {path: _without_run_name(shape) for path, shape in kept.items()}
        is_wanted = self.looseness < Looseness.NOTHING
        return {path: shape for path, shape in kept.items() if is_wanted and shape.is_worth_writing}

    @cached_property
    def may_gain(self) -> bool:
        """Whether the signature has room for a shape."""
        notes = [(p.arg, p.annotation) for p in self._parameters]
        notes += [(RESULT, self.function.node.returns)] * self._gives_result
        return any(
            note is None or templates.from_annotation(self._outline, note, name).holes
            for name, note in notes
        )

    def infer(self, bench: Bench, calls: Sequence[Call]) -> None:
        self.templates, self._shapes, self._texts, self.made = {}, {}, {}, None
        found = self._seeds(bench, calls)
        optional = [name for name, template in self.templates.items() if template.is_optional]
        has_result = self._gives_result and self._may_shape_result()
        solution = Solver(bench, found, optional, calls).solve() if found or has_result else None
        if solution and (unfit := self._rebound_to_others(solution)):
            found = {path: seed for path, seed in found.items() if path[0] not in unfit}
            solution = Solver(bench, found, optional, calls).solve()
        if solution is None or not (solution.probe.computes or self._is_about_tensors()):
            return
        self.made = solution.probe.evidence if solution.tensors else None
        self._name_axes(bench, solution, calls)
        for path, tensor in solution.tensors.items():
            dims = tuple(map(self._text, tensor.dims))
            self._shapes[path] = Shape(tensor.library, common_dtype([tensor]), dims)
        if has_result:
            self._shape_result(bench, solution)
        if sum(_RUN_NAME in shape.dims for shape in self._shapes.values()) == 1:
            self._shapes = {path: _without_run_name(s) for path, s in self._shapes.items()}
        self._shapes = {path: s for path, s in self._shapes.items() if s.is_worth_writing}
        for template in self.templates.values():
            # A new tuple that is mostly `Any` is noise.
            blank = [h for h in template.holes if not h.plain and h.path not in self._shapes]
            for hole in template.holes if 2 * len(blank) > len(template.holes) else ():
                self._shapes.pop(hole.path, None)

    @property
    def _parameters(self) -> list[ast.arg]:
        marks = map(syntax.last_name, self.function.node.decorator_list)
        has_receiver = (
            isinstance(self.function.parent, ast.ClassDef) and "staticmethod" not in marks
        )
        return self.function.parameters[has_receiver:]

    @cached_property
    def _exits(self) -> list[ast.Return]:
        return [s for s in syntax.own_statements(self.function.node) if isinstance(s, ast.Return)]

    @property
    def _gives_result(self) -> bool:
        node = self.function.node
        is_lazy = isinstance(node, ast.AsyncFunctionDef) or syntax.is_generator(node)
        return not is_lazy and any(exit.value for exit in self._exits)

    def _is_about_tensors(self) -> bool:
        """False for a helper such as `exists(value)`, which serves values of any kind."""
        is_typed = any(parameter.annotation for parameter in self._parameters)
        looks_inside = any(
            isinstance(n, ast.Attribute | ast.Subscript) for n in syntax.walk(self.function.node)
        )
        return is_typed or looks_inside

    def _may_shape_result(self) -> bool:
        note = self.function.node.returns
        return note is None or bool(templates.from_annotation(self._outline, note, RESULT).holes)

    def _seeds(self, bench: Bench, calls: Sequence[Call]) -> dict[Path, Seed]:
        found: dict[Path, Seed] = {}
        node, has_run = self.function.node, False
        for parameter in self._parameters:
            name, default = parameter.arg, syntax.defaults_of(node).get(parameter.arg)
            is_optional = getattr(default, "value", ...) is None
            options = [option for call in calls for option in call.at((name,))]
            options += [] if default is None else [None if is_optional else Opaque.OTHER]
            if parameter.annotation is not None:
                template = templates.from_annotation(self._outline, parameter.annotation, name)
                template = template._replace(is_optional=template.is_optional or is_optional)
            elif Opaque.OTHER in options or seeds.may_be_several_things(node, name):
                continue
            else:
                is_unseen = all(option is None or option is Opaque.UNKNOWN for option in options)
                if is_unseen and node.name != "__init__":
                    if not has_run:
                        bench.run({})
                        has_run = True
                    is_input = bench.is_layer_method
                    if seeds.is_used_as_tensor(bench.arguments.get(name), is_input) or (
                        is_input and seeds.is_first_rearranged(node, name)
                    ):
                        options.append(unknown_tensor(TORCH))
                # What is a pair in one configuration may be a lone tensor in another.
                if Opaque.UNKNOWN in options and tuple in map(type, options):
                    continue
                template = templates.from_values(options, name)
            for hole in template.holes:
                if seed := seeds.seed_of(hole, calls):
                    self.templates[name], found[hole.path] = template, seed
        return found

    def _rebound_to_others(self, solution: Solution) -> set[str]:
        """To mypy a new annotation also covers whatever the body assigns to the parameter."""
        unfit = set()
        for parameter in self._parameters:
            name = parameter.arg
            if parameter.annotation is None and (name,) in solution.tensors:
                library = solution.tensors[name,].library
                allowed = [Opaque.UNKNOWN, *[None] * self.templates[name].is_optional]
                others = [o for o in solution.probe.rebound.get(name, ()) if o not in allowed]
                unfit |= {name for o in others if getattr(o, "library", None) != library}
        return unfit

    def _name_axes(self, bench: Bench, solution: Solution, calls: Sequence[Call]) -> None:
        texts, facts = self._texts, solution.probe.facts
        texts.update(bench.spellings(facts).items())
        for size, name in bench.declared.items():
            texts[size] = texts[facts.resolve(size)] = name
        for tensor in solution.tensors.values():
            # The run may have tied a size to a name, and the spellings go by what it came to.
            sizes = [dim for dim in tensor.dims if isinstance(dim, Expr) and is_configured(dim)]
            texts |= {s: texts[facts.resolve(s)] for s in sizes if facts.resolve(s) in texts}
        runs = [
            tensor.dims[0]
            for path, tensor in solution.tensors.items()
            if tensor.has_run and path not in solution.bounded
        ]
        if runs and self._is_free(_RUN_NAME[1:]):
            texts[runs[0]] = _RUN_NAME
        named = solution.probe.names
        # The function's own variables have the first pick.
        order = sorted(solution.names, key=lambda s: named.get(s.size, (1,))[0] > 0)
        for symbol in order:
            axes, tied = solution.names[symbol]
            depth, variable = named.get(symbol.size, (1, ""))
            wanted = [variable * (depth == 0), naming.own_name(tied), variable]
            guess = naming.usual(solution.tensors[axes[0][0]], axes[0][1], self.function.node)
            wanted += [_name_at_calls(axes[0], calls), guess]
            symbol.name = naming.pick(wanted, {*texts.values()}, self._is_free)
            texts[symbol.size] = symbol.name

    def _text(self, dim: Size | Run) -> str:
        if isinstance(dim, Run):
            return self._texts.get(dim, f"*{dim.name}" if dim.name else "...")
        if isinstance(dim, int):
            return self._namespace.number(dim, self.function)
        if dim in self._texts:
            return self._texts[dim]
        text = format_size(dim, lambda symbol: self._texts.get(symbol.size, ""))
        numbers = re.findall(r"\b\d+\b", text)
        if any(self._namespace.number(int(number), self.function) != number for number in numbers):
            return "Any"
        is_involved = "min(" in text or "max(" in text or ("//" in text and len(dim.symbols) > 2)
        return "Any" if len(text) > _MAX_FORMULA or is_involved else text

    def _shape_result(self, bench: Bench, solution: Solution) -> None:
        node, options = self.function.node, solution.probe.result
        configured = _Configured(bench, solution)
        # Once the result is annotated, mypy wants every None to be returned in so many words.
        is_explicit = isinstance(node.body[-1], ast.Return) and all(e.value for e in self._exits)
        if node.returns is not None:
            template = templates.from_annotation(self._outline, node.returns, RESULT)
        elif None in options and not is_explicit:
            return
        elif Opaque.UNKNOWN not in options:
            template = templates.from_values(options, RESULT)
        elif len(self._exits) == 1 and (seen := configured.results):
            template = templates.from_values(options + seen, RESULT)
        else:
            return
        self.templates[RESULT] = template
        for hole in template.holes:
            if shape := self._result(hole, options_at(options, hole.path), configured):
                self._shapes[hole.path] = shape

    def _result(self, hole: Hole, options: Options, configured: _Configured) -> Shape | None:
        options = [option for option in options if option is not None]
        proved = [tensor for tensor in tensors_among(options) if tensor.library == hole.library]
        if len(proved) + options.count(Opaque.UNKNOWN) < len(options) or not options:
            return None
        dtype, dims = "Any", ["..."]
        if len(proved) == len(options):
            for size in proved[0].dims if len(proved) == 1 else ():
                self._name_after_setting(size)
            dtype = common_dtype(proved)
            dims = list(common_dims([list(map(self._text, tensor.dims)) for tensor in proved]))
        # Only where the shape was lost. Two ways out may well give two ranks.
        if "..." in dims and len(options) == 1 and (seen := configured.tensors(hole)):
            dtype = common_dtype(seen) if dtype == "Any" else dtype
            dims = filled_dims(dims, seen)
            leading = {self._texts.get(t.dims[0], "Any") if t.dims else "" for t in seen}
            if dims[:1] == ["Any"] and len(leading) == 1:
                dims[0] = leading.pop()
        return Shape(hole.library, dtype, tuple(dims))

    def _name_after_setting(self, size: Size | Run) -> None:
        """A configured size that no attribute keeps can still be called by its name."""
        if isinstance(size, Expr) and size not in self._texts and is_configured(size):
            name = naming.own_name(size)
            if name and self._is_free(name) and name not in self._texts.values():
                self._texts[size] = name


class _Configured:
    """What a method gives under the stated configurations of its class.

    It shows the rank and the batch where the run for any configuration loses them. Its other sizes
    may hold for those configurations alone.
    """

    def __init__(self, bench: Bench, solution: Solution) -> None:
        self._bench, self._solution = bench, solution

    @cached_property
    def results(self) -> Options:
        tensors = {
            path: tensor.like(
                [
                    d if i == 0 and _is_named(d) else unknown_size()
                    for i, d in enumerate(tensor.dims)
                ]
            )
            for path, tensor in self._solution.tensors.items()
        }
        if not tensors or any(tensor.has_run for tensor in self._solution.tensors.values()):
            return []
        probes: list[Probe] = []
        for bench in self._bench.configured():
            probes.append(bench.run(tensors, self._solution.optional))
            if probes[-1].works and Opaque.UNKNOWN in probes[-1].result:
                return []
        return [option for probe in probes if probe.works for option in probe.result]

    def tensors(self, hole: Hole) -> list[TensorValue]:
        options = [o for o in options_at(self.results, hole.path) if o is not None]
        seen = [t for t in tensors_among(options) if t.library == hole.library and not t.has_run]
        return seen if len(seen) == len(options) else []


def _is_named(dim: Size | Run) -> bool:
    symbol = dim.atom if isinstance(dim, Expr) else None
    return isinstance(symbol, Symbol) and symbol.kind in (Kind.DECLARED, Kind.DESCRIBED)


def _name_at_calls(axis: Axis, calls: Sequence[Call]) -> str:
    """The name that every caller which has one gives to an axis."""
    sizes = [size for call in calls if isinstance(size := size_at(call, axis), Expr)]
    known = [s for s in sizes if any(symbol.kind is not Kind.UNDECLARED for symbol in s.symbols)]
    names = {naming.own_name(size) for size in known}
    return names.pop() if len(names) == 1 else ""


def _without_run_name(shape: Shape) -> Shape:
    return shape._replace(dims=tuple(["..." if dim == _RUN_NAME else dim for dim in shape.dims]))
