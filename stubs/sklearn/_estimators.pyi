"""What estimators share. `_features` is the number that the last fitting saw."""

from typing import Any

import numpy
from _given import FLOAT, array, rank_is, some_count, some_float, some_shape
from _helpers import certainly, surely, unknown
from pandas._tables import DataFrame
from sklearn import _checks, _output

predict = predict_proba = transform = inverse_transform = fit = array

def floating(values: Any) -> Any:
    """The dtype of what is computed from `values`."""
    return "float64" if surely(values.dtype in (numpy.float64, numpy.int64)) else FLOAT

def is_dense(X: Any) -> Any:
    return certainly(X, (numpy.ndarray, list, DataFrame))

# The unknown base stands for the rest of the class, so no attribute is taken to be missing.
class Estimator(unknown()):
    _is_container = True
    _features = None
    # Whether `y` must have one value for each sample.
    _is_single = False
    _gives_arrays = True

    def __new__(cls, *args: object, **options: object) -> Any:
        self = object.__new__(cls)
        # Code that is not followed makes this unknown. It may keep the estimator, and fit it later.
        self._is_private = True
        return self
    def __init__(self, *args: object, **options: object) -> None:
        return None
    def __setattr__(self, name: Any, value: Any) -> None:
        if surely(self._features is not None and name.endswith("_")):
            # What it has learnt is being set by hand.
            self._features = self._outputs = None
        object.__setattr__(self, name, value)
    def fit(self, X: Any, y: Any = None, *args: object, **options: object) -> Any:
        X, y = numpy.asarray(X), self._targets(y)
        sizes = _checks.fit(X, None, y, self._is_single)
        self._features, self.n_features_in_ = None, sizes[1]
        self._learn(X, y, sizes[0], sizes[1])
        self._features = sizes[1]
        return self._fitted()
    def _fitted(self) -> Any:
        if not surely(self._is_private):
            unknown()(self)
        return self
    def set_output(self, **options: object) -> Any:
        self._gives_arrays = False
        return self
    def _makes_arrays(self) -> Any:
        return surely(self._gives_arrays and self._is_private and _output.SETTINGS["is_default"])
    def set_params(self, **options: Any) -> Any:
        for name in options:
            setattr(self, name, options[name])
        return self
    def score(self, X: Any, y: Any = None, *args: object, **options: object) -> Any:
        _checks.score(numpy.asarray(X), self._features, self._targets(y))
        return some_float()
    def _targets(self, y: Any) -> Any:
        return None
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        return None

    partial_fit = fit

class _Predictor(Estimator):
    """`_outputs` is the shape of one prediction."""

    _outputs = _dtype = None

    def _targets(self, y: Any) -> Any:
        return numpy.asarray(y)
    def _shape_of_one(self, y: Any) -> Any:
        if self._is_single or rank_is(y, 1):
            return ()
        # Estimators and versions differ on whether a single column stays one.
        return y.shape[1:] if rank_is(y, 2) and surely(y.shape[1] > 1) else None
    def predict(self, X: Any, *args: object, **options: object) -> Any:
        rows = _checks.predict(numpy.asarray(X), self._features)[0]
        if not (certainly(self._outputs, tuple) and surely(not args and not options)):
            return unknown()
        return predict((rows, *self._outputs), self._dtype)

class Regressor(_Predictor):
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self._outputs, self._dtype = self._shape_of_one(y), FLOAT

class Classifier(_Predictor):
    _classes = None

    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self._outputs, self._dtype, self._classes = self._shape_of_one(y), y.dtype, some_count()
    def partial_fit(self, X: Any, y: Any, *args: object, **options: object) -> Any:
        Estimator.fit(self, X, y)
        # Its labels are the `classes` of the first call, whose dtype may not be that of `y`.
        self._dtype = None
        return self
    def predict_proba(self, X: Any) -> Any:
        rows = _checks.predict_proba(numpy.asarray(X), self._features)[0]
        # With several outputs, it may be a list with an array for each.
        if not surely(self._outputs == ()):
            return unknown()
        return predict_proba((rows, self._classes), FLOAT)
    def decision_function(self, X: Any) -> Any:
        rows = _checks.decision_function(numpy.asarray(X), self._features)[0]
        return array((rows, *some_shape()), FLOAT)

    predict_log_proba = predict_proba

class SingleRegressor(Regressor):
    _is_single = True

class SingleClassifier(Classifier):
    _is_single = True

class Transformer(Estimator):
    """`_width` is the number of columns that it makes."""

    _width = None
    # Whether a sparse input gives a sparse result.
    _keeps_sparse = False

    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self._width = features
    def fit_transform(self, X: Any, y: Any = None, **options: object) -> Any:
        self.fit(X, y)
        return self.transform(X)
    def transform(self, X: Any, *args: object, **options: object) -> Any:
        values = numpy.asarray(X)
        rows = _checks.transform(values, self._features)[0]
        if not (self._makes_arrays() and (is_dense(X) or surely(not self._keeps_sparse))):
            return unknown()
        width = self._columns()
        width = width if certainly(width, int) else some_count()
        return transform((rows, width), self._result_dtype(values))
    def _columns(self) -> Any:
        return None if self._features is None else self._width
    def _result_dtype(self, values: Any) -> Any:
        return floating(values)

class Reducer(Transformer):
    def __init__(self, n_components: Any = None, **options: object) -> None:
        self.n_components = n_components
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        count = self.n_components
        # Some keep fewer components than they are asked for, if the data has no more.
        is_met = certainly(count, int) and not (surely(count > features) or surely(count > rows))
        self.n_components_ = count if is_met else some_count()
        self.components_ = fit((self.n_components_, features), floating(X))
    def _columns(self) -> Any:
        """A program may keep fewer components after the fitting."""
        return len(self.components_)
    def _result_dtype(self, values: Any) -> Any:
        return values.dtype if surely(values.dtype == numpy.float64) else FLOAT
    def inverse_transform(self, X: Any) -> Any:
        values = numpy.asarray(X)
        if not (rank_is(values, 2) and certainly(self._features, int)):
            return unknown()
        rows = _checks.inverse_transform(values, self._columns())[0]
        return inverse_transform((rows, self._features), FLOAT)

class Clusterer(Estimator):
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self.labels_ = fit((rows,), "int32 | int64")
    def fit_predict(self, X: Any, y: object = None, **options: object) -> Any:
        self.fit(X)
        return self.labels_
    def predict(self, X: Any, *args: object, **options: object) -> Any:
        return predict((_checks.predict(numpy.asarray(X), self._features)[0],), "int32 | int64")
