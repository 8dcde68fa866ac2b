"""What code that cannot be read does with the objects that it is given, then and later.

It may keep references to them, and change them on any later call. A keeper is a package, or else
the site of an unknown, which all unknowns derived from it share. Whenever a keeper runs, whatever
has been written to its objects since is forgotten again.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import idioms, uses
from shapecheck._engine.state import forgetting, holdings
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Arguments,
    Bound,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Value,
    method,
    parts_of,
)
from shapecheck._rules.libraries import OUT

_CHANGEABLE = (List, Dict, Instance)
_SHOWING = ("__repr__", "__str__", "__format__")


def give(m: Machine, keeper: Hashable, arguments: Arguments, result: Unknown) -> Unknown:
    """Give up on a call of `keeper`. It may keep the arguments, and so may its `result`."""
    _forget_kept(m, keeper, result)
    _pass_on(m, arguments, result)
    for value in arguments.values():
        held = value.items if type(value) is List else value
        for one in held if isinstance(held, tuple) else (held,):
            for code in _methods_of(one) if type(one) is Instance else ():
                forgetting.forget(m, (code,), result, objects=False)
    forgetting.give_up(m, arguments, result, kept_by=(keeper, result.site))
    for value in arguments.values():
        if type(value) is Class and not value.is_stub:
            m.memos.clear()
            forgetting.forget_data(m, value, result)
    for value in arguments.values():
        if type(value) is not TensorValue or not value.library.resizes_out:
            continue
        # An empty tensor is handed over to be filled.
        if value is arguments.keywords.get(OUT) or 0 in m.current(value).dims:
            forgetting.forget_shape(m, value, result.derived())
    return result


def _methods_of(instance: Instance) -> list[Value]:
    """Those that may change the variables of the checked module, as a trainer's callbacks do."""
    own = [cls for cls in instance.cls.mro if cls.scope.top.module is None]
    return [method(f, instance) for cls in own for f in cls.methods if f.name != "__init__"]


def call_wrapped(m: Machine, wrapper: Unknown, arguments: Arguments) -> None:
    """`wrapper` was made of functions, as by a decorator, and may hand them its arguments."""
    given = arguments.after(wrapper.owner) if type(wrapper.owner) is Instance else arguments
    forgetting.forget(m, [Bound(f, given) for f in wrapper.callbacks], wrapper, objects=False)


def _forget_kept(m: Machine, keeper: Hashable, cause: Unknown) -> None:
    if m.heap.rewritten:
        again = [one for one in m.heap.rewritten if keeper in m.heap.keepers[one]]
        forgetting.forget(m, [one for one in again if isinstance(one, _CHANGEABLE)], cause)


def show(m: Machine, values: Iterable[Value]) -> None:
    """`values` may be turned into text, by methods of their own that are not followed."""
    for value in values:
        for one in holdings.objects_in(tuple(parts_of(value) or (value,))):
            if type(one) is not Instance or one.cls.is_stub:
                continue
            for found in [holdings.member_of(one.cls.mro, name) for name in _SHOWING]:
                if type(found) is Function and uses.may_change(found.node):
                    cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{found.title} may set it")
                    forgetting.forget(m, (method(found, one),), cause, objects=False)


def lend(m: Machine, arguments: Arguments, result: Unknown) -> None:
    """A call changes nothing, but its `result` may be one of the objects, or a view of one."""
    if given := [value for value in arguments.values() if isinstance(value, _CHANGEABLE)]:
        m.lent.setdefault(result.site, {}).update(dict.fromkeys(given))
        result.may_lie_within(holdings.instances_in(given))
    _pass_on(m, arguments, result)


def _pass_on(m: Machine, arguments: Arguments, result: Unknown) -> None:
    """`result` may lead to any object that an unknown argument leads to."""
    for value in arguments.values():
        if type(value) is Unknown:
            if value.site in m.lent:
                m.lent.setdefault(result.site, {}).update(m.lent[value.site])
            result.may_lie_within(value.roots)


def change(m: Machine, owner: Unknown) -> None:
    """Something is stored in `owner`."""
    _forget_kept(m, owner.site, owner)
    forgetting.forget(m, m.lent.get(owner.site, ()), owner)


def call_method(m: Machine, owner: Unknown, name: str) -> None:
    """`owner` may be any object that was lent, or that lies inside one."""
    if name in idioms.CHANGING_METHODS:
        change(m, owner)
    for one in holdings.inside(m.lent[owner.site]) if owner.site in m.lent else ():
        if (
            type(one) is Instance
            and type(found := holdings.member_of(one.cls.mro, name)) is Function
        ):
            forgetting.forget(m, (method(found, one),), owner, objects=False)
