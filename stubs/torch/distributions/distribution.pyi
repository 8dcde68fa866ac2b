"""The base class, and what the distributions with known shapes share."""

from typing import Any

import torch
from _helpers import certainly, surely, unknown
from _markers import rule

from shapecheck import Tensor

class Distribution:
    def __init__(
        self, batch_shape: Any = (), event_shape: Any = (), validate_args: object = None
    ) -> None:
        self._batch_shape, self._event_shape = batch_shape, event_shape
    @property
    def batch_shape(self) -> Any:
        return self._batch_shape
    @property
    def event_shape(self) -> Any:
        return self._event_shape
    def _extended_shape(self, sample_shape: Any = ()) -> Any:
        return (*sample_shape, *self._batch_shape, *self._event_shape)
    def sample(self, sample_shape: Any = ()) -> Any:
        return self.rsample(sample_shape)
    def rsample(self, sample_shape: Any = ()) -> Any: ...
    def sample_n(self, n: Any) -> Any:
        return self.sample((n,))
    # Messages give the class's name in place of a special method's.
    @rule("distributions.parameters")
    def __joined__(self, *values: object) -> Tensor: ...
    @rule("distributions.split")
    def __split__(self, model: Tensor, event_rank: int) -> tuple[Any, Any]: ...
    @rule("distributions.with_matrix")
    def __with_covariance__(self, loc: Tensor, *matrices: object) -> Tensor: ...
    @rule("distributions.with_matrix", square=False)
    def __with_factor__(self, loc: Tensor, *matrices: object) -> Tensor: ...

def _is_like(new: Any, old: Any) -> Any:
    if not certainly(old, torch.Tensor):
        return True
    return certainly(new, torch.Tensor) and surely(
        new.shape == old.shape and new.dtype == old.dtype
    )

class _Modelled(Distribution):
    """`_model` has the batch axes, then `_event_rank` event axes, and the parameters' dtype."""

    def __init__(self, model: Tensor, event_rank: int = 0) -> None:
        batch, event = self.__split__(model, event_rank)
        self.__dict__.update(
            _model=model, _event_rank=event_rank, _batch_shape=batch, _event_shape=event
        )
    def __setattr__(self, name: Any, value: Any) -> None:
        # With a parameter that is replaced, results no longer follow from the batch shape.
        if name[0] != "_" and name in self.__dict__ and not _is_like(value, getattr(self, name)):
            object.__setattr__(self, "_model", unknown())
        object.__setattr__(self, name, value)
    @rule("distributions.sample", {"model": "_model"})
    def sample(self, sample_shape: object = ()) -> Tensor: ...
    rsample = sample
    @rule("distributions.log_prob", {"model": "_model", "event_rank": "_event_rank"})
    def log_prob(self, value: object) -> Tensor: ...
    cdf = icdf = log_prob
    def entropy(self) -> Tensor:
        return self._model.new_empty(self._batch_shape)
    perplexity = entropy
    @property
    def mean(self) -> Tensor:
        return self._model.clone()
    mode = stddev = variance = mean
