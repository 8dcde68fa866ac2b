"""Perceptrons with hidden layers."""

from typing import Any

from _given import some_count
from sklearn._estimators import Classifier, Regressor

class MLPRegressor(Regressor): ...

class MLPClassifier(Classifier):
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self._outputs, self._classes = self._shape_of_one(y), some_count()
