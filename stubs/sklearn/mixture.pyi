"""Mixtures of Gaussians."""

from typing import Any

import _given
import numpy
from _given import FLOAT
from sklearn import _checks
from sklearn._estimators import Clusterer

fit = predict_proba = _given.array

class GaussianMixture(Clusterer):
    def __init__(self, n_components: Any = 1, **options: object) -> None:
        self.n_components = n_components
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self.means_ = fit((self.n_components, features), FLOAT)
        self.weights_ = fit((self.n_components,), FLOAT)
    def fit_predict(self, X: Any, y: object = None) -> Any:
        return self.fit(X).predict(X)
    def predict_proba(self, X: Any) -> Any:
        rows = _checks.predict_proba(numpy.asarray(X), self._features)[0]
        return predict_proba((rows, self.n_components), FLOAT)
