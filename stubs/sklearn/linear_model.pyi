"""Linear models."""

from typing import Any

import _given
from _given import FLOAT, rank_is, some_count
from _helpers import certainly, unknown
from sklearn._estimators import Regressor, SingleClassifier, SingleRegressor

fit = _given.array

class _Linear(Regressor):
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        outputs = self._outputs = self._shape_of_one(y)
        self._dtype = FLOAT
        self.coef_ = fit((*outputs, features), FLOAT) if certainly(outputs, tuple) else unknown()

class LinearRegression(_Linear):
    def _shape_of_one(self, y: Any) -> Any:
        return y.shape[1:] if rank_is(y, 1) or rank_is(y, 2) else None

class Ridge(_Linear): ...
class Lasso(_Linear): ...
class ElasticNet(_Linear): ...
class SGDRegressor(SingleRegressor): ...
class BayesianRidge(SingleRegressor): ...
class HuberRegressor(SingleRegressor): ...

class _LinearClassifier(SingleClassifier):
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        SingleClassifier._learn(self, X, y, rows, features)
        self.coef_ = fit((some_count(), features), FLOAT)

class LogisticRegression(_LinearClassifier): ...
class LogisticRegressionCV(_LinearClassifier): ...
class SGDClassifier(_LinearClassifier): ...
class Perceptron(_LinearClassifier): ...
