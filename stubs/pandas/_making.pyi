"""Frames that are read from a file, or made of others."""

from typing import Any

from _given import array, some_count
from _helpers import certainly, is_known, surely, unknown
from pandas import _results
from pandas._tables import DataFrame, Series, table

def _are_plain(names: Any) -> Any:
    return not certainly(names, (list, tuple)) or not surely(any(type(n) is tuple for n in names))

def read_csv(filepath_or_buffer: object, sep: object = None, **options: Any) -> Any:
    # These give a reader, a series, or columns under several levels of labels.
    is_other = "chunksize" in options or "iterator" in options or "squeeze" in options
    header = options.get("header")
    if not (surely(not is_other) and is_known(header)) or isinstance(header, tuple):
        return unknown()
    columns, chosen = some_count(), options.get("usecols")
    if certainly(chosen, (list, tuple)) and not (
        "index_col" in options or "parse_dates" in options
    ):
        columns = len(set(chosen))
    # A header's repeated labels are numbered.
    is_flat = surely(not isinstance(header, list)) and _are_plain(options.get("names", ()))
    return table(_results.read_csv((some_count(), columns)), is_flat)

read_table = read_csv

def get_dummies(data: Any, *args: object, **options: object) -> Any:
    if not certainly(data, (DataFrame, Series)):
        return unknown()
    return table(array((len(data), some_count())), isinstance(data, Series) or data._is_flat)

def concat(objs: Any, axis: Any = 0, **options: Any) -> Any:
    is_plain = certainly(objs, (list, tuple)) and surely("keys" not in options)
    if not (is_plain and is_known(axis) and surely(all(isinstance(o, DataFrame) for o in objs))):
        return unknown()
    # The other axis is aligned by its labels, which are not tracked.
    if axis in (0, "index", "rows"):
        is_flat = all(part._is_flat for part in objs)
        return table(array((sum(len(part) for part in objs), some_count())), is_flat)
    return table(array((some_count(), sum(part.shape[1] for part in objs))))
