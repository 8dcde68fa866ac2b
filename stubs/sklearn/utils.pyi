"""Shuffling several arrays alike."""

from typing import Any

from _helpers import is_known, unknown
from sklearn import _checks, _results
from sklearn._rows import taken

def shuffle(*arrays: Any, random_state: object = None, n_samples: Any = None) -> Any:
    if not (is_known(len(arrays)) and arrays):
        return unknown()
    for data in arrays[1:]:
        _checks.shuffle(len(arrays[0]), len(data))
    count = len(arrays[0]) if n_samples is None else n_samples
    found = [taken(data, count, _results.shuffle) for data in arrays]
    return found[0] if len(found) == 1 else found
