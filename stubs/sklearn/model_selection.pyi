"""Splitting samples between training and testing."""

from typing import Any

from _given import some_count
from _helpers import is_known, unknown
from _markers import rule
from sklearn import _checks, _results
from sklearn._rows import taken

@rule("samples.split")
def _sizes(count: object, test_size: object, train_size: object) -> Any: ...
@rule("samples.fold")
def _fold(count: object, folds: object) -> Any: ...
def train_test_split(
    *arrays: Any, test_size: Any = None, train_size: Any = None, **options: object
) -> Any:
    if not (is_known(len(arrays)) and arrays):
        return unknown()
    for data in arrays[1:]:
        _checks.train_test_split(len(arrays[0]), len(data))
    sizes = _sizes(len(arrays[0]), test_size, train_size)
    return [
        taken(data, count, _results.train_test_split)
        for data in arrays
        for count in (sizes[0], sizes[1])
    ]

class _Splitter(unknown()):
    def __init__(self, n_splits: Any = 5, *args: object, **options: object) -> None:
        self.n_splits = n_splits
    def get_n_splits(self, *args: object, **options: object) -> Any:
        return self.n_splits
    def split(self, X: Any, y: Any = None, groups: object = None) -> Any:
        if y is not None:
            _checks.split(len(X), len(y))
        # The splits are alike, so one stands for them all.
        return iter([self._indices(len(X)) for _ in range(some_count())])
    def _indices(self, count: Any) -> Any:
        sizes = self._sizes(count)
        return _results.split((sizes[0],), "int64"), _results.split((sizes[1],), "int64")
    def _sizes(self, count: Any) -> Any:
        return _fold(count, self.n_splits)

class KFold(_Splitter): ...
class StratifiedKFold(_Splitter): ...

class GroupKFold(_Splitter):
    def _sizes(self, count: Any) -> Any:
        return _fold(count, None)

class StratifiedGroupKFold(GroupKFold): ...

class TimeSeriesSplit(_Splitter):
    def _sizes(self, count: Any) -> Any:
        return some_count(), some_count()

class ShuffleSplit(_Splitter):
    def __init__(
        self, n_splits: Any = 10, test_size: Any = None, train_size: Any = None, **options: object
    ) -> None: ...
    def _sizes(self, count: Any) -> Any:
        is_default = self.test_size is None and self.train_size is None
        return _sizes(count, 0.1 if is_default else self.test_size, self.train_size)

class StratifiedShuffleSplit(ShuffleSplit): ...
