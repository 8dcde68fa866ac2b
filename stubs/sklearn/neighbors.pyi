"""Nearest neighbours."""

from typing import Any

import _given
import numpy
from _given import FLOAT
from _helpers import is_known, unknown
from sklearn import _checks
from sklearn._estimators import Classifier, Estimator, Regressor

kneighbors = _given.array

class _Neighbors(Estimator):
    def __init__(self, n_neighbors: Any = 5, *args: object, **options: object) -> None:
        self.n_neighbors = n_neighbors
    def kneighbors(
        self, X: Any = None, n_neighbors: Any = None, return_distance: Any = True
    ) -> Any:
        if not is_known(return_distance):
            return unknown()
        rows = _checks.kneighbors(_queries(X), self._features)[0]
        shape = rows, self.n_neighbors if n_neighbors is None else n_neighbors
        found = kneighbors(shape, "int64")
        return (kneighbors(shape, FLOAT), found) if return_distance else found

def _queries(X: Any) -> Any:
    """None stands for the samples of the fitting."""
    return numpy.asarray(unknown() if X is None else X)

class NearestNeighbors(_Neighbors): ...

class KNeighborsClassifier(_Neighbors, Classifier):
    def predict(self, X: Any) -> Any:
        return Classifier.predict(self, _queries(X))
    def predict_proba(self, X: Any) -> Any:
        return Classifier.predict_proba(self, _queries(X))
    def score(self, X: Any, y: Any, sample_weight: object = None) -> Any:
        return Classifier.score(self, _queries(X), y)

class KNeighborsRegressor(_Neighbors, Regressor):
    def predict(self, X: Any) -> Any:
        return Regressor.predict(self, _queries(X))
    def score(self, X: Any, y: Any, sample_weight: object = None) -> Any:
        return Regressor.score(self, _queries(X), y)
