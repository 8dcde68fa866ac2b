"""A distribution seen through transforms. Its shapes are known if they all keep them."""

from typing import Any

from _helpers import certainly, unknown
from torch.distributions.distribution import Distribution
from torch.distributions.transforms import _Elementwise

class TransformedDistribution(Distribution):
    def __init__(
        self, base_distribution: Any, transforms: Any, validate_args: object = None
    ) -> None:
        self.transforms = transforms if certainly(transforms, list) else [transforms]
        keeps = all(certainly(each, _Elementwise) for each in self.transforms)
        self.base_dist = base_distribution if keeps else unknown()
        super().__init__(self.base_dist.batch_shape, self.base_dist.event_shape)
        if not keeps:
            self.transforms = unknown()
    def sample(self, sample_shape: Any = ()) -> Any:
        return self.base_dist.sample(sample_shape)
    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.base_dist.rsample(sample_shape)
    def log_prob(self, value: Any) -> Any:
        return self.base_dist.log_prob(value)
