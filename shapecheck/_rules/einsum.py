"""Einstein summation: reading the subscripts, and the shape and dtype that they give."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any, TypeAlias

from shapecheck._algebra.conditions import at_least, equal
from shapecheck._algebra.dtypes import INEXACT, AnyDType
from shapecheck._algebra.shapes import Dims, Run, peel, rank_of
from shapecheck._algebra.sizes import Size, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import broadcast_size, may_be_one, with_rank
from shapecheck._rules.elements import as_dtype, dtype_of, either_dtype, promote, summed_dtype
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.products import batches, product_dtype
from shapecheck._rules.values import OPAQUE, Opaque

ELLIPSIS = "..."
# The labels of one operand's axes, of which one may be `ELLIPSIS`.
Term: TypeAlias = tuple[str, ...]

_LABEL = re.compile(r"\.\.\.|[^ ]", re.DOTALL)


def einsum(op: Op, args: Any, dtype: Any = None, optimize: Any = False) -> TensorValue:
    if len(args) < 2 or isinstance(args[0], Opaque):
        raise Undecided
    if isinstance(args[0], str):
        terms, output = _parse(op, args[0])
        operands = args[1:]
        # torch also takes the operands in one list, which an unknown argument may be.
        if not op.follows_numpy and len(operands) == 1 and not isinstance(operands[0], TensorValue):
            operands = [OPAQUE] * len(terms) if isinstance(operands[0], Opaque) else operands[0]
    else:
        terms = [_numbered(labels) for labels in args[1::2]]
        output = _numbered(args[-1]) if len(args) % 2 else None
        operands = args[: 2 * len(terms) : 2]
    if not isinstance(operands, (tuple, list)):
        raise Undecided
    if output is None:
        counts = Counter([label for term in terms for label in term if label != ELLIPSIS])
        output = (ELLIPSIS, *sorted([label for label, count in counts.items() if count == 1]))
    tensors = [as_array(op, operand) for operand in operands]
    result = contract(op, terms, output, tensors, sums_ellipsis=optimize is not False)
    return result.like(dtype=as_dtype(dtype, result.dtype))


def contract(
    op: Op,
    terms: list[Term],
    output: Term,
    operands: list[TensorValue],
    sums_ellipsis: bool = False,
) -> TensorValue:
    """The result of labelling each operand's axes by its term and keeping those of `output`."""
    if len(terms) != len(operands):
        op.fail("has subscripts for {0} operands, got {1}", len(terms), len(operands))
    sizes: dict[str, Size] = {}
    sources: dict[str, TensorValue] = {}
    batch: Dims = ()
    labelled = []
    for term, operand in zip(terms, operands, strict=True):
        found, middle = _label_axes(op, term, operand)
        labelled.append(found | {f"{i - len(middle)}{ELLIPSIS}": n for i, n in enumerate(middle)})
        if middle:
            batch = batches(op, batch, middle, sources.setdefault(ELLIPSIS, operand), operand)
        for label, size in found.items():
            source = sources.setdefault(label, operand)
            sizes[label] = _merge(op, label, sizes.get(label, 1), size, source, operand)
    dims: list[Size | Run] = []
    for index, label in enumerate(output):
        if label in output[:index]:
            op.fail("has '{0}' twice in its output", label)
        if label != ELLIPSIS and label not in sizes:
            op.fail("has '{0}' in its output but in no operand", label)
        dims += batch if label == ELLIPSIS else [sizes[label]]
    if op.follows_numpy and ELLIPSIS not in output and batch and not sums_ellipsis:
        template = "needs '...' in its output for the unlabelled axes of {0}"
        op.require(equal(rank_of(batch), 0), template, sources[ELLIPSIS])
    dtype = (
        promote(op, *operands) if op.follows_numpy else _torch_dtype(op, labelled, output, operands)
    )
    return op.tensor(dims, dtype)


def _parse(op: Op, equation: str) -> tuple[list[Term], Term | None]:
    inputs, arrow, output = equation.partition("->")
    terms = [tuple(_LABEL.findall(text)) for text in (*inputs.split(","), output)]
    for term in () if op.library.has_free_subscripts else terms:
        for label in term:
            if label != ELLIPSIS and not (label.isascii() and label.isalpha()):
                op.fail("got {0} in {1}, but subscripts are letters", repr(label), repr(equation))
    return terms[:-1], terms[-1] if arrow else None


def _numbered(labels: Any) -> Term:
    """A term of the form that follows each operand with a list of numbers."""
    if not isinstance(labels, (tuple, list)):
        raise Undecided
    if not all(label is ... or isinstance(label, int) for label in labels):
        raise Undecided
    return tuple([ELLIPSIS if label is ... else f"{label:02}" for label in labels])


def _label_axes(op: Op, term: Term, operand: TensorValue) -> tuple[dict[str, Size], Dims]:
    """The size of each label in one operand, and the axes under its ellipsis."""
    shown = (" " if any(len(label) > 1 and label != ELLIPSIS for label in term) else "").join(term)
    labels = [label for label in term if label != ELLIPSIS]
    middle: Dims = ()
    if len(labels) < len(term) - 1:
        op.fail("has more than one ellipsis in '{0}'", shown)
    if len(labels) == len(term):
        shape = with_rank(op, operand, len(term), f"operand for '{shown}'")
    else:
        template = "expects an operand with at least {0} axes for '{1}', got {2}"
        op.require(
            at_least(rank_of(operand.dims), len(labels)), template, len(labels), shown, operand
        )
        front = term.index(ELLIPSIS)
        first, middle, last = peel(operand.dims, front, len(labels) - front)
        shape = (*first, *last)
    found: dict[str, Size] = {}
    for label, size in zip(labels, shape, strict=True):
        template = "got sizes {0} and {1} for '{2}' in {3}"
        op.require_equal(found.setdefault(label, size), size, template, label, operand)
    return found, middle


def _merge(op: Op, label: str, known: Size, size: Size, *operands: TensorValue) -> Size:
    try:
        return broadcast_size(op, known, size, *operands)
    except ShapeError:
        op.clash(known, size, "got size {0} for '{2}' in {3}, but {1} in {4}", label, *operands)


def _torch_dtype(
    op: Op, labelled: list[dict[str, Any]], output: Term, operands: list[TensorValue]
) -> AnyDType:
    """torch first sums over the axes that one operand has alone, which widens integers.

    It then multiplies: as matrices, of one dtype, if a summed axis is left, or else with promotion.
    """
    dtypes = [dtype_of(op, operand) for operand in operands]
    summed = [
        {label: size for label, size in found.items() if not _is_kept(label, output)}
        for found in labelled
    ]
    if len(operands) == 1 and not any(isinstance(size, Run) for size in summed[0].values()):
        return summed_dtype(op, dtypes[0]) if summed[0] else dtypes[0]
    long = [{label for label, size in found.items() if size != 1} for found in summed]
    unsure = any(
        isinstance(size, Run) or (size != 1 and may_be_one(op, size))
        for found in summed
        for size in found.values()
    )
    for index, labels in enumerate(long):
        if labels.difference(*long[:index], *long[index + 1 :]):
            dtypes[index] = summed_dtype(op, dtypes[index])
    if len(operands) == 2 and long[0] & long[1] and not unsure:
        left, right = operands
        return product_dtype(op, left.like(dtype=dtypes[0]), right.like(dtype=dtypes[1]))
    dtype = promote(op, *dtypes)
    if dtype.members <= INEXACT or not unsure:
        return dtype
    plain = promote(op, *[operand.dtype for operand in operands])
    return either_dtype(plain, summed_dtype(op, plain))


def _is_kept(label: str, output: Term) -> bool:
    return (ELLIPSIS if label.endswith(ELLIPSIS) else label) in output
