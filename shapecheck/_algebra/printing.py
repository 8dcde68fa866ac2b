"""Sizes, dtypes and tensors in the notation that users write."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck._algebra.conditions import AllOf, Condition, NonNegative, Not, Zero, negate
from shapecheck._algebra.dtypes import FAMILIES, OTHER, AnyDType
from shapecheck._algebra.equations import as_multiple
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import (
    Atom,
    Compound,
    Expr,
    Kind,
    Monomial,
    Size,
    Symbol,
    from_terms,
)
from shapecheck._algebra.tensors import TensorValue

Namer = Callable[[Symbol], str]


def declared_name(symbol: Symbol) -> str:
    return "" if symbol.kind is Kind.UNDECLARED else symbol.name


def any_name(symbol: Symbol) -> str:
    """Messages also show the parameter that an undeclared size came from."""
    return symbol.name


def format_size(size: Size, name: Namer = declared_name) -> str:
    if isinstance(size, int):
        return str(size) if size.bit_length() < 256 else "Any"
    if not all(map(name, size.symbols)):
        return "Any"
    text = ""
    for monomial, factor in sorted(size.terms, key=lambda term: term[1] < 0):
        sign = (" + " if text else "") if factor > 0 else (" - " if text else "-")
        text += sign + _format_term(monomial, abs(factor), name, bare=sign != "-")
    return text


def format_dims(dims: Dims, name: Namer = declared_name) -> list[str]:
    return [
        (f"*{dim.name}" if dim.name else "...") if isinstance(dim, Run) else format_size(dim, name)
        for dim in dims
    ]


def format_dtype(dtype: AnyDType) -> str:
    families = (name for name, members in FAMILIES.items() if members == dtype.members)
    return dtype.name or next(families, "Any")


def format_tensor(tensor: TensorValue, facts: Facts, name: Namer = declared_name) -> str:
    dtype = facts.resolve_dtype(tensor.dtype)
    parts = [tensor.library.other_dtype if dtype is OTHER else format_dtype(dtype)]
    parts += format_dims(facts.resolve_dims(tensor.dims), name)
    return f"{tensor.library.notation}[{', '.join(parts)}]"


def format_condition(condition: Condition, name: Namer = declared_name) -> str:
    """A condition on sizes as Python source."""
    if isinstance(condition, AllOf):
        return " and ".join(format_condition(claim, name) for claim in condition.claims)
    if isinstance(condition, Not) and isinstance(condition.claim, AllOf):
        choices = (format_condition(negate(claim), name) for claim in condition.claim.claims)
        return f"({' or '.join(choices)})"
    if isinstance(condition, Not):
        return format_condition(condition.claim, name).replace("==", "!=")
    if not isinstance(condition, (Zero, NonNegative)):
        return str(condition) if isinstance(condition, bool) else "Any"
    if isinstance(condition, Zero) and (multiple := as_multiple(condition.size)):
        quotient = next(atom for atom in multiple[0] if isinstance(atom, Compound))
        return f"{_operand(quotient.left, name)} % {_operand(quotient.right, name)} == 0"
    left = from_terms([term for term in condition.size.terms if term[1] > 0])
    right = left - condition.size
    sign = "==" if isinstance(condition, Zero) else ">="
    if isinstance(left, int):
        left, right, sign = right, left, sign.replace(">", "<")
    return f"{format_size(left, name)} {sign} {format_size(right, name)}"


def _format_term(monomial: Monomial, factor: int, name: Namer, bare: bool) -> str:
    alone = bare and len(monomial) == 1 and factor == 1
    parts = [format_size(factor)] if factor != 1 or not monomial else []
    return " * ".join(parts + [_format_atom(atom, name, alone) for atom in monomial])


def _format_atom(atom: Atom, name: Namer, alone: bool) -> str:
    if isinstance(atom, Symbol):
        return name(atom)
    assert isinstance(atom, Compound)
    if atom.operator != "//":
        return f"{atom.operator}({format_size(atom.left, name)}, {format_size(atom.right, name)})"
    text = f"{_operand(atom.left, name)} // {_operand(atom.right, name)}"
    return text if alone else f"({text})"


def _operand(size: Size, name: Namer) -> str:
    text = format_size(size, name)
    return f"({text})" if isinstance(size, Expr) and not isinstance(size.atom, Symbol) else text
