"""A distribution whose last batch axes are read as event axes."""

from typing import Any

import torch
from torch.distributions.distribution import Distribution

from shapecheck import Tensor

class Independent(Distribution):
    def __init__(
        self, base_distribution: Any, reinterpreted_batch_ndims: int, validate_args: object = None
    ) -> None:
        self.base_dist = base_distribution
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        batch = torch.empty(base_distribution.batch_shape)
        self._batch_shape, moved = self.__split__(batch, reinterpreted_batch_ndims)
        self._event_shape = (*moved, *base_distribution.event_shape)
    def _summed(self, terms: Tensor) -> Tensor:
        return terms.new_empty(self.__split__(terms, self.reinterpreted_batch_ndims)[0])
    def sample(self, sample_shape: Any = ()) -> Any:
        return self.base_dist.sample(sample_shape)
    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.base_dist.rsample(sample_shape)
    def log_prob(self, value: Any) -> Tensor:
        return self._summed(self.base_dist.log_prob(value))
    def entropy(self) -> Tensor:
        return self._summed(self.base_dist.entropy())
    @property
    def mean(self) -> Any:
        return self.base_dist.mean
    @property
    def mode(self) -> Any:
        return self.base_dist.mode
    @property
    def variance(self) -> Any:
        return self.base_dist.variance
    stddev = variance
