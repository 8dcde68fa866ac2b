"""Scores that compare predictions with the truth."""

from typing import Any

import numpy
from _given import some_count, some_float
from _helpers import certainly, surely, unknown
from sklearn import _results
from sklearn.metrics import _checks

def _score(check: Any, y_true: Any, y_pred: Any, options: Any = ()) -> Any:
    check(numpy.asarray(y_true), numpy.asarray(y_pred))
    # These may ask for a score for each class or output.
    is_one = "average" not in options and "multioutput" not in options
    return some_float() if surely(is_one) else unknown()

def accuracy_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.accuracy_score, y_true, y_pred, options)

def f1_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.f1_score, y_true, y_pred, options)

def precision_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.precision_score, y_true, y_pred, options)

def recall_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.recall_score, y_true, y_pred, options)

def jaccard_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.jaccard_score, y_true, y_pred, options)

def hamming_loss(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.hamming_loss, y_true, y_pred, options)

def mean_squared_error(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.mean_squared_error, y_true, y_pred, options)

def root_mean_squared_error(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.root_mean_squared_error, y_true, y_pred, options)

def mean_absolute_error(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.mean_absolute_error, y_true, y_pred, options)

def mean_absolute_percentage_error(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.mean_absolute_percentage_error, y_true, y_pred, options)

def median_absolute_error(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.median_absolute_error, y_true, y_pred, options)

def r2_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.r2_score, y_true, y_pred, options)

def explained_variance_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.explained_variance_score, y_true, y_pred, options)

def balanced_accuracy_score(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.balanced_accuracy_score, y_true, y_pred, options)

def matthews_corrcoef(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.matthews_corrcoef, y_true, y_pred, options)

def roc_auc_score(y_true: Any, y_score: Any, **options: Any) -> Any:
    return _score(_checks.roc_auc_score, y_true, y_score, options)

def average_precision_score(y_true: Any, y_score: Any, **options: Any) -> Any:
    return _score(_checks.average_precision_score, y_true, y_score, options)

def log_loss(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return _score(_checks.log_loss, y_true, y_pred, options)

def classification_report(y_true: Any, y_pred: Any, **options: object) -> Any:
    _score(_checks.classification_report, y_true, y_pred)
    return unknown()

def precision_recall_fscore_support(y_true: Any, y_pred: Any, **options: object) -> Any:
    _score(_checks.precision_recall_fscore_support, y_true, y_pred)
    return unknown()

def roc_curve(y_true: Any, y_score: Any, **options: object) -> Any:
    _score(_checks.roc_curve, y_true, y_score)
    return unknown()

def precision_recall_curve(y_true: Any, y_score: Any, **options: object) -> Any:
    _score(_checks.precision_recall_curve, y_true, y_score)
    return unknown()

def confusion_matrix(y_true: Any, y_pred: Any, *, labels: Any = None, **options: Any) -> Any:
    _score(_checks.confusion_matrix, y_true, y_pred)
    count = len(labels) if certainly(labels, (list, range, numpy.ndarray)) else some_count()
    return _results.confusion_matrix((count, count), "int64" if surely(not options) else None)
