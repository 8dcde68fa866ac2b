"""Taking some of the samples, from any kind of container."""

from random import choice
from typing import Any

import numpy
import torch
from _given import array
from _helpers import certainly, unknown
from pandas._tables import DataFrame, Series

def taken(data: Any, count: Any, make: Any) -> Any:
    if certainly(data, numpy.ndarray):
        return make((count, *data.shape[1:]), data.dtype)
    if certainly(data, (DataFrame, Series)):
        return data._with_rows(count)
    if certainly(data, (list, tuple, range)):
        return [choice(data) for _ in range(count)]
    return data[array((count,), "int64")] if certainly(data, torch.Tensor) else unknown()
