"""Frames and series. Labels are not tracked, so whatever depends on them gets a new size.

`_cells` is an array of the same shape. `_is_flat` says that each label surely names one column,
which it does not if labels repeat or have several levels.
"""

from typing import Any

import numpy
from _given import array, rank_is, some_count
from _helpers import certainly, is_known, surely, unknown
from pandas import _checks

values = Indexing = array

def table(cells: Any, is_flat: Any = False) -> Any:
    """The frame or series that has these cells."""
    if not (rank_is(cells, 1) or rank_is(cells, 2)):
        return unknown()
    made = object.__new__(Series if cells.ndim == 1 else DataFrame)
    made._hold(cells)
    made._label(is_flat)
    return made

def _are_distinct(labels: Any) -> Any:
    if not certainly(labels, (list, tuple)):
        return certainly(labels, range)
    is_plain = surely(all(isinstance(label, (str, int)) for label in labels))
    return is_plain and surely(len(set(labels)) == len(labels))

def _is_all(key: Any) -> Any:
    return certainly(key, slice) and surely(key.start is None and key.stop is None and not key.step)

def _is_mask(key: Any) -> Any:
    cells = key._cells if certainly(key, Series) else key
    return certainly(cells, numpy.ndarray) and surely(cells.dtype == numpy.bool)

def _are_names(key: Any) -> Any:
    return certainly(key, list) and surely(all(isinstance(label, str) for label in key))

def _is_range(key: Any) -> Any:
    """Whether it is a slice by position."""
    ends = (int, type(None))
    return certainly(key, slice) and certainly(key.start, ends) and certainly(key.stop, ends)

def _is_number(value: Any) -> Any:
    return certainly(value, (int, float)) or surely(getattr(value, "ndim", None) == 0)

def _is_row(row: Any) -> Any:
    is_sequence = certainly(row, (list, tuple))
    return is_sequence and surely(all(isinstance(item, (int, float, str)) for item in row))

def _has_flat_labels(data: Any) -> Any:
    """Whether a frame that is made of `data` has."""
    if certainly(data, dict):
        return _are_distinct(list(data))
    if certainly(data, list):
        return surely(all(_is_row(row) for row in data))
    return surely(data is None) or certainly(data, numpy.ndarray)

def _fills(value: Any, rows: Any) -> Any:
    """Whether `value` is surely one for all of these rows, or one for each."""
    if _is_number(value) or certainly(value, str):
        return True
    return certainly(value, (list, numpy.ndarray, _Table)) and surely(len(value) == rows)

def _count(key: Any, length: Any) -> Any:
    """The axis that positions leave of one, as a shape. None if that is not known."""
    if certainly(key, (int, slice, list, range, numpy.ndarray)):
        found = array((length,), "bool")[key]
        return found.shape if is_known(found.ndim) else None
    return None

class _ByPosition:
    def __init__(self, owner: Any) -> None: ...
    def __getitem__(self, key: Any) -> Any:
        cells = self.owner._cells
        keys = key if certainly(key, tuple) else (key,)
        if not (is_known(cells.ndim) and surely(0 < len(keys) <= cells.ndim)):
            return unknown()
        rows = _count(keys[0], len(cells))
        rest = _count(keys[1], cells.shape[1]) if len(keys) == 2 else cells.shape[1:]
        if rows is None or rest is None:
            return unknown()
        # A list of positions may repeat one.
        is_flat = (len(keys) == 1 or certainly(keys[1], slice)) and self.owner._is_flat
        return table(Indexing((*rows, *rest), self.owner._dtype()), is_flat)
    def __setitem__(self, key: object, value: Any) -> None:
        self.owner._hold(array(self.owner.shape))

class _ByLabel:
    def __init__(self, owner: Any) -> None: ...
    def __getitem__(self, key: Any) -> Any:
        owner = self.owner
        is_pair = certainly(key, tuple) and surely(len(key) == 2) and certainly(owner, DataFrame)
        rows, chosen = key if is_pair else (key, slice(None))
        if not (certainly(rows, (slice, list)) or _is_mask(rows)):
            return unknown()
        if not _is_all(rows):
            owner = owner._with_rows(some_count())
        if _is_all(chosen):
            return owner.copy()
        if certainly(chosen, slice) or _is_mask(chosen):
            return owner._like(Indexing((len(owner), some_count()), owner._dtype()))
        return owner[chosen] if certainly(chosen, str) or _are_names(chosen) else unknown()
    def __setitem__(self, key: object, value: Any) -> None:
        # A new label adds a row or a column.
        self.owner._blur()

class _Table:
    _is_container = True
    # NumPy's functions give tables back, and align them by their labels.
    __array_priority__ = 1000

    def _hold(self, cells: Any) -> None:
        object.__setattr__(self, "_cells", cells)
    def _label(self, is_flat: Any) -> None:
        object.__setattr__(self, "_is_flat", is_flat)
    def _like(self, cells: Any) -> Any:
        return table(cells, self._is_flat)
    def _blur(self) -> None:
        rest = (some_count(),) if isinstance(self, DataFrame) else ()
        self._hold(array((some_count(), *rest)))
    def _dtype(self) -> Any:
        """That of a part. A dtype that is not known may be a mixture, whose parts differ."""
        dtype = self._cells.dtype
        is_one = surely(dtype == numpy.float64) or surely(dtype == numpy.float32)
        return dtype if is_one or surely(dtype == numpy.int64) else None
    def _with_rows(self, count: Any) -> Any:
        return self._like(array((count, *self._cells.shape[1:]), self._dtype()))
    def _result(self, cells: Any, options: Any) -> Any:
        """What a method that takes `inplace` gives."""
        in_place = options.get("inplace", False)
        if not is_known(in_place):
            self._blur()
        elif in_place:
            self._hold(cells)
        else:
            return self._like(cells)
        return unknown()
    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: Any, value: Any) -> None:
        if not surely(name != "columns"):
            self._label(surely(name == "columns") and _are_distinct(value))
        if not surely(name in ("columns", "index", "name")):
            # It may name a column.
            self._hold(array(self._cells.shape))
    def __len__(self) -> int:
        return len(self._cells)
    def __array__(self, *args: object, **options: object) -> Any:
        return self.to_numpy()
    @property
    def shape(self) -> Any:
        return self._cells.shape
    @property
    def ndim(self) -> Any:
        return self._cells.ndim
    @property
    def size(self) -> Any:
        return self._cells.size
    @property
    def values(self) -> Any:
        return self.to_numpy()
    @property
    def iloc(self) -> Any:
        return _ByPosition(self)
    @property
    def iat(self) -> Any:
        return _ByPosition(self)
    @property
    def loc(self) -> Any:
        return _ByLabel(self)
    @property
    def at(self) -> Any:
        return _ByLabel(self)
    def to_numpy(self, dtype: Any = None, *args: object, **options: object) -> Any:
        return values(self._cells.shape, self._dtype() if dtype is None else dtype)
    def copy(self, deep: object = True) -> Any:
        return self._like(self._cells)
    def astype(self, dtype: Any, *args: object, **options: object) -> Any:
        return self._like(array(self._cells.shape, dtype))
    def head(self, n: Any = 5) -> Any:
        return self.iloc[:n]
    def tail(self, n: Any = 5) -> Any:
        return self.iloc[-n:] if surely(n != 0) else self._with_rows(some_count())
    def sample(self, n: Any = None, frac: Any = None, **options: Any) -> Any:
        if not surely("axis" not in options):
            return unknown()
        if surely(frac == 1):
            return self.copy()
        return self._with_rows(n if certainly(n, int) else some_count())
    def pipe(self, func: Any, *args: Any, **options: Any) -> Any:
        result = func(self.copy(), *args, **options)
        # Before version 3, the function was given this very object.
        self._blur()
        self._label(False)
        return result
    def update(self, other: Any, *args: object, **options: object) -> None:
        self._hold(array(self._cells.shape))
    def _reordered(self, *args: object, **options: Any) -> Any:
        return self._result(self._cells, options)
    def _relabelled(self, *args: object, **options: Any) -> Any:
        result = self._reordered(**options)
        if not surely(not options.get("inplace", False)):
            self._label(False)
        elif certainly(result, _Table):
            result._label(False)
        return result
    def _refilled(self, *args: object, **options: Any) -> Any:
        return self._result(array(self._cells.shape), options)
    def _filtered(self, *args: object, **options: Any) -> Any:
        if surely(options.get("axis", 0) == 0):
            shape = (some_count(), *self._cells.shape[1:])
            return self._result(array(shape, self._dtype()), options)
        return self._changed(**options)
    def dropna(self, axis: Any = 0, *args: object, **options: Any) -> Any:
        return self._filtered(axis=axis, **options)
    def _changed(self, *args: object, **options: Any) -> Any:
        if not surely(not options.get("inplace", False)):
            self._blur()
        return unknown()
    def _arithmetic(self, other: Any) -> Any:
        if _is_number(other):
            return self._like(array(self._cells.shape))
        return unknown()
    def _comparison(self, other: Any) -> Any:
        if _is_number(other) or certainly(other, str) or isinstance(self, Series):
            return self._like(array(self._cells.shape, "bool"))
        return unknown()
    def _logic(self, other: Any) -> Any:
        if _is_mask(self) and _is_mask(other):
            return self._like(array((some_count(),), "bool"))
        return unknown()
    def isna(self, *args: object) -> Any:
        return self._like(array(self._cells.shape, "bool"))
    def __invert__(self) -> Any:
        return self.copy()
    def __neg__(self) -> Any:
        return self.copy()

    sort_values = sort_index = rename_axis = _reordered
    rename = set_axis = _relabelled
    fillna = ffill = bfill = pad = backfill = interpolate = replace = clip = _refilled
    where = mask = abs = round = _refilled
    drop_duplicates = query = _filtered
    drop = reset_index = set_index = eval = _changed
    isnull = notna = notnull = isin = isna
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _arithmetic
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = _arithmetic
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _comparison
    __and__ = __or__ = __xor__ = _logic

class Series(_Table):
    def __init__(self, data: Any = None, index: Any = None, *args: Any, **options: Any) -> None:
        self._label(False)
        if certainly(data, (list, tuple, range, numpy.ndarray)) and surely(index is None):
            self._hold(array((len(data),)))
        else:
            self._blur()
    def __iter__(self) -> Any:
        return iter(self.tolist())
    def __getitem__(self, key: Any) -> Any:
        if _is_range(key):
            return self.iloc[key]
        return self._with_rows(some_count()) if _is_mask(key) else unknown()
    def __setitem__(self, key: object, value: Any) -> None:
        self._blur()
    def __delitem__(self, key: object) -> None:
        self._blur()
    def pop(self, item: object) -> Any:
        self._blur()
        return unknown()
    def tolist(self) -> Any:
        return [unknown() for _ in range(len(self._cells))]
    def to_frame(self, name: object = None) -> Any:
        return table(array((len(self._cells), 1), self._dtype()), True)
    def map(self, arg: Any = None, *args: object, **options: object) -> Any:
        return table(array(self._cells.shape))
    def unique(self) -> Any:
        return array((some_count(),), self._dtype())
    def nunique(self, dropna: object = True) -> int: ...
    def reset_index(self, level: object = None, **options: Any) -> Any:
        if surely(options.get("drop", False)):
            return self._reordered(**options)
        return self._changed(**options)

    to_list = tolist

class DataFrame(_Table):
    def __init__(
        self, data: Any = None, index: Any = None, columns: Any = None, *args: Any, **options: Any
    ) -> None:
        self._blur()
        self._label(_are_distinct(columns) or (surely(columns is None) and _has_flat_labels(data)))
        if certainly(data, numpy.ndarray) and (rank_is(data, 1) or rank_is(data, 2)):
            width = data.shape[1] if data.ndim == 2 else 1
            dtype = options.get("dtype", data.dtype) if surely(not args) else None
            # An array of one axis and unknown dtype may hold records.
            if data.ndim == 2 or surely(data.dtype in (numpy.float64, numpy.float32, numpy.int64)):
                self._hold(array((len(data), width), dtype))
                if _are_names(columns):
                    _checks.DataFrame(width, len(columns), "labels, one for each column")
        elif certainly(data, dict) and surely(columns is None and index is None):
            parts = list(data.values())
            is_plain = all(isinstance(part, (list, range, numpy.ndarray)) for part in parts)
            if is_known(len(parts)) and parts and surely(is_plain):
                for part in parts:
                    _checks.DataFrame(len(parts[0]), len(part), "values in each column")
                self._hold(array((len(parts[0]), len(parts))))
        elif certainly(data, list) and surely(all(_is_row(row) for row in data)):
            if surely(len(data) > 1 and all(len(row) == len(data[0]) for row in data)):
                self._hold(array((len(data), len(data[0]))))
        elif _are_names(columns):
            self._hold(array((some_count(), len(columns))))
    def __getitem__(self, key: Any) -> Any:
        if not rank_is(self._cells, 2):
            return unknown()
        rows = len(self._cells)
        is_flat = surely(self._is_flat)
        if certainly(key, (str, int)):
            return table(Indexing((rows,), self._dtype())) if is_flat else unknown()
        if _are_names(key) or (certainly(key, list) and surely(all(type(k) is int for k in key))):
            width = len(key) if is_flat else some_count()
            return table(Indexing((rows, width), self._dtype()), is_flat and _are_distinct(key))
        if _is_range(key):
            return self.iloc[key]
        if _is_mask(key):
            return self._with_rows(some_count())
        return unknown()
    def __setitem__(self, key: Any, value: Any) -> None:
        if not rank_is(self._cells, 2):
            return
        rows = len(self._cells)
        if not surely(rows > 0):
            # The first column of an empty frame brings the rows.
            self._hold(array((rows if _fills(value, rows) else some_count(), some_count())))
            return
        is_column = certainly(key, str) and certainly(value, (list, numpy.ndarray))
        if is_column and surely(self._is_flat and getattr(value, "ndim", 1) > 0):
            _checks.Assignment(rows, len(value), "values, one for each row")
        self._hold(array((rows, some_count())))
    def __delitem__(self, key: object) -> None:
        width = self._cells.shape[1] - 1 if surely(self._is_flat) else some_count()
        self._hold(array((len(self._cells), width)))
    def pop(self, item: Any) -> Any:
        column = self[item]
        del self[item]
        return column
    def insert(self, loc: object, column: object, value: Any, *args: Any, **options: Any) -> None:
        self[column] = value
        if not surely(not args and not options):
            # Duplicates may be allowed.
            self._label(False)
    def isetitem(self, loc: object, value: Any) -> None:
        self.update(value)
    @property
    def T(self) -> Any:
        return table(self._cells.T)
    def drop(self, labels: Any = None, axis: Any = 0, **options: Any) -> Any:
        if not rank_is(self._cells, 2):
            return unknown()
        rows, width = self._cells.shape
        if surely(labels is None and "index" not in options):
            labels, axis = options.get("columns"), 1
        if surely(axis in (1, "columns")):
            is_sure = surely("errors" not in options and "level" not in options)
            labels = [labels] if certainly(labels, (str, int)) else labels
            is_counted = is_sure and surely(self._is_flat) and certainly(labels, list)
            width = width - len(set(labels)) if is_counted else some_count()
        elif surely(axis in (0, "index") and "columns" not in options):
            rows = some_count()
        else:
            return self._changed(**options)
        return self._result(array((rows, width), self._dtype()), options)
    def reset_index(self, level: object = None, **options: Any) -> Any:
        if surely(options.get("drop", False)):
            return self._reordered(**options)
        return self.set_index(**options)
    def set_index(self, keys: object = None, **options: Any) -> Any:
        return self._result(array((len(self._cells), some_count())), options)
    def select_dtypes(self, include: object = None, exclude: object = None) -> Any:
        return self.set_index()
