"""Embeddings in a few dimensions."""

from typing import Any

import _given
from _given import FLOAT
from _helpers import unknown
from sklearn._estimators import Estimator

fit_transform = _given.array

class _Embedding(Estimator):
    def __init__(self, n_components: Any = 2, **options: object) -> None:
        self.n_components = n_components
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self.embedding_ = fit_transform((rows, self.n_components), FLOAT)
    def fit_transform(self, X: Any, y: object = None, **options: object) -> Any:
        self.fit(X)
        return self.embedding_ if self._makes_arrays() else unknown()

class TSNE(_Embedding): ...
class MDS(_Embedding): ...
class Isomap(_Embedding): ...
