"""Checks one call of a function against its contract."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecheck._notation import ShapeCheckError
from shapecheck._rules.op import ShapeError
from shapecheck._runtime.bindings import NOTHING_BOUND, Bindings, Clause, bind
from shapecheck._runtime.contracts import Contract
from shapecheck._runtime.observing import evaluate, observe
from shapecheck._runtime.reading import MISSING


class Call:
    """One running call. Making it checks the arguments."""

    __slots__ = ("args", "contract", "earlier", "known", "kwargs")

    def __init__(self, contract: Contract, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.contract, self.args, self.kwargs = contract, args, kwargs
        # For each `expect` that has run, its place in the code and what was known before it.
        self.earlier: list[tuple[int, Bindings]] = []
        clause, getters = contract.arguments
        seen = tuple([observe(spec, get(args, kwargs)) for spec, get in getters])
        self.known = self._bind(NOTHING_BOUND, clause, seen)

    def check_result(self, value: Any) -> Any:
        clause = self.contract.result
        if (seen := observe(clause.subjects[0][1], value)) is not None:
            self._bind(self.known, clause, (seen,))
        elif made := self.contract.made_fields:
            self._check_fields(*made)
        return value

    def _check_fields(self, clause: Clause, names: list[str]) -> None:
        """A field that is still None, or not yet set, is to be filled in later."""
        values = [getattr(self.args[0], name, None) for name in names]
        seen = [
            None if value is None else observe(spec, value)
            for (_, spec), value in zip(clause.subjects, values, strict=True)
        ]
        self._bind(NOTHING_BOUND, clause, tuple(seen), self._find_field)

    def _find_field(self, name: str) -> Any:
        is_field = name in self.args[0].__dataclass_fields__ and hasattr(self.args[0], name)
        return getattr(self.args[0], name) if is_field else self._find(name)

    def rewind(self, place: int) -> None:
        """Before an `expect`. In a loop, the names that the last round added are free again."""
        while self.earlier and self.earlier[-1][0] >= place:
            _, self.known = self.earlier.pop()
        self.earlier.append((place, self.known))

    def _bind(
        self,
        known: Bindings,
        clause: Clause,
        seen: tuple[Any, ...],
        find: Callable[[str], Any] | None = None,
    ) -> Bindings:
        values = evaluate(clause.expressions, find or self._find) if clause.expressions else ()
        try:
            return bind(known, clause, seen, values)
        except ShapeError as error:
            raise broken(self.contract.label, error) from None

    def _find(self, name: str) -> Any:
        contract = self.contract
        if name not in contract.getters:
            return contract.scope.find(name)
        value = contract.getters[name](self.args, self.kwargs)
        return contract.signature.parameters[name].default if value is MISSING else value


def broken(label: str, error: ShapeError) -> ShapeCheckError:
    return ShapeCheckError(f"{label} {error.text}  [{error.code}]")
