"""The data sets that come with the library, and its generators."""

from typing import Any

import numpy
from _given import rank_is, some_count
from _helpers import certainly, is_known, surely, unknown
from pandas._tables import table
from sklearn import _results

class _Bunch(unknown()):
    def __init__(self, data: Any, target: Any) -> None: ...
    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key)
    def __setitem__(self, key: Any, value: Any) -> None:
        setattr(self, key, value)
    def update(self, *args: Any, **options: Any) -> None:
        for key, value in dict(*args, **options).items():
            setattr(self, key, value)

def _loaded(make: Any, shape: Any, dtype: Any, options: Any, outputs: Any = ()) -> Any:
    is_pair, as_frame = options.get("return_X_y", False), options.get("as_frame", False)
    if not is_known((is_pair, as_frame)):
        return unknown()
    data, target = make(shape, "float64"), make((shape[0], *outputs), dtype)
    if as_frame:
        data, target = table(data, True), table(target, True)
    return (data, target) if is_pair else _Bunch(data, target)

def load_iris(**options: Any) -> Any:
    return _loaded(_results.load_iris, (150, 4), "int64", options)

def load_wine(**options: Any) -> Any:
    return _loaded(_results.load_wine, (178, 13), "int64", options)

def load_breast_cancer(**options: Any) -> Any:
    return _loaded(_results.load_breast_cancer, (569, 30), "int64", options)

def load_diabetes(**options: Any) -> Any:
    return _loaded(_results.load_diabetes, (442, 10), "float64", options)

def load_linnerud(**options: Any) -> Any:
    return _loaded(_results.load_linnerud, (20, 3), "float64", options, (3,))

def fetch_california_housing(**options: Any) -> Any:
    return _loaded(_results.fetch_california_housing, (20640, 8), "float64", options)

def load_digits(*, n_class: Any = 10, **options: Any) -> Any:
    count = 1797 if surely(n_class == 10) else some_count()
    loaded = _loaded(_results.load_digits, (count, 64), "int64", options)
    if certainly(loaded, _Bunch):
        loaded.images = _results.load_digits((count, 8, 8), "float64")
    return loaded

def _total(n_samples: Any) -> Any:
    """It may be given for each class."""
    if certainly(n_samples, (list, tuple)):
        return sum(n_samples)
    return n_samples if certainly(n_samples, int) else some_count()

def _labelled(make: Any, n_samples: Any, features: Any, dtype: Any = "int64") -> Any:
    X = make((_total(n_samples), features), "float64")
    return X, make((len(X),), dtype)

def make_classification(n_samples: Any = 100, n_features: Any = 20, **options: Any) -> Any:
    if not surely(options.get("return_X_y", True)):
        return unknown()
    return _labelled(_results.make_classification, n_samples, n_features)

def make_regression(
    n_samples: Any = 100,
    n_features: Any = 100,
    *,
    n_targets: Any = 1,
    coef: Any = False,
    **options: object,
) -> Any:
    if not is_known(coef):
        return unknown()
    X = _results.make_regression((n_samples, n_features), "float64")
    outputs = () if surely(n_targets == 1) else (n_targets,)
    is_plain = is_known(n_targets) and not surely(n_samples == 1)
    y = _results.make_regression((len(X), *outputs), "float64") if is_plain else unknown()
    return (X, y, unknown()) if coef else (X, y)

def make_blobs(
    n_samples: Any = 100, n_features: Any = 2, *, centers: Any = None, **options: Any
) -> Any:
    if not surely("return_centers" not in options):
        return unknown()
    if not (certainly(centers, int) or surely(centers is None)):
        points = numpy.asarray(centers)
        n_features = points.shape[1] if rank_is(points, 2) else some_count()
    return _labelled(_results.make_blobs, n_samples, n_features)

def make_moons(n_samples: Any = 100, **options: object) -> Any:
    return _labelled(_results.make_moons, n_samples, 2)

def make_circles(n_samples: Any = 100, **options: object) -> Any:
    return _labelled(_results.make_circles, n_samples, 2)

def make_swiss_roll(n_samples: Any = 100, **options: object) -> Any:
    return _labelled(_results.make_swiss_roll, n_samples, 3, "float64")

def make_s_curve(n_samples: Any = 100, **options: object) -> Any:
    return _labelled(_results.make_s_curve, n_samples, 3, "float64")
