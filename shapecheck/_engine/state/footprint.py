"""What a call that is not followed may reach: the functions that it runs, and what they change.

Nothing is run. The paths that `source/uses.py` reads from each function are followed through the
values that exist now, so a method that sets `self.size` touches only the objects it is called on.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import changes, idioms, places, syntax, uses
from shapecheck._engine.source.places import Path
from shapecheck._engine.source.uses import Call, Change
from shapecheck._engine.state import iterators
from shapecheck._engine.state.holdings import inside, member_of, objects_in, with_items
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.outer_names import OuterNames, free_names, is_in_project
from shapecheck._engine.state.registry import leaves_arguments
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    Arguments,
    Bound,
    Class,
    Descriptor,
    DescriptorKind,
    Dict,
    External,
    Function,
    FunctionNode,
    Instance,
    List,
    Module,
    Value,
    method,
)
from shapecheck._rules.libraries import OUT

# By position or keyword, as in `uses.Call`.
Placed = Sequence[tuple[int | str | None, Value]]
# The objects at the end of each path that one visit has followed, from its variables on.
_Reached = dict[Path, list[Value]]
_USES_PER_STEP = 8
_MAX_PASSED = 1000
# Special methods that run only where `uses` shows it, or as an object is made.
_CALLED_BY_NAME = frozenset(
    (
        *("__init__", "__post_init__", "__new__", "__init_subclass__", "__setstate__"),
        *("__copy__", "__deepcopy__", "__call__", "__enter__", "__exit__"),
        *("__setattr__", "__delattr__", "__setitem__", "__delitem__"),
    )
)


class Footprint:
    """`sample` stands for every instance that the code makes of its class."""

    def __init__(self, m: Machine, sample: Instance | None = None) -> None:
        self._m, self._sample, self._outer = m, sample, OuterNames(m)
        # Each function that may run, and by id the objects that each of its variables may hold.
        self.functions: dict[Function, dict[str, dict[int, Value]]] = {}
        self.changes: dict[tuple[int, Change], Value] = {}
        # What may change in any way: an iterator, or what was handed to code beyond the limits.
        self.untraced: dict[int, Value] = {}
        # The tensors that take part in a call, which may write into them.
        self.tensors: set[TensorValue] = set()
        # How many arguments have been passed since the last `add`, which bounds the work.
        self._passed = 0
        self._implicit: dict[Class, list[Function]] = {}
        # The functions whose variables have gained objects since their last visit.
        self._pending: dict[Function, None] = {}
        self._returned: dict[Function | Bound, list[Value]] = {}
        # Bound methods and instances are made once each, or the search would never reach a fixed
        # point.
        self._made: dict[tuple[int, int], Value] = {}

    def add(
        self,
        function: Function,
        arguments: Arguments,
        perhaps: Sequence[Value] = (),
        traces_data: bool = False,
    ) -> None:
        """Any of `perhaps` may go to any parameter, as from code that is handed a callback."""
        others = [(None, o) for value in perhaps for o in objects_in(value) if o is not function]
        given = [*_placed(arguments), *others]
        if not traces_data:
            # Whoever gives up on a call forgets its lists and dicts. Only what they hold matters.
            given = [pair for pair in given if not _is_plain_data(pair[1])]
        self._passed = 0
        self._enter(function, given)
        if not self._pending:
            return
        key = function.node, self._m.policy.tracing
        overruns = self._m.budget.untraceable
        for _ in range(0 if key in overruns else self._m.policy.tracing):
            if not self._pending:
                return
            del self._pending[reached := next(iter(self._pending))]
            self._visit(reached)
        for unvisited in self._pending:
            overruns.add(key)
            for held in self.functions[unvisited].values():
                self.untraced.update(held)
        self._pending.clear()

    def _enter(self, function: Function, arguments: Placed) -> None:
        """Bind `arguments` to the parameters, and queue a visit if any of them is new."""
        self._passed += len(arguments)
        if self._passed > _MAX_PASSED:
            self.untraced.update({id(value): value for _, value in arguments})
            arguments = ()
        if syntax.is_placeholder(function.node):
            self._apply_inside(arguments)
            return
        is_direct = bool(arguments) and changes.changes_anything(function.node)
        if not (is_direct or self._outer.has_variables(function) or self._are_at_stake(arguments)):
            return
        if function not in self.functions:
            self.functions[function], self._pending[function] = {}, None
        variables, spec = self.functions[function], function.node.args
        by_position = syntax.layout_of(function.node).by_position
        every = syntax.parameter_names(function.node)
        for place, value in arguments:
            if isinstance(place, int):
                names = by_position[place : place + 1] or [p.arg for p in [spec.vararg] if p]
            elif place is None:
                names = every[function.name == "__init__" :]
            else:
                names = [place] if place in every else [p.arg for p in [spec.kwarg] if p]
            for name in names:
                if id(value) not in (held := variables.setdefault(name, {})):
                    held[id(value)], self._pending[function] = value, None

    def _apply_inside(self, arguments: Placed) -> None:
        """A stub may call the functions that it is given on any part of the objects."""
        code = [value for _, value in arguments if type(value) in (Function, Bound)]
        if code and self._passed <= _MAX_PASSED:
            parts = inside([value for _, value in arguments])
            for callback in code:
                self._call(callback, [(None, part) for part in parts if type(part) is Instance])

    def _visit(self, function: Function) -> None:
        """Record each change, and follow each call, that starts from the function's objects."""
        used, _, attributes = uses.uses_of(function.node)
        variables = {name: list(held.values()) for name, held in self.functions[function].items()}
        for name in free_names(function.node) if self._outer.has_variables(function) else ():
            if held := objects_in(self._outer.variable(function, name)):
                variables[name] = held
                # Any mention of an iterator may use it up.
                self._use_up(held)
        self._run_implicit([value for held in variables.values() for value in held], attributes)
        relevant = {id(use): use for name in variables for use in used.get(name, ())}
        self._m.budget.steps += len(relevant) // _USES_PER_STEP
        reached: _Reached = {(name,): held for name, held in variables.items()}
        for use in relevant.values():
            if type(use) is Change:
                for owner in self._at(use.owner, reached):
                    if use.owner[-1] != places.HOLDER or _may_have(owner, use.attribute):
                        self._change(owner, use)
            elif type(use) is Call:
                self._follow(function, use, reached)

    def _run_implicit(self, values: list[Value], attributes: set[str]) -> None:
        """Syntax runs properties and special methods without a call, on these and their parts."""
        owners = [value for value in values if type(value) is Instance]
        for owner in owners:
            if owner.cls not in self._implicit:
                self._implicit[owner.cls] = _implicit_methods(owner.cls)
            for function in self._implicit[owner.cls]:
                if function.name in attributes or function.name.endswith("__"):
                    self._enter(function, [(0, owner)])
            for name in sorted(attributes.intersection(owner.slots)):
                part = owner.slots[name]
                if type(part) is Instance and part not in owners:
                    owners.append(part)

    def _use_up(self, values: Iterable[Value]) -> None:
        self.untraced.update({id(one): one for one in values if iterators.is_iterator(one)})

    def _change(self, owner: Value, change: Change) -> None:
        classes = owner.cls.mro if type(owner) is Instance else []
        name = change.attribute
        member = member_of(classes, name) if name else None
        if type(member) is Descriptor and member.setter:
            self._call(member.setter, [(0, owner)])
        elif name is None and not change.method and (put := member_of(classes, "__setitem__")):
            self._call(put, [(0, owner)])
            return
        self.changes[id(owner), change] = owner
        if name is not None and member_of(classes, "__len__"):
            # A container may keep its attributes among its items.
            self._call(member_of(classes, "__setattr__"), [(0, owner)])

    def _follow(self, caller: Function, call: Call, reached: _Reached) -> None:
        arguments: list[tuple[int | str | None, Value]] = []
        for place, path in call.arguments:
            if path[:1] in reached:
                for value in self._at(path, reached):
                    arguments.append((place, value))
                    if type(value) is TensorValue:
                        self.tensors.add(value)
                        if place == OUT:
                            self.changes[id(value), Change(path, None, OUT, False)] = value
        is_given_object = bool(arguments) and self._are_at_stake(arguments)
        callees: list[Value] = []
        for path in call.callees:
            if path[:1] in reached:
                callees += self._at(path, reached)
            elif is_given_object and path[0] not in syntax.own_variables(caller.node):
                start = objects_in(self._outer.look_up(caller.scope, path[0]))
                callees += self._at(path, {path[:1]: start})
        for callee in callees:
            self._call(callee, arguments)
        if arguments and not callees:
            self._hand_over(arguments)
            given = {id(v): v for _, v in arguments if type(v) in (Instance, List, Dict)}
            if given and any(self._is_unreadable(caller, p, reached) for p in call.callees):
                self.untraced.update(given)

    def _is_unreadable(self, caller: Function, path: Path, reached: _Reached) -> bool:
        """Whether a callee that `_at` could not find may change what it is given."""
        root, last = path[0], path[-1]
        if caller.source.is_stub or uses.only_reads_or_stores(last):
            return False
        if (root,) in reached:
            owners = self._at(path[:2], reached) if len(path) > 2 else []
            holders = [one for one in (*reached[root,], *owners) if type(one) is Instance]
            return any(
                type(one.slots.get(step)) is Unknown for one in holders for step in path[1:3]
            )
        if root in syntax.own_variables(caller.node):
            # It is a parameter, or was imported here.
            return not leaves_arguments(".".join(path))
        return self._outer.is_unreadable(caller.scope, path)

    def _hand_over(self, arguments: Placed) -> None:
        """Code that is not known may call whatever it is handed, and use up an iterator."""
        self._use_up([value for _, value in arguments])
        for _, value in arguments:
            if type(value) is Function or type(value) is Bound:
                self._call(value, [(None, other) for _, other in arguments if other is not value])

    def _call(self, callee: Value, arguments: Placed) -> None:
        if type(callee) is Function:
            self._enter(callee, arguments)
        elif type(callee) is Bound:
            later = _shifted(arguments, len(callee.arguments.positional))
            held = callee.arguments.first
            # A decorator of the standard library holds the function that does the work. A method
            # that one has written holds its class, which would only lead back here.
            if callee.is_wrapper and type(callee.function) is External and type(held) is not Class:
                self._call(held, arguments)
            self._call(callee.function, [*_placed(callee.arguments), *later])
        elif type(callee) is Class and not callee.is_stub:
            self._call(member_of(callee.mro, "__init__"), _shifted(arguments, 1))
            if type(finish := member_of(callee.mro, "__post_init__")) is Function:
                self._enter(finish, [(0, self._filled(callee, value)) for _, value in arguments])
        elif type(callee) is Instance:
            for name in idioms.HOOK_ATTRIBUTES if callee.cls.layer_method else ():
                for hook in objects_in(callee.slots.get(name)):
                    if type(hook) is not Instance:
                        self._call(hook, [(0, callee)])
            for name in ("__call__", callee.cls.layer_method):
                member = member_of(callee.cls.mro, name)
                if not (type(member) is Function and syntax.is_placeholder(member.node)):
                    self._call(member, [(0, callee), *_shifted(arguments, 1)])

    def _filled(self, record: Class, value: Value) -> Value:
        """An instance with `value` in each field."""
        made = Instance(record)
        made.slots.update({name: value for base in record.mro for name in base.fields})
        return self._made.setdefault((id(record), id(value)), made)

    def _at(self, path: Path, reached: _Reached) -> list[Value]:
        """The objects at the end of `path`. `reached` holds its start, and keeps each answer."""
        if (values := reached.get(path)) is None:
            owners = self._at(path[:-1], reached)
            values = reached[path] = owners and self._last_step(path, owners)
        return values

    def _last_step(self, path: Path, owners: list[Value]) -> list[Value]:
        step = path[-1]
        if step.isidentifier():
            values, is_inherited = [], path[-2] == places.BASES
            for owner in owners:
                if (found := self._attribute(owner, step, is_inherited)) is not None:
                    values += objects_in(found)
            return values
        if step in (places.INSIDE, places.HOLDER):
            return inside(owners)
        if step == places.ITEM:
            return with_items(owners)
        if step == places.RESULT:
            return [one for owner in owners for one in self._results(owner)]
        if step.endswith(places.ANY_ENDING):
            return [one for owner in owners for one in self._methods(owner, path)]
        return owners

    def _methods(self, owner: Value, path: Path) -> list[Value]:
        """The methods that a computed name may pick. For a list or a dict, that may be a change."""
        start = path[-1].removesuffix(places.ANY_ENDING)
        if type(owner) is Instance:
            picked = [one for one in owner.cls.plain_methods if one.name.startswith(start)]
            return [self._method(one, owner) for one in picked]
        may_change = any(name.startswith(start) for name in idioms.CHANGING_METHODS)
        if type(owner) in (List, Dict) and may_change and path[-2].isidentifier():
            self._change(owner, Change(path[:-1], None, path[-1], False))
        return []

    def _attribute(self, owner: Value, name: str, is_inherited: bool) -> Value:
        if type(owner) is Module:
            return self._m.member(owner, name) if is_in_project(owner) else None
        if type(owner) is TensorValue and name not in idioms.SIZE_ATTRIBUTES:
            self.tensors.add(owner)
        if type(owner) is Instance and name in owner.slots:
            return owner.slots[name]
        cls = owner.cls if type(owner) is Instance else owner
        if type(cls) is not Class:
            return None
        if name == "__class__":
            return cls
        if not is_inherited:
            return self._bound(member_of(cls.mro, name), owner, cls)
        return tuple([self._bound(base.slots.get(name), owner, cls) for base in cls.mro[1:]])

    def _bound(self, member: Value, owner: Value, cls: Class) -> Value:
        if type(member) is not Descriptor:
            is_method = type(member) is Function and owner is not cls
            return self._method(member, owner) if is_method else member
        if member.kind is DescriptorKind.STATIC_METHOD:
            return member.function
        if member.kind is DescriptorKind.CLASS_METHOD:
            return self._method(member.function, cls)
        self._call(member.function, [(0, owner)])
        return None

    def _results(self, callee: Value) -> list[Value]:
        """A class's instance, or what a function hands out of its object or its outer variables."""
        if type(callee) is Class:
            is_sampled = self._sample is not None and callee is self._sample.cls
            made = self._sample if is_sampled else Instance(callee)
            return [self._made.setdefault((id(callee), 0), made)]
        if type(callee) is not Function and type(callee) is not Bound:
            return []
        if callee not in self._returned:
            # It may return its own result.
            self._returned[callee] = []
            self._returned[callee] = self._handed_out(callee)
        return self._returned[callee]

    def _handed_out(self, callee: Function | Bound) -> list[Value]:
        function = callee.function if type(callee) is Bound else callee
        if type(function) is not Function or function.source.is_stub:
            return []
        given = callee.arguments.positional if type(callee) is Bound else ()
        variables = dict(zip(syntax.layout_of(function.node).by_position, given, strict=False))
        found: dict[int, Value] = {}
        for path in uses.uses_of(function.node).returned:
            held = (
                variables[path[0]]
                if path[0] in variables
                else self._outer.variable(function, path[0])
            )
            found.update(
                {id(value): value for value in self._at(path, {path[:1]: objects_in(held)})}
            )
        return list(found.values())

    def _method(self, function: Value, owner: Value) -> Value:
        return self._made.setdefault((id(function), id(owner)), method(function, owner))

    def _are_at_stake(self, arguments: Placed) -> bool:
        """Whether any of them may change, or may change something else if it is called."""
        for _, value in arguments:
            if type(value) is Function:
                if self._outer.has_variables(value):
                    return True
            elif type(value) not in (Class, Module) or self._outer.are_globals_known:
                return True
        return False


def _implicit_methods(cls: Class) -> list[Function]:
    """Its properties and special methods that may change something."""
    own = [function for base in cls.mro if not base.is_stub for function in base.methods]
    return [one for one in own if _is_implicit(one.node) and uses.may_change(one.node)]


@syntax.remembered
def _is_implicit(node: FunctionNode) -> bool:
    name = getattr(node, "name", "")
    is_special = name.startswith("__") and name.endswith("__") and name not in _CALLED_BY_NAME
    return is_special or any(mark.endswith("property") for mark in syntax.decorator_names(node))


def _may_have(owner: Value, attribute: str | None) -> bool:
    """An empty `attribute` is one whose name is computed."""
    return type(owner) is Instance and (not attribute or attribute in owner.slots)


def _placed(arguments: Arguments) -> Placed:
    given: Placed = [*enumerate(arguments.positional), *arguments.keywords.items()]
    return [(at, one) for at, v in given if type(v) not in CONSTANT_TYPES for one in objects_in(v)]


def _shifted(arguments: Placed, count: int) -> Placed:
    return [(place + count if type(place) is int else place, value) for place, value in arguments]


def _is_plain_data(value: Value) -> bool:
    return type(value) in (List, Dict) and all(type(v) in (List, Dict) for v in inside([value]))
