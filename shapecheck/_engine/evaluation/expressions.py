"""Evaluates expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shapecheck._algebra.conditions import Condition, all_of, negate
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.contracts import checks, reading
from shapecheck._engine.evaluation import calls, definitions, loops, names, progress
from shapecheck._engine.objects import (
    attributes,
    comparisons,
    mappings,
    operators,
    sequences,
    strings,
    subscripts,
)
from shapecheck._engine.state import branches, forgetting, iterators, joins, keeping
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import YIELDED, PathEnds
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.stretches import unknown_items
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Alias,
    Arguments,
    Choice,
    Class,
    Dict,
    Instance,
    List,
    ListKind,
    Scope,
    Value,
    unknown_truth,
)

# Values that neither an import nor the facts can turn into others.
_FINAL_TYPES = frozenset((TensorValue, Unknown, Instance, int, str, tuple, List, Dict))


def evaluate(m: Machine, node: ast.expr, is_announced: bool = False) -> Value:
    if m.observer is not None and not is_announced:
        value = evaluate(m, node, True)
        m.observer.evaluated(m, node, value)
        return value
    if type(node) is ast.Name:
        # A third of all expressions are local variables, most of which need no more than this.
        scope = m.frame.scope
        value = scope.slots.get(node.id)
        if type(value) in _FINAL_TYPES and not (scope.redirects or scope.module):
            return value
    return _EVALUATORS.get(type(node), _unmodelled)(m, node)


def condition(m: Machine, node: ast.expr) -> Condition:
    """When `node` is true. Unlike its value, this keeps what `and`, `or` and `not` say."""
    if type(node) is ast.BoolOp:
        if isinstance(node.op, ast.And):
            return _all_hold(m, node.values, lambda part: condition(m, part))
        return negate(_all_hold(m, node.values, lambda part: negate(condition(m, part))))
    if type(node) is ast.UnaryOp and isinstance(node.op, ast.Not):
        return negate(condition(m, node.operand))
    value = evaluate(m, node)
    m.frame.node = node
    test = comparisons.truth(m, value)
    return progress.unless_blurred(m, node, test) if m.frame.loops else test


def _all_hold(m: Machine, parts: Sequence[Any], test: Callable[[Any], Condition]) -> Condition:
    """Each part is evaluated only where those before it hold."""
    found = [test(parts[0])]
    if len(parts) == 1 or (verdict := m.decide(found[0])) is False:
        return found[0]
    if verdict:
        return _all_hold(m, parts[1:], test)
    before, narrowed = m.facts, m.facts.assume(found[0])
    if narrowed is None:
        return False
    start, m.facts = m.snapshot(), narrowed
    try:
        with m.forked():
            found.append(_all_hold(m, parts[1:], test))
    except PathEnds:
        found.append(unknown_truth())
    m.facts = before
    if m.heap.has_changed(start.version):
        joins.merge(m, [start, m.snapshot()])
        m.facts = before
    return all_of(found)


def items_in(m: Machine, nodes: Sequence[ast.expr]) -> tuple[Value, ...]:
    items: list[Value] = []
    for node in nodes:
        if type(node) is ast.Constant:
            items.append(node.value)
        elif type(node) is ast.Starred:
            items += sequences.items_of(m, evaluate(m, node.value))
        else:
            items.append(evaluate(m, node))
    return sequences.bounded(m, tuple(items))


def arguments_in(m: Machine, node: ast.Call) -> Arguments:
    arguments = Arguments(items_in(m, node.args) if node.args else ())
    for keyword in node.keywords:
        given = keyword.value
        value = given.value if type(given) is ast.Constant else evaluate(m, given)
        if keyword.arg:
            arguments.keywords[keyword.arg] = value
            continue
        entries = mappings.as_dict(m, value).slots
        arguments.open |= REST in entries
        arguments.keywords.update({k: v for k, v in entries.items() if isinstance(k, str)})
    return arguments


def _unmodelled(m: Machine, node: ast.expr) -> Value:
    return m.unknown(Cause.NOT_MODELLED, "this kind of expression is not followed")


def _name(m: Machine, node: ast.Name) -> Value:
    value = names.lookup(m, node.id, m.frame.scope)
    return (
        m.unknown(Cause.NOT_FOUND, f"{node.id} was not found")
        if value is MISSING
        else m.settle(value)
    )


def _attribute(m: Machine, node: ast.Attribute) -> Value:
    owner = evaluate(m, node.value)
    m.frame.node = node
    return attributes.get(m, owner, node.attr)


def _subscript(m: Machine, node: ast.Subscript) -> Value:
    owner = evaluate(m, node.value)
    if subscripts.is_generic_type(owner):
        return Alias(node, m.frame.scope)
    index = evaluate(m, node.slice)
    m.frame.node = node
    if type(owner) is Class and owner.is_stub and reading.spec_of(m, node, m.frame.scope).shaped:
        return Alias(node, m.frame.scope)
    return subscripts.get(m, owner, index)


def _slice(m: Machine, node: ast.Slice) -> Value:
    return slice(*[part and evaluate(m, part) for part in (node.lower, node.upper, node.step)])


def parts_of_call(m: Machine, node: ast.Call) -> tuple[Value, Arguments]:
    callee = evaluate(m, node.func)
    arguments = arguments_in(m, node)
    m.frame.node = node
    return callee, arguments


def _call(m: Machine, node: ast.Call) -> Value:
    callee, arguments = parts_of_call(m, node)
    return calls.call(m, callee, arguments)


def _binary(m: Machine, node: ast.BinOp) -> Value:
    # A long sum nests to the left, and is walked without recursion.
    chain = [node]
    while isinstance(chain[-1].left, ast.BinOp):
        chain.append(chain[-1].left)
    value = evaluate(m, chain[-1].left)
    for link in reversed(chain):
        right = evaluate(m, link.right)
        m.frame.node = link
        if isinstance(link.op, ast.BitOr) and any(map(subscripts.is_type, (value, right))):
            value = Alias(link, m.frame.scope)
        else:
            value = operators.binary(m, link.op, value, right)
        if link is not node and m.observer is not None:
            m.observer.evaluated(m, link, value)
    return value


def _unary(m: Machine, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return _as_bool(m, node)
    operand = evaluate(m, node.operand)
    m.frame.node = node
    return operators.unary(m, node.op, operand)


def _as_bool(m: Machine, node: ast.expr) -> Value:
    claim = condition(m, node)
    verdict = m.decide(claim)
    return claim if verdict is None else verdict


def _boolean(m: Machine, node: ast.BoolOp) -> Value:
    if all(map(_is_test, node.values)):
        return _as_bool(m, node)

    def rest(index: int) -> Value:
        value = evaluate(m, node.values[index])
        if index == len(node.values) - 1:
            return value
        true = comparisons.truth(m, value)
        goes_on = true if isinstance(node.op, ast.And) else negate(true)
        kept = m.settle if isinstance(node.op, ast.And) else m.present
        return branches.branch(m, goes_on, lambda: rest(index + 1), lambda: kept(value))

    return rest(0)


def _is_test(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return all(map(_is_test, node.values))
    return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)


def _compare(m: Machine, node: ast.Compare) -> Value:
    operands = [evaluate(m, node.left)]

    def link(index: int) -> Value:
        operands.append(evaluate(m, node.comparators[index]))
        m.frame.node, m.compared = node, tuple(operands)
        return comparisons.compare(m, node.ops[index], *operands[-2:])

    if len(node.ops) == 1:
        return link(0)
    return _all_hold(m, range(len(node.ops)), lambda index: comparisons.truth(m, link(index)))


def _conditional(m: Machine, node: ast.IfExp) -> Value:
    test = branches.on_route(m, node.test, condition(m, node.test))
    return branches.branch(
        m, test, lambda: evaluate(m, node.body), lambda: evaluate(m, node.orelse)
    )


def _dict(m: Machine, node: ast.Dict) -> Value:
    result = Dict()
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            mappings.update(m, result, evaluate(m, value))
        else:
            mappings.store(m, result, evaluate(m, key), evaluate(m, value))
    return result


def _comprehension(m: Machine, node: Any) -> Value:
    first = evaluate(m, node.generators[0].iter)
    if type(node) is ast.GeneratorExp:
        # It is run again if what it reads changes, perhaps after this call has ended.
        m.frame.scope.captured()
        return iterators.make(m, (first,), partial(_gather, m, node, first))
    return _gather(m, node, first)


def _gather(m: Machine, node: Any, first: Value) -> Value:
    result, is_lazy = List(()), type(node) is ast.GeneratorExp
    has_item = False

    def level(depth: int, iterable: Value) -> None:
        generator = node.generators[depth]

        def emit() -> None:
            nonlocal has_item
            if depth + 1 < len(node.generators):
                level(depth + 1, evaluate(m, node.generators[depth + 1].iter))
                return
            has_item, is_entry = True, isinstance(node, ast.DictComp)
            item = items_in(m, (node.key, node.value)) if is_entry else evaluate(m, node.elt)
            sequences.extend(m, result, (item,))
            if is_lazy:
                iterators.note_given(m, item)

        def each(item: Value) -> None:
            names.assign(m, generator.target, item)
            kept = not generator.ifs or _all_hold(m, generator.ifs, lambda t: condition(m, t))
            branches.branch(m, kept, emit, lambda: None)

        loops.run_through(m, iterable, each, generator)

    scope = Scope(m.frame.source, m.frame.scope)
    scope.is_comprehension = True
    with m.in_scope(scope):
        level(0, first)
    scope.end()
    if has_item and not is_lazy and not result.items:
        # Only a run with no items got here, and the code after must not be blamed for that.
        result = List(unknown_items(m.unknown(Cause.ERROR, "every pass of its loop raises")))
    if isinstance(node, ast.DictComp):
        return mappings.as_dict(m, result)
    if isinstance(node, ast.SetComp):
        return sequences.new_set(m, result.items)
    return List(result.items, ListKind.ITERATOR if is_lazy else ListKind.LIST)


def _named(m: Machine, node: ast.NamedExpr) -> Value:
    value = evaluate(m, node.value)
    scope = m.frame.scope
    while scope.is_comprehension and scope.parent:
        scope = scope.parent
    with m.in_scope(scope):
        names.assign(m, node.target, value)
    return value


def _formatted(m: Machine, node: ast.JoinedStr) -> Value:
    pieces: list[Value] = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = evaluate(m, part.value)
            keeping.show(m, (value,))
            spec = evaluate(m, part.format_spec) if part.format_spec else ""
            pieces.append(strings.formatted(value, spec) if part.conversion == -1 else None)
        else:
            pieces.append(evaluate(m, part))
    return strings.joined(m, pieces)


def _yield(m: Machine, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(m, node.value) if node.value else None
    is_own = isinstance(value, (List, Dict)) and value.born > m.frame.scope.born
    if is_own and isinstance(node, ast.Yield):
        value = iterators.as_of_now(m, value)
    items = sequences.items_of(m, value) if isinstance(node, ast.YieldFrom) else (value,)
    m.frame.node = node.value or node
    items = checks.check_yield(m, items)
    gathered = m.frame.scope.slots.get(YIELDED)
    if isinstance(gathered, List):
        sequences.extend(m, gathered, items)
        iterators.note_given(m, items)
    return m.unknown(Cause.INPUT, "it was sent into a generator")


def _await(m: Machine, node: ast.Await) -> Value:
    value = evaluate(m, node.value)
    if type(value) is Unknown:
        forgetting.forget_other_tasks(m)
    return m.unknown(Cause.NOT_MODELLED, "it was awaited") if type(value) is Choice else value


_EVALUATORS: dict[type, Callable[[Machine, Any], Value]] = {
    ast.Constant: lambda m, node: node.value,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.Call: _call,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.Tuple: lambda m, node: items_in(m, node.elts),
    ast.List: lambda m, node: List(items_in(m, node.elts)),
    ast.Set: lambda m, node: sequences.new_set(m, items_in(m, node.elts)),
    ast.Dict: _dict,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.DictComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.Lambda: lambda m, node: definitions.new_function(m, node, "<lambda>"),
    ast.NamedExpr: _named,
    ast.JoinedStr: _formatted,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
    ast.Await: _await,
}
