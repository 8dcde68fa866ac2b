"""Works out the shapes of a function's parameters from its callers and its body.

Callers give the rank and the dtype, and the body does where it admits only one. No size is taken
from a caller: an axis is a number or a configured size if the body requires that, and else a name.
Two axes share a name only if the body cannot be checked without it.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from shapecheck._algebra.conditions import AllOf, Condition, Zero
from shapecheck._algebra.dtypes import EVERY, DType, DTypeVar, one_of
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Kind, Size, Symbol, symbols_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import syntax
from shapecheck._tools.annotate.evidence import Call, Path, tensors_among
from shapecheck._tools.annotate.merging import widened
from shapecheck._tools.annotate.probes import Bench, Probe, is_configured

# One axis of a tensor. Those that follow a run are counted from the end.
Axis: TypeAlias = tuple[Path, int]
# Hardly any code that fixes a rank fixes a higher one than 5.
_ANY_RANK = 6


class Seed(NamedTuple):
    """What is known of a tensor before its body is run."""

    library: ArrayLibrary
    dtypes: frozenset[DType] = EVERY
    # Those that it is seen to be called with, and whether every caller shows one.
    ranks: frozenset[int] = frozenset()
    is_told: bool = False
    is_called: bool = False


class Solution(NamedTuple):
    tensors: dict[Path, TensorValue]
    optional: Sequence[str]
    # The run on them.
    probe: Probe
    # The new names, each with its axes, and with the configured size that it has to be, if any.
    names: dict[Symbol, tuple[list[Axis], Size | None]]
    # The tensors whose leading axes are not just any.
    bounded: Collection[Path] = ()


class _Case(NamedTuple):
    """The parameters that may be None in one run, and those that are."""

    optional: Sequence[str] = ()
    absent: Sequence[str] = ()


class Solver:
    """The parameters in `optional` may be None."""

    def __init__(
        self,
        bench: Bench,
        seeds: Mapping[Path, Seed],
        optional: Sequence[str],
        calls: Sequence[Call],
    ) -> None:
        self._bench, self._seeds, self._optional, self._calls = bench, seeds, optional, calls
        self._dtypes = {path: seed.dtypes for path, seed in seeds.items()}
        # None stands for a run and one more axis. A tensor that is missing is just a run.
        self._ranks: dict[Path, int | None] = {}
        # The axes that the body requires to be a size which can be written, or one which cannot.
        self._fixed: dict[Axis, Size] = {}
        self._tied: dict[Axis, Size] = {}
        # Those that take the size of another parameter's axis, by the first axis of their group.
        self._borrowed: dict[Axis, Size] = {}
        # The tensors of which the body takes several ranks, but not all.
        self._bounded: set[Path] = set()
        self._had_failures = False
        self._cases: list[_Case] = []
        self._outcomes: dict[object, Solution | None] = {}

    def solve(self) -> Solution | None:
        """None if the body fails whatever the sizes."""
        self._find_ranks()
        self._drop_vague()
        loose = self._tensors({}, self._ranks)
        given = self._bench.run(loose)
        whole = self._bench.run(loose, self._optional) if self._optional else given
        if not whole.works:
            return None
        self._had_failures = whole.has_failures or (given.works and given.has_failures)
        self._cases = [_Case() if given.works else _Case(optional=self._optional)]
        groups: dict[Size, list[Axis]] = {}
        for path, index in self._axes():
            # What is required of an optional tensor shows only where it is given.
            probe = given if path[0] in self._optional and given.works else whole
            size = loose[path].dims[index]
            assert not isinstance(size, Run)
            same = (s for s in groups if probe.facts.resolve(s) == probe.facts.resolve(size))
            groups.setdefault(next(same, probe.facts.resolve(size)), []).append((path, index))
            self._dtypes[path] = widened(probe.facts.resolve_dtype(loose[path].dtype).members)
        spellings = self._bench.spellings(whole.facts)
        declared = {whole.facts.resolve(size): size for size in self._bench.declared}
        free = []
        for size, axes in groups.items():
            if isinstance(size, int) or size in spellings or size in declared:
                self._fixed |= dict.fromkeys(axes, declared.get(size, size))
            else:
                self._tied |= dict.fromkeys(axes, size) if is_configured(size) else {}
                free.append(axes)
        if not (free or self._fixed):
            return Solution(loose, self._optional, whole, {})
        return self._in_every_case(free, loose)

    def _in_every_case(
        self, groups: list[list[Axis]], loose: dict[Path, TensorValue]
    ) -> Solution | None:
        """The search runs few cases, and starts again with any other that its answer fails."""
        cases = [_Case(absent=(name,)) for name in self._optional if len(self._optional) > 1]
        cases += [_Case(optional=self._optional)] if self._optional else []
        while found := self._named(groups):
            probe: Probe | None = found.probe
            for case in cases:
                probe = self._passing(found.tensors, case)
                if probe is None and case not in self._cases and self._passing(loose, case):
                    self._cases.append(case)
                    break
            else:
                return probe and found._replace(probe=probe, bounded=self._bounded)
            self._outcomes, self._borrowed = {}, {}
        return None

    def _passing(self, tensors: Mapping[Path, TensorValue], case: _Case) -> Probe | None:
        probe = self._bench.run(tensors, *case)
        return probe if probe.works and probe.has_failures <= self._had_failures else None

    def _drop_vague(self) -> None:
        """A tensor of any rank keeps its last axis only if the body requires a size of it."""
        vague = [path for path, rank in self._ranks.items() if rank is None]
        if not vague:
            return
        tensors = self._tensors({}, self._ranks)
        probe = self._bench.run(tensors)
        for path in vague:
            last = tensors[path].dims[-1]
            if isinstance(last, Run) or not (
                probe.works and is_configured(probe.facts.resolve(last))
            ):
                del self._ranks[path]
                if not self._seeds[path].is_told:
                    self._seeds = {p: seed for p, seed in self._seeds.items() if p != path}

    def _find_ranks(self) -> None:
        ranks, seeds = self._ranks, self._seeds
        ranks |= {path: min(seed.ranks) for path, seed in seeds.items() if len(seed.ranks) == 1}
        for path, seed in seeds.items():
            if len(seed.ranks) > 1:
                ranks[path] = None
            # A body that asks for the rank is meant for more than its callers may use.
            elif not seed.is_told or _tests_rank(self._bench.function.node):
                rank, is_lost = self._required_rank(path, self._bench)
                # The layers that would fix it may be known only once the class is configured.
                for bench in self._bench.configured()[:1] if is_lost else ():
                    rank, _ = self._required_rank(path, bench)
                ranks[path] = rank

    def _required_rank(self, path: Path, bench: Bench) -> tuple[int | None, bool]:
        """The one rank that the body takes, and whether it takes more by losing the shape."""
        seed, accepted, batched = self._seeds[path], dict[int, list[Size | None]](), []
        # A rank that some caller gives needs only its neighbours ruled out.
        ranks = [r + step for r in seed.ranks for step in (1, -1) if r + step >= 0]
        for rank in ranks or range(_ANY_RANK, 0, -1):
            tensors = self._tensors({}, self._ranks | {path: rank})
            probe = bench.run(tensors)
            results = [tensor for tensor in tensors_among(probe.result) if not tensor.has_run]
            if probe.works and (ranks or rank == _ANY_RANK):
                return None, bench.is_layer_method and not results
            if probe.works:
                sizes = [*map(probe.facts.resolve, tensors[path].shape)]
                accepted[rank] = [size if is_configured(size) else None for size in sizes]
                if accepted[rank][0] is None and any(t.dims[:1] == (sizes[0],) for t in results):
                    batched.append(rank)
            elif accepted:
                break
        if ranks or len(accepted) == 1:
            return max(accepted or seed.ranks), False
        self._bounded.add(path)
        if len(accepted) != 2 or seed.is_called or _tests_rank(bench.function.node):
            return None, False
        # A layer such as a convolution also takes one sample without a batch, which few mean to.
        rank = max(accepted)
        adds_batch = accepted[rank] == [None, *accepted[rank - 1]] and set(accepted[rank]) != {None}
        return rank if adds_batch or batched == [rank] else None, False

    def _named(self, groups: list[list[Axis]]) -> Solution | None:
        """Name as many of `groups` as can be, with as many different names as can be."""
        if found := self._tried(groups):
            return found
        # Each entry holds the groups that are to share a name.
        merged: list[list[list[Axis]]] = []
        for group in groups:
            if (size := self._fixed_like(group)) is not None:
                self._borrowed[group[0]] = size
            partner = next((entry for entry in merged if self._may_share(entry, group)), None)
            if partner is None or group[0] in self._borrowed:
                merged.append([group])
            else:
                partner.append(group)
        if not self._tried(_flat(merged)):
            merged = self._nameable(merged)
        self._part(merged)
        return self._tried(_flat(merged))

    def _nameable(self, wanted: list[list[list[Axis]]]) -> list[list[list[Axis]]]:
        """As much of `wanted` as passes together, the first axes first."""
        merged: list[list[list[Axis]]] = []
        for entry in wanted:
            attempts = [entry, entry[:1]][: len(entry)]
            merged += next(([a] for a in attempts if self._tried(_flat([*merged, a]))), [])
        # Of two axes whose product is fixed, either can have a name, and neither is free.
        for lost in [entry for entry in wanted if not any(entry[0] in kept for kept in merged)]:
            path = lost[0][0][0]
            for kept in [entry for entry in merged if entry[0][0][0] == path and entry[0][0][1]]:
                others = [entry for entry in merged if entry is not kept]
                merged = others if self._tried(_flat([*others, lost])) else merged
        return merged

    def _part(self, merged: list[list[list[Axis]]]) -> None:
        """Undo each sharing of a name that the body does not need, or that nothing vouches for."""
        for entry in list(merged):
            for group in entry[1:]:
                entry.remove(group)
                if self._tried(_flat([*merged, [group]])):
                    merged.append([group])
                elif self._agree(entry[0][0], group[0]) or not self._tried(_flat(merged), group):
                    entry.append(group)
        for axis in list(self._borrowed):
            size = self._borrowed.pop(axis)
            if not self._tried(_flat(merged)):
                self._borrowed[axis] = size

    def _tried(self, groups: list[list[Axis]], ones: Sequence[Axis] = ()) -> Solution | None:
        """Give each group a name, make `ones` 1, and leave the other axes unknown."""
        named = [frozenset(axes) for axes in groups]
        key = frozenset(named), frozenset(ones), frozenset(self._borrowed)
        if key not in self._outcomes:
            self._outcomes[key] = self._run(sorted(groups, key=self._position), ones)
        return self._outcomes[key]

    def _position(self, axes: list[Axis]) -> int:
        return min(map(list(self._axes()).index, axes))

    def _run(self, groups: list[list[Axis]], ones: Sequence[Axis]) -> Solution | None:
        sizes = self._fixed | dict.fromkeys(ones, 1)
        names: dict[Symbol, tuple[list[Axis], Size | None]] = {}
        for axes in groups:
            symbol = Symbol(f"<{len(names)}>", Kind.DECLARED, low=1)
            sizes |= dict.fromkeys(axes, self._borrowed.get(axes[0], symbol.size))
            if axes[0] not in self._borrowed:
                names[symbol] = axes, self._tied.get(axes[0])
        tensors = self._tensors(sizes, self._ranks)
        for case in self._cases:
            if (probe := self._passing(tensors, case)) is None:
                return None
        assert probe is not None
        owners = {symbol: axes[0][0] for symbol, (axes, tied) in names.items() if tied is None}
        if any(_relates_tensors(claim, owners) for claim in probe.learnt):
            return None
        return Solution(tensors, self._optional, probe, names)

    def _may_share(self, entry: list[list[Axis]], group: list[Axis]) -> bool:
        axes = [axis for other in entry for axis in other]
        is_apart = {path for path, _ in axes}.isdisjoint(path for path, _ in group)
        if not is_apart or axes[0] in self._borrowed:
            return False
        verdict, (one, other) = self._agree(axes[0], group[0]), (axes[0], group[0])
        if verdict is None:
            # Where the calls do not tell, like tensors may be paired axis for axis.
            return one[1] == other[1] and self._ranks[one[0]] == self._ranks[other[0]]
        return verdict

    def _fixed_like(self, group: list[Axis]) -> Size | None:
        """The size of an axis that is settled, and that `group` has equalled at every call."""
        settled = {**self._fixed}
        for name in self._bench.arguments:
            for tensor in tensors_among(self._bench.options(name))[:1]:
                sizes = () if tensor.has_run else enumerate(tensor.shape)
                settled |= {((name,), i): s for i, s in sizes if s in self._bench.declared}
        alike = [
            s
            for axis, s in settled.items()
            if axis[0] != group[0][0] and self._agree(axis, group[0])
        ]
        return alike[0] if alike else None

    def _agree(self, one: Axis, other: Axis) -> bool | None:
        """Whether two axes were equal at some call and differed at none. None if no call tells."""
        pairs = [(size_at(call, one), size_at(call, other)) for call in self._calls]
        known = [(left, right) for left, right in pairs if left is not None and right is not None]
        if any(
            left != right and _is_definite(left) and _is_definite(right) for left, right in known
        ):
            return False
        equal = {left for left, right in known if left == right}
        is_leading = one[1] == other[1] == 0
        # An axis that was always 1 may be there to be stretched, unless it is the batch.
        return bool(equal if is_leading else equal - {1}) if equal else None

    def _axes(self) -> Iterator[Axis]:
        for path in filter(self._ranks.__contains__, self._seeds):
            rank = self._ranks[path]
            yield from [(path, -1)] if rank is None else [(path, index) for index in range(rank)]

    def _tensors(
        self, sizes: Mapping[Axis, Size], ranks: Mapping[Path, int | None]
    ) -> dict[Path, TensorValue]:
        tensors = {}
        for path, seed in self._seeds.items():
            rank = ranks.get(path)
            indexes = range(rank) if rank is not None else [-1] * (path in ranks)
            dims: list[Size | Run] = [Run()] * (rank is None)
            dims += [sizes.get((path, index), Symbol(low=1).size) for index in indexes]
            members = self._dtypes[path]
            dtype = DTypeVar(members) if members == EVERY else one_of(members)
            tensors[path] = TensorValue(dims, dtype, seed.library)
        return tensors


def size_at(call: Call, axis: Axis) -> Size | None:
    tensors = tensors_among(call.at(axis[0]))
    if len(tensors) != 1 or tensors[0].has_run or not -tensors[0].ndim <= axis[1] < tensors[0].ndim:
        return None
    return tensors[0].shape[axis[1]]


def _relates_tensors(claim: Condition, owners: Mapping[Symbol, Path]) -> bool:
    """Whether an assert ties names of different tensors, which are then not free after all."""
    if isinstance(claim, AllOf):
        return any(_relates_tensors(part, owners) for part in claim.claims)
    paths = (
        {owners.get(symbol) for symbol in claim.size.symbols} if isinstance(claim, Zero) else {None}
    )
    return len(paths) > 1 and None not in paths


def _is_definite(size: Size) -> bool:
    return all(symbol.kind is not Kind.UNDECLARED for symbol in symbols_of(size))


def _flat(merged: list[list[list[Axis]]]) -> list[list[Axis]]:
    return [[axis for group in entry for axis in group] for entry in merged]


def _tests_rank(function: ast.AST) -> bool:
    branches = [n.test for n in syntax.walk(function) if isinstance(n, ast.If | ast.IfExp)]
    parts = [part for test in branches for part in syntax.walk(test)]
    calls = [part for part in parts if isinstance(part, ast.Call) and part.args]
    counted = [call.args[0] for call in calls if syntax.last_name(call) == "len"]
    return any(syntax.last_name(part) in ("dim", "ndim", "ndimension") for part in parts) or any(
        syntax.last_name(part) in ("shape", "size") for part in counted
    )
