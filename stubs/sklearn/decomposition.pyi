"""Projections onto a few components."""

from typing import Any

import _given
from _given import some_count
from _helpers import certainly, surely
from sklearn import _checks
from sklearn._estimators import Reducer, floating

fit = _given.array

class PCA(Reducer):
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        count = self.n_components
        if certainly(count, int):
            _checks.PCA(count, X)
        elif count is None:
            count = min(rows, features)
        else:
            count = some_count()
        self.n_components_ = count
        self.components_ = fit((count, features), floating(X))
        self.explained_variance_ = self.explained_variance_ratio_ = fit((count,), floating(X))
        self.mean_ = fit((features,), floating(X))

class IncrementalPCA(Reducer): ...

class FastICA(Reducer):
    def __init__(self, n_components: Any = None, *, whiten: Any = True, **options: object) -> None:
        # Without whitening, it keeps them all.
        self.n_components = n_components if surely(bool(whiten)) else None

class FactorAnalysis(Reducer): ...
class NMF(Reducer): ...

class TruncatedSVD(Reducer):
    def __init__(self, n_components: Any = 2, **options: object) -> None:
        self.n_components = n_components
