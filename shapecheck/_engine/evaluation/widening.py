"""Runs the body of a loop for any number of passes, by widening the state to a fixed point.

A round runs one pass from the state at the loop's head, and joins the result into that state.
Rounds multiply when loops nest, so none is repeated for a change that no pass can see: a variable
that each sets before using it, or a list that they only append to. And what is sure to be widened
is widened before the first round.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from shapecheck._algebra.conditions import Claim, at_least
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    Symbol,
    symbols_of,
    tick,
    unknown_int,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import liveness, syntax
from shapecheck._engine.state import copying, holdings, joins, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Loop, PathEnds
from shapecheck._engine.state.heap import Slot, Write, blurred
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.stretches import count_of, unknown_items
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Bound,
    Choice,
    Class,
    Descriptor,
    Field,
    Function,
    Items,
    List,
    ListKind,
    Many,
    Store,
    Super,
    Value,
    is_size,
    parts_of,
    unknown_truth,
)

_MAX_ROUNDS = 5


def run_pass(m: Machine, loop: Loop, body: Callable[[], object]) -> None:
    """Run `body` once, and continue from its end and from each `continue`."""
    m.pay_for_writes()
    try:
        body()
        if not loop.continues:
            return
        ends = [*loop.continues, m.snapshot()]
    except PathEnds:
        ends = loop.continues
    loop.continues = []
    joins.merge(m, ends)


def look_for_failures(m: Machine, loop: Loop, body: Callable[[], object], start: State) -> None:
    """Run one pass from `start` for its findings alone, which widening would blur."""
    if not reporting.may_be_reportable(m):
        return
    present, checkpoint = m.snapshot(), Checkpoint(m)
    m.restore(start)
    with suppress(PathEnds), m.careful():
        run_pass(m, loop, body)
    checkpoint.roll_back(keep_findings=True)
    m.restore(present)


def repeat(m: Machine, loop: Loop, body: Callable[[], object], count: Size) -> list[Write]:
    """Run `body` `count` times. Gives the slots that had to be widened."""
    return _FixedPoint(m, loop, body, count).run()


class _Round(NamedTuple):
    """What one pass did, compared with the head that it started from."""

    end: State
    joiner: joins.Joiner
    # The slots of the head that had to be widened, other than private variables.
    grown: list[Write]
    # The lists that it only appended to, and the writes to lists that it never read and of which
    # nothing is known any more. Neither can change the next pass.
    unread: list[List]
    lost: list[Write]
    is_stable: bool


class _FixedPoint:
    def __init__(self, m: Machine, loop: Loop, body: Callable[[], object], count: Size) -> None:
        self.m, self._loop, self._body, self._count = m, loop, body, count
        self._start, self._since, self._breaks = m.snapshot(), tick(), len(loop.breaks)
        self._widened = _widen_early(m, loop)
        # The lists that gain the same number of items in every pass, with that number.
        self._growth: dict[List, Size] = {}
        # The lists that some pass appends to.
        self._filled: list[List] = []

    def run(self) -> list[Write]:
        m = self.m
        for number in range(_MAX_ROUNDS + 1):
            head, checkpoint, withheld = m.snapshot(), Checkpoint(m), m.reporter.withheld
            latest = self._run_round(head, is_first=number == 0)
            if latest is None:
                return self._widened
            # A finding that the careful first round withheld may count in the next.
            has_withheld = number == 0 and m.reporter.withheld > withheld
            if (latest.is_stable and not has_withheld) or number == _MAX_ROUNDS:
                break
            checkpoint.roll_back(keep_findings=number == 0)
            self._prepare_next(latest, number)
        assert latest is not None
        self._finish(latest)
        return self._widened

    @property
    def _may_break(self) -> bool:
        return len(self._loop.breaks) != self._breaks

    def _run_round(self, head: State, is_first: bool) -> _Round | None:
        """Run a pass, and widen `head` to cover its end. None if no path gets to that end."""
        m, loop, since = self.m, self._loop, self._since
        exits, returns = exits_of(m, loop), len(m.frame.returns)
        first_read, began = len(m.variables_read), tick()
        if not self._completes_pass(head, is_first):
            return None
        end, garbage = m.snapshot(), _garbage(m, self._start, head, since)
        joiner = joins.Joiner(m, head, loop_start=since)
        joiner.join_heaps(garbage)
        self._growth = _steady_growth(None if is_first else self._growth, joiner.appended, since)
        self._filled = self._filled or list(joiner.appended)
        private = _private_variables(m, loop, first_read)
        grown = [w for w in joiner.grown if w[0] is not m.frame.scope or w[1] not in private]
        self._widened += grown
        m.heap.note_uneven(*[store for store, _, _, _ in grown if store.born > since])
        # Code after an exit may read what the pass itself did not.
        may_exit, may_return = exits_of(m, loop) != exits, len(m.frame.returns) != returns
        unread = [] if may_exit else [one for one in joiner.appended if one.last_read < began]
        lost = [] if may_return else [w for w in grown if _is_lost_unread(w[0], began)]
        is_stable = {w[0] for w in grown}.issubset([*unread, *[w[0] for w in lost]])
        return _Round(end, joiner, grown, unread, lost, is_stable)

    def _completes_pass(self, head: State, is_first: bool) -> bool:
        """Run a pass. If every path leaves it, go back to `head`, as a loop of no passes does."""
        m, returns = self.m, len(self.m.frame.returns)
        m.frame.repeats += 1
        # A join costs as much as many statements, and more the deeper loops nest.
        m.budget.steps += m.frame.repeats**2
        try:
            # The first round pairs the initial state with any item, so a branch may be impossible.
            with m.careful(is_first):
                run_pass(m, self._loop, self._body)
        except PathEnds:
            if m.facts.decide(at_least(self._count, 1)) and is_first:
                raise
            m.restore(head)
            if not self._may_break and len(m.frame.returns) == returns:
                _forget_unfilled(m, self._loop, self._count)
            return False
        finally:
            m.frame.repeats -= 1
        return True

    def _prepare_next(self, latest: _Round, number: int) -> None:
        """Make the present state the head of the round after `number`."""
        m, facts = self.m, self._start.facts
        if (
            number == 0
            and any(_is_reshaped(old, new) for _, _, old, new in latest.grown)
            and facts.decide(at_least(self._count, 2))
        ):
            # The second pass gets exact shapes from the first, which widening has just lost.
            look_for_failures(m, self._loop, self._body, latest.end)
        if number == _MAX_ROUNDS - 1:
            _forget_changes(m, latest.joiner, self._since)
        for store, key, _, new in latest.grown:
            if type(new) is Choice and store.slots.get(key) is new:
                m.heap.write(store, key, _generalised(m, new, new, self._since), is_join=True)
        m.facts = facts

    def _finish(self, last: _Round) -> None:
        """Move from the widened head to the state after the loop."""
        m, loop, joiner, since = self.m, self._loop, last.joiner, self._since
        _remember(m, loop, self._widened)
        if joiner.appended:
            _note_last_items(m, loop, joiner, since)
        loop.may_fill += [one for one in self._filled if one not in self._growth or self._may_break]
        totals = _totals(joiner, self._widened, self._count, since) if last.is_stable else {}
        lists = {target: target.slots["items"] for target in (*self._growth, *last.unread)}
        if last.lost:
            breaks = loop.breaks[self._breaks :]
            loop.breaks[self._breaks :] = [_with_writes(m, state, last.lost) for state in breaks]
        is_entered = self._start.facts.decide(at_least(self._count, 1))
        joins.merge(m, [last.end] if is_entered else [self._start, last.end])
        if isinstance(loop.node, ast.While) and len(last.grown) < len(joiner.grown):
            # It may be left just after a pass, with the private variables as that pass set them.
            loop.breaks.append(m.snapshot())
        if not self._may_break:
            self._write_totals(lists, totals)

    def _write_totals(self, lists: dict[List, Value], totals: dict[Slot, Size]) -> None:
        """Every pass has run, so what grows by a fixed amount in each ends at a known size."""
        for target, items in lists.items():
            *before, last = items if isinstance(items, tuple) else ()
            if isinstance(last, Many) and last.born > self._since:
                if target in self._growth:
                    last = last.with_count(self._growth[target] * self._count)
                self.m.heap.write(target, "items", (*before, last))
        for (store, key), total in totals.items():
            self.m.heap.write(store, key, total)


def _forget_unfilled(m: Machine, loop: Loop, count: Size) -> None:
    """Every pass raises. The code after must not be blamed for lists that no pass could fill."""
    if loop.node is None or m.facts.decide(at_least(count, 1)) is False:
        return
    for target in map(m.frame.scope.slots.get, syntax.names_in(loop.node)):
        if type(target) is List and not target.items:
            cause = m.unknown(Cause.ERROR, "every pass of its loop raises")
            m.heap.write(target, "items", unknown_items(cause))


def _note_last_items(m: Machine, loop: Loop, joiner: joins.Joiner, since: int) -> None:
    """What the last pass appended stands for many items, yet a variable may hold it too."""
    added = holdings.objects_in(tuple(joiner.appended.values()))
    inner = {id(part) for part in holdings.inside(added)}
    for store, slots in joiner.difference.theirs.items() if inner else ():
        for key, value in slots.items() if type(store) is not List and store.born < since else ():
            held = [one for one in holdings.objects_in(value) if id(one) in inner]
            if held and (store is not m.frame.scope or is_read_later(m, loop, str(key))):
                copying.note_summary(m, tuple(held), since)


def is_read_later(m: Machine, loop: Loop, name: str) -> bool:
    """Whether code outside `loop` may read the variable `name`."""
    frame = m.frame
    around = frame.function.node if frame.function else frame.source.tree
    return name in frame.scope.redirects or liveness.is_read_outside(name, loop.node, around)


def first_values(writes: list[Write]) -> dict[Slot, Value]:
    """What each slot held before the first of `writes` to it."""
    return {(store, key): old for store, key, old, _ in reversed(writes)}


def _totals(
    joiner: joins.Joiner, widened: list[Write], count: Size, since: int
) -> dict[Slot, Size]:
    """The final value of each number to which every pass adds the same amount."""
    totals: dict[Slot, Size] = {}
    for (store, key), old in first_values(widened).items() if type(count) is int else ():
        before = store.slots.get(key, MISSING)
        after = joiner.difference.theirs.get(store, {}).get(key, before)
        if is_size(old) and isinstance(before, Expr) and is_size(after):
            step = after - before
            if all(symbol.born < since for symbol in symbols_of(step)):
                totals[store, key] = old + step * count
    return totals


def _garbage(m: Machine, start: State, head: State, since: int) -> set[Store[Any]]:
    """The objects that earlier passes made, and that the pass from `head` changed and dropped.

    They are unreachable, so those changes need not be joined. One example is a buffer that each
    pass fills and then replaces.
    """
    garbage = {store for store, _ in m.heap.written(head.version) if store.born > since}
    if not garbage:
        return garbage
    pending = [store.slots.get(key) for store, key in set(m.heap.written(start.version))]
    seen: set[int] = set()
    while pending and garbage:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        is_view = type(value) is List and bool(value.plans or value.view_of)
        if is_view or isinstance(value, (Function, Bound, Class, Descriptor, Super, Field)):
            return set()
        if isinstance(value, Store):
            garbage.discard(value)
            pending += value.slots.values() if value.born > since else ()
        elif type(value) is Unknown:
            pending += [value.owner, *value.may_be, *value.holds, *value.callbacks]
        else:
            pending += [value.item] if type(value) is Many else parts_of(value) or ()
    return garbage


def _is_lost_unread(store: Store[Any], began: int) -> bool:
    """Whether it is a list of unknown items and length, which the pass did not read."""
    if type(store) is not List or store.last_read > began or store.kind is ListKind.ITERATOR:
        return False
    match store.slots["items"]:
        case (Many(item=Unknown(kind=None), count=Expr(atom=Symbol() as count)),):
            return count.low == 0 and count.high == inf
    return False


def _with_writes(m: Machine, way_out: State, writes: list[Write]) -> State:
    """The state in which a later pass would take this `break`, once those slots are widened."""
    m.restore(way_out)
    for store, key, _, new in writes:
        m.heap.write(store, key, new, is_join=True)
    return m.same_exit(way_out)


def exits_of(m: Machine, loop: Loop) -> int:
    """How many paths have left `loop` by `break` or `return`."""
    return len(loop.breaks) + len(m.frame.returns)


def _private_variables(m: Machine, loop: Loop, first_read: int) -> frozenset[str]:
    """The variables whose values at the start of a pass have no effect on it."""
    if isinstance(loop.node, ast.While) and isinstance(loop.node.test, ast.Constant):
        return frozenset()
    read_by_calls = [
        name for scope, name in m.variables_read[first_read:] if scope is m.frame.scope
    ]
    return liveness.variables_of(loop.node).private.difference(read_by_calls)


def _widen_early(m: Machine, loop: Loop) -> list[Write]:
    """Widen the numbers and unknowns that passes hand on, or that had to be widened last time."""
    scope, writes = m.frame.scope, []
    carried = sorted(liveness.variables_of(loop.node).carried)
    expected = {(None, name): MISSING for name in carried} | loop.nest.widened.get(loop.node, {})
    for (owner, key), last_time in expected.items():
        store: Store[Any] = owner or scope
        old = store.slots.get(key, MISSING)
        new = _more_general(m, old, last_time)
        if new is not old:
            m.heap.write(store, key, new)
            writes.append((store, key, old, new))
    return writes


def _more_general(m: Machine, value: Value, last_time: Value) -> Value:
    if isinstance(last_time, Unknown) and isinstance(value, (Unknown, int, float, Expr)):
        is_alike = not isinstance(value, Unknown) or value.kind is last_time.kind
        return last_time.derived(last_time.kind if is_alike else None)
    if isinstance(value, Unknown):
        return value.derived(value.kind)
    if type(value) is Choice and type(last_time) is Choice:
        return _generalised(m, value, last_time, 0)
    if isinstance(value, float):
        return m.unknown(Cause.JOIN, "a loop keeps changing it", float)
    if isinstance(last_time, Expr) and is_size(value):
        is_count = m.facts.interval(value)[0] >= 0 and m.facts.interval(last_time)[0] >= 0
        return unknown_size() if is_count else unknown_int()
    return (
        unknown_truth()
        if isinstance(last_time, Claim) and isinstance(value, (bool, Claim))
        else value
    )


def _generalised(m: Machine, choice: Choice, model: Choice, since: int) -> Choice:
    """`choice` without its conditions, and with fresh sizes where `model` has widened ones.

    Those are the unnamed sizes born after `since`. The next round would do the same, but cost a
    pass.
    """
    options = [option for _, option in choice.options]
    for index, (own, (_, other)) in enumerate(zip(options, model.options, strict=False)):
        if type(own) is TensorValue and type(other) is TensorValue and not own.has_run:
            now = m.current(own)
            if len(now.dims) == len(other.dims):
                pairs = zip(now.dims, other.dims, strict=True)
                dims = tuple([unknown_size() if _is_new(b, since) else a for a, b in pairs])
                options[index] = twin = now.like(dims)
                twin.source, twin.role, twin.is_data = now.source, now.role, now.is_data
                m.tensor_aliases.add(twin, (own,))
    return Choice.among(options)


def _is_new(dim: object, since: int) -> bool:
    return type(dim) is Expr and any(not s.name and s.born > since for s in dim.symbols)


def _remember(m: Machine, loop: Loop, widened: list[Write]) -> None:
    """Let the next run of this loop, inside the same outer loop, widen these slots at once."""
    scope = m.frame.scope
    loop.nest.widened[loop.node] = {
        (None if store is scope else store, key): new for store, key, _, new in widened
    }


def _is_reshaped(old: Value, new: Value, depth: int = 2) -> bool:
    """Whether widening has blurred the shape or the dtype of a tensor."""
    if isinstance(old, TensorValue) and isinstance(new, TensorValue):
        return old.dims != new.dims or old.dtype is not new.dtype
    if isinstance(old, List) and isinstance(new, List):
        old, new = old.items, new.items
    pairs = zip(old, new, strict=False) if isinstance(old, tuple) and isinstance(new, tuple) else ()
    return depth > 0 and any(_is_reshaped(*pair, depth - 1) for pair in pairs)


def _steady_growth(
    known: dict[List, Size] | None, appended: dict[List, Items], since: int
) -> dict[List, Size]:
    """The lists to which every pass adds the same number of items, and that number."""
    counts = {target: count_of(items) for target, items in appended.items()}
    return {
        target: count
        for target, count in counts.items()
        if all(symbol.born < since for symbol in symbols_of(count))
        and (known is None or known.get(target) == count)
    }


def _forget_changes(m: Machine, joiner: joins.Joiner, since: int) -> None:
    """Force a fixed point: make unknown every older slot that the last pass wrote."""
    cause = m.unknown(Cause.JOIN, "a loop keeps changing it")
    for store, slots in joiner.difference.theirs.items():
        for key in slots if store.born < since else ():
            vague = blurred(store, cause) if isinstance(store, List) else cause.derived()
            m.heap.write(store, key, vague)
