"""Tables of data with one row for each sample, as scikit-learn and pandas require them."""

from __future__ import annotations

from math import ceil, floor
from typing import Any

from shapecheck._algebra.conditions import at_least
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Size, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, with_rank
from shapecheck._rules.op import Op
from shapecheck._rules.values import Opaque

# The largest share for testing that is taken to leave more samples for training.
_MINOR_SHARE = 0.4


def matrix(
    op: Op, X: TensorValue, features: Any = None, y: Any = None, is_single: Any = False
) -> tuple[Size, Size]:
    """The rows and columns of `X`. `features` is the number that it was fitted with, if known."""
    rows, columns = with_rank(op, X, 2, "X, with a row for each sample")
    if features is not None and not isinstance(features, Opaque):
        op.require_equal(features, columns, "expects {0} features as in fitting, got {1} in {2}", X)
    if isinstance(y, TensorValue):
        paired(op, X, y)
        if is_single is True:
            column(op, y)
    return rows, columns


def column(op: Op, y: TensorValue) -> Size:
    """The length of `y`, which must have one value for each sample."""
    if not y.has_run:
        if y.ndim not in (1, 2):
            op.fail("expects one value for each sample, got {0}", y)
        op.require_equal(1, _width(y), "expects one value for each sample, got {1} in {2}", y)
    return _rows(y)


def paired(op: Op, first: TensorValue, second: TensorValue, kind: str = "rows") -> None:
    """Both have the same rows. "outputs" must have the same columns too, and "columns" just one."""
    template = "expects the same number of samples, got {0} in {2} and {1} in {3}"
    op.require_equal(_rows(first), _rows(second), template, first, second)
    if kind == "columns":
        column(op, first)
        column(op, second)
    elif kind == "outputs" and all(not a.has_run and a.ndim in (1, 2) for a in (first, second)):
        template = "expects as many values for each sample, got {0} in {2} and {1} in {3}"
        op.require_equal(_width(first), _width(second), template, first, second)


def components(op: Op, count: Size, X: TensorValue) -> None:
    for size in X.shape:
        op.require_at_least(size, count, "cannot keep {1} components of {2}", X)


def same_count(op: Op, expected: Any, got: Any, what: str) -> None:
    op.require_equal(as_size(expected), as_size(got), "expects {0} {2}, got {1}", what)


def split(op: Op, count: Any, test_size: Any, train_size: Any) -> tuple[Size, Size]:
    """How many of `count` samples go to training and to testing."""
    whole = as_size(count)
    if test_size is None and train_size is None:
        test_size = 0.25
    train, test = _part(whole, train_size, floor), _part(whole, test_size, ceil)
    if train_size is None:
        train = whole - test
    elif test_size is None:
        test = whole - train
    share = 1 - train_size if test_size is None and type(train_size) is float else test_size
    is_minor = (
        type(share) is float and share <= _MINOR_SHARE and (train_size is None or test_size is None)
    )
    return _sides(op, train, test, is_minor)


def fold(op: Op, count: Any, folds: Any) -> tuple[Size, Size]:
    """The sizes of one of `folds` splits, whose test sets differ by one sample at most."""
    whole = as_size(count)
    test: Size = unknown_size()
    if type(whole) is type(folds) is int and folds > 0:
        test = whole // folds + (unknown_size(high=1) if whole % folds else 0)
    return _sides(op, whole - test, test, type(folds) is int and folds * _MINOR_SHARE >= 1)


def _sides(op: Op, train: Size, test: Size, is_minor: bool) -> tuple[Size, Size]:
    # Only a handful of samples could make the two sides equal, which would hide mixing them up.
    for condition in (at_least(test, 1), at_least(train, test + 1 if is_minor else 1)):
        op.learn(condition)
    return train, test


def _part(whole: Size, size: Any, rounded: Any) -> Size:
    if type(size) is float and isinstance(whole, int) and 0 < size < 1:
        return int(rounded(size * whole))
    return unknown_size() if size is None or isinstance(size, (float, Opaque)) else as_size(size)


def _rows(array: TensorValue) -> Size:
    first = array.dims[0] if array.dims else Run()
    return unknown_size() if isinstance(first, Run) else first


def _width(array: TensorValue) -> Size:
    return array.shape[1] if array.ndim > 1 else 1
