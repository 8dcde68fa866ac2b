"""Scalers and encoders."""

from typing import Any

import _given
import numpy
from _given import FLOAT, some_count
from _helpers import is_known, surely, unknown
from sklearn import _checks
from sklearn._estimators import Estimator, Transformer, is_dense

fit = transform = inverse_transform = _given.array

def _scaled_dtype(values: Any) -> Any:
    if surely(values.dtype in (numpy.float32, numpy.float64)):
        return values.dtype
    return "float64" if surely(values.dtype == numpy.int64) else "float16 | " + FLOAT

class _Scaler(Transformer):
    _keeps_sparse = True

    def _result_dtype(self, values: Any) -> Any:
        return _scaled_dtype(values)
    def inverse_transform(self, X: Any, *args: object, **options: object) -> Any:
        # What it accepts differs between versions, and one column may be broadcast.
        values = numpy.asarray(X)
        if not is_dense(X):
            return unknown()
        return inverse_transform(values.shape, self._result_dtype(values))

class StandardScaler(_Scaler):
    def __init__(self, *, with_mean: Any = True, **options: object) -> None:
        self._keeps_sparse = not surely(with_mean)
        self._is_plain = surely(with_mean and "with_std" not in options)
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self._width = features
        each = fit((features,), FLOAT) if surely(self._is_plain) else unknown()
        self.mean_ = self.var_ = self.scale_ = each

class MinMaxScaler(_Scaler):
    _keeps_sparse = False

class MaxAbsScaler(_Scaler): ...
class RobustScaler(_Scaler): ...
class Normalizer(_Scaler): ...
class PowerTransformer(_Scaler): ...
class QuantileTransformer(_Scaler): ...

class PolynomialFeatures(Transformer):
    _keeps_sparse = True

    def __init__(
        self,
        degree: Any = 2,
        interaction_only: Any = False,
        include_bias: Any = True,
        order: object = "C",
    ) -> None: ...
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        degree, self._width = self.degree, some_count()
        is_plain = surely(not self.interaction_only) and is_known(self.include_bias)
        if is_plain and is_known((features, degree)) and isinstance(degree, int):
            terms = 1
            for power in range(1, degree + 1):
                terms = terms * (features + power) // power
            self._width = terms if self.include_bias else terms - 1

class OneHotEncoder(Transformer):
    def __init__(self, **options: Any) -> None:
        self._gives_arrays = not options.get("sparse_output", options.get("sparse", True))
        self.dtype = options.get("dtype", "float64")
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self._width = some_count()
    def _result_dtype(self, values: Any) -> Any:
        return self.dtype

class OrdinalEncoder(Transformer):
    def __init__(self, *, dtype: Any = "float64", **options: object) -> None: ...
    def _result_dtype(self, values: Any) -> Any:
        return self.dtype

class LabelEncoder(Estimator):
    def fit(self, y: Any) -> Any:
        values = numpy.asarray(y)
        _checks.LabelEncoder(values)
        self.classes_ = fit((some_count(),), values.dtype)
        return self._fitted()
    def transform(self, y: Any) -> Any:
        count = _checks.LabelEncoder(numpy.asarray(y))
        return transform((count,), "float64" if surely(count == 0) else "int64")
    def fit_transform(self, y: Any) -> Any:
        return self.fit(y).transform(y).astype("int64")
    def inverse_transform(self, y: Any) -> Any:
        return inverse_transform((_checks.LabelEncoder(numpy.asarray(y)),))

def normalize(X: Any, norm: object = "l2", **options: Any) -> Any:
    values = numpy.asarray(X)
    shape = _checks.normalize(values)
    if not (is_dense(X) and surely("return_norm" not in options)):
        return unknown()
    return _given.array(shape, _scaled_dtype(values))

def scale(X: Any, *args: object, **options: object) -> Any:
    values = numpy.asarray(X)
    return _given.array(values.shape, _scaled_dtype(values)) if is_dense(X) else unknown()

def minmax_scale(X: Any, *args: object, **options: object) -> Any:
    return scale(X)
