"""Iterators, whose code is run eagerly here though Python runs it lazily.

A `Plan` records what the eager run read, wrote and found. Its findings, facts and writes take
effect only once a consumer is seen to get that far. Its items hold only while nothing that it read
has changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state import copying, joins, raising, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import PathEnds
from shapecheck._engine.state.heap import Slot, blurred
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.plans import Plan
from shapecheck._engine.state.stretches import (
    count_of,
    is_exact,
    is_left_over,
    leftovers,
    unknown_items,
)
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Bound,
    Class,
    Function,
    Instance,
    Items,
    List,
    ListKind,
    Many,
    Scope,
    Store,
    Value,
    parts_of,
)

# Going through this many values costs as much as one write.
_VALUES_PER_WRITE = 8
_MAX_UNPAID = 100


def is_iterator(value: object) -> bool:
    return type(value) is List and value.kind is ListKind.ITERATOR


def plans_of(value: Value) -> tuple[Plan, ...]:
    return value.plans if type(value) is List else ()


def make(
    m: Machine, given: Iterable[Value], run: Callable[[], Value], in_step: Items = ()
) -> Value:
    """The iterator that `run` works out from `given`, and from `in_step` one item at a time."""
    if m.frame.source.is_stub:
        return run()
    plan, outer, log = Plan(list(given), m.facts, m.modes), m.planning, m.reporter.entries
    plan.lists = [(one, one.items) for one in in_step if type(one) is List]
    plan.lists = [pair for pair in plan.lists if not is_iterator(pair[0])]
    start, variables, logged = m.snapshot(), len(m.variables_read), len(log)
    m.planning, plan.logged, plan.is_in_step = plan, logged, bool(in_step)
    plan.born, plan.depth = start.version.sealed, outer.depth + 1 if outer else 0
    # Each iterator inside others has all their writes to look through, and may be run again.
    m.budget.steps += plan.depth**2
    m.pay_for_writes()
    plan.run, plan.scope, plan.node = run, m.frame.scope, m.frame.node
    try:
        with m.heap.journal() as plan.journal:
            result = run()
    except PathEnds:
        m.restore(start)
        result = m.unknown(Cause.ERROR, "an iterator does not come to an end")
    finally:
        m.planning = outer
    plan.findings, log[logged:] = log[logged:], []
    plan.facts_after, m.facts = m.facts, start.facts
    plan.slots_read.update(m.variables_read[variables:])
    for store, key in plan.journal:
        if store.born < plan.born or store in plan.given_out:
            plan.written[store, key] = store.slots.get(key, MISSING)
    if isinstance(result, Unknown):
        result, plan.is_whole = List(unknown_items(result), ListKind.ITERATOR), False
    _blur_writes(m, plan)
    if isinstance(result, List):
        result.plans, plan.items, plan.since = (plan,), result.items, m.heap.snapshot()
    return result


def as_of_now(m: Machine, item: Value) -> Value:
    """A copy of a list or dict that a generator yields, and may refill before its next `yield`."""
    if is_iterator(item) or not isinstance(item, Store):
        return item
    twin = copying.shallow_copy(item)
    if m.planning and isinstance(twin, Store) and not m.frame.repeats:
        m.planning.copies.append((twin, item))
    return twin


def note_given(m: Machine, item: Value) -> None:
    """The iterator being made gives `item`, which its code may go on to change."""
    note_item(m)
    if isinstance(item, tuple):
        for part in item:
            note_given(m, part)
    store = item.scope if isinstance(item, Function) else item
    plan = m.planning
    if plan and isinstance(store, Store) and store.born > plan.born and store not in plan.given_out:
        plan.given_out.add(store)
        m.heap.log_all_writes()
        for key in store.slots:
            plan.journal.pop((store, key), None)


def note_item(m: Machine) -> None:
    """The iterator being made gives an item. Later findings count only if more are taken."""
    if (plan := m.planning) and plan.before_first is None:
        plan.before_first = len(m.reporter.entries) - plan.logged


def exhaust(m: Machine, iterator: List) -> None:
    """All its items are taken, with nothing else run in between."""
    plan = _fresh_plan(m, iterator)
    is_exact_end = plan and plan.is_whole and all(map(plan.has_blurred, plan.written))
    if plan:
        reach_end(m, plan)
    _resume(m, iterator)
    for twin, original in plan.copies if plan else ():
        for key in {**twin.slots, **original.slots}:
            if twin.slots.get(key) is not original.slots.get(key):
                m.heap.write(twin, key, original.slots.get(key, MISSING))
    if plan and is_exact_end:
        for (store, key), value in plan.written.items():
            m.heap.write(store, key, value)


def advance(m: Machine, iterator: Value) -> Plan | None:
    """Its next item is asked for, and perhaps others. Gives the plan if that is its first."""
    if not (isinstance(iterator, List) and iterator.plans):
        return None
    plan = _fresh_plan(m, iterator)
    if plan:
        _report(m, plan, plan.before_first)
    _resume(m, iterator)
    return plan


def abandon(m: Machine, iterator: List, cause: Unknown) -> None:
    """Code that is not followed takes any number of its items, perhaps none."""
    if iterator.plans:
        with m.silenced():
            advance(m, iterator)
    m.heap.write(iterator, "items", blurred(iterator, cause))


def hand_over(m: Machine, iterator: List) -> None:
    """The checked function returns `iterator`, so its callers may take every item."""
    if plan := _fresh_plan(m, iterator):
        reach_end(m, plan)


def reach_end(m: Machine, plan: Plan) -> None:
    """Every item will be asked for, so all the plan's facts and findings take effect."""
    if m.facts is plan.facts_before:
        m.facts = plan.facts_after
    if plan.findings:
        if m.planning and m.planning.is_in_step:
            _report(m, plan, plan.before_first)
        # These findings come after the first item of any iterator that is being made from this one.
        note_item(m)
        _report(m, plan, None)


def pass_on(m: Machine, iterator: Value) -> None:
    """The iterator's code may have run further, so what it writes is unknown again."""
    for plan in plans_of(iterator):
        _blur_writes(m, plan)
        if plan.rerun:
            _blur_writes(m, plan.rerun)


def rerun(m: Machine, iterator: Value) -> None:
    """Run the iterator's code again if what it reads has changed, to see where it now writes."""
    for plan in plans_of(iterator):
        # Once for each iterator of a chain, or each would multiply the runs of those inside it.
        if plan in m.reruns or not _is_stale(m, plan.rerun or plan, 0):
            continue
        is_outermost = not m.reruns
        if is_outermost and m.planning:
            m.planning.owes_rerun = True
            continue
        m.reruns.add(plan)
        try:
            with m.aside(plan.scope):
                m.frame.node, checkpoint = plan.node, Checkpoint(m)
                again = make(m, plan.given, plan.run, tuple([one for one, _ in plan.lists]))
                checkpoint.roll_back()
        finally:
            if is_outermost:
                m.reruns.clear()
        plan.rerun = next(iter(plans_of(again)), plan.rerun)


def is_stale(m: Machine, iterator: Value, taken: int = 0) -> bool:
    """Whether the items after the first `taken` may not be those that were worked out."""
    return any(_is_stale(m, plan, taken) for plan in plans_of(iterator))


def reads(iterator: Value, target: List) -> bool:
    """Whether its code may look at `target`."""
    return any(
        id(target) in _reached(plan) or any(one is target for one, _ in plan.lists)
        for plan in plans_of(iterator)
    )


def has_changed(source: List, before: Items, taken: int) -> bool:
    """Whether a list differs in what is left for an iterator that has had `taken` of its items."""
    now = source.items
    if now is before:
        return False
    if is_exact(now) and is_exact(before):
        return differ(now[taken:], before[taken:])
    if not source.is_set_by_counter:
        return differ(now, before)
    return count_of(now) != count_of(before) or is_exact(now[:1]) != is_exact(before[:1])


def differ(now: Items, before: Items) -> bool:
    return list(map(id, now)) != list(map(id, before))


def _fresh_plan(m: Machine, iterator: List) -> Plan | None:
    """Its plan, if no item has been taken. If it is stale, its items are forgotten instead."""
    plan = iterator.plans[0]
    is_new = len(iterator.plans) == 1 and iterator.slots["items"] is plan.items
    if is_stale(m, iterator):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator reads what changes before it runs")
        rerun(m, iterator)
        left = count_of(iterator.items)
        is_used = left == 0 or is_left_over(left)
        replace = leftovers if is_used else unknown_items
        m.heap.write(iterator, "items", replace(cause, before=iterator.items))
        return None
    return plan if is_new else None


def _resume(m: Machine, iterator: List) -> None:
    """A consumer runs the iterator's code. An iterator being made inherits what that reads."""
    pass_on(m, iterator)
    for exception in {risk for plan in iterator.plans for risk in plan.risks}:
        raising.note_risk(m, exception)
    if outer := m.planning:
        outer.given.append(iterator)
        for plan in iterator.plans:
            outer.slots_read |= plan.slots_read
            outer.given += plan.given
            outer.lists += plan.lists if outer.is_in_step else []
            outer.given += [] if outer.is_in_step else [one for one, _ in plan.lists]
        # Iterators that take from one another would double these at each level.
        outer.given = list({id(one): one for one in outer.given}.values())
        outer.lists = list({(one, id(items)): (one, items) for one, items in outer.lists}.values())


def _report(m: Machine, plan: Plan, count: int | None) -> None:
    if plan.findings and reporting.is_reportable(m):
        log = m.reporter.entries
        log += [entry for entry in plan.findings[:count] if entry not in log]


def _blur_writes(m: Machine, plan: Plan) -> None:
    """Make unknown each slot that the iterator's code writes, as a consumer may see any stage."""
    for store, key in plan.written:
        if is_iterator(store) and plan.has_blurred((store, key)):
            continue
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "an iterator sets it as it goes")
        held = [store.slots.get(key, MISSING), *plan.journal[store, key]]
        value = blurred(store, joins.covering(cause, held), held)
        m.heap.unpaid += (len(held) + len(cause.may_be)) // _VALUES_PER_WRITE
        plan.blurs[id(value)] = value
        m.heap.write(store, key, value)
        if type(store) is Class:
            m.memos.clear()
        if m.heap.unpaid > _MAX_UNPAID:
            m.pay_for_writes()


def _is_stale(m: Machine, plan: Plan, taken: int) -> bool:
    if plan.owes_rerun or any(has_changed(one, items, taken) for one, items in plan.lists):
        return True
    if not (plan.given or plan.slots_read):
        return False
    if m.modes is not plan.modes and m.modes != plan.modes:
        return True
    reached: dict[int, Value] | None = None
    if TensorValue.last_overwritten > (made := plan.since.sealed):
        reached = _reached(plan)
        if any(type(one) is TensorValue and one.overwritten > made for one in reached.values()):
            return True
    written = m.heap.written(plan.since)
    m.heap.unpaid += len(written) // _VALUES_PER_WRITE
    for slot in dict.fromkeys(written):
        store, key = slot
        if plan.has_blurred(slot):
            continue
        if slot in plan.slots_read:
            return True
        if type(store) is Class and any(key == name for _, name in plan.slots_read):
            return True
        if store is m.world and type(key) is not TensorValue:
            # An empty name only marks a module as imported.
            if type(key) is not tuple or key[1]:
                return True
            continue
        if type(store) is not Scope and (type(store) is not Instance or store.cls.is_stub):
            reached = _reached(plan) if reached is None else reached
            if id(key if store is m.world else store) in reached:
                return True
    return False


def _reached(plan: Plan) -> dict[int, Value]:
    """By id, the values that its code was given or read, and what those hold."""
    pending = [*plan.given, *[value for slot in plan.slots_read for value in _values_in(slot)]]
    seen: dict[int, Value] = {}
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen[id(value)] = value
            if isinstance(value, Many):
                pending.append(value.item)
            elif isinstance(value, Instance) and (value.cls.is_stub or value.cls.layer_method):
                # Rules read a layer's weights, which the plan does not note.
                pending += value.slots.values()
            elif isinstance(value, Bound):
                pending += value.arguments.values()
            else:
                pending += parts_of(value) or ()
    return seen


def _values_in(slot: Slot) -> list[Value]:
    store, key = slot
    cls = store.cls if isinstance(store, Instance) else store
    owners: list[Store[Any]] = [store, *cls.mro] if isinstance(cls, Class) else [store]
    return [owner.slots[key] for owner in owners if key in owner.slots]
