"""A mixture, whose components lie along the last batch axis of one distribution."""

from typing import Any

import torch
from torch.distributions.distribution import Distribution

class MixtureSameFamily(Distribution):
    def __init__(
        self, mixture_distribution: Any, component_distribution: Any, validate_args: object = None
    ) -> None:
        self.mixture_distribution = mixture_distribution
        self.component_distribution = component_distribution
        weights = mixture_distribution.logits.shape[-1]
        components = component_distribution.batch_shape[-1]
        assert weights == components, f"has {weights} weights for {components} components"
        super().__init__(
            component_distribution.batch_shape[:-1], component_distribution.event_shape
        )
    def sample(self, sample_shape: Any = ()) -> Any:
        return self.component_distribution.sample().new_empty(self._extended_shape(sample_shape))
    def log_prob(self, x: Any) -> Any:
        each = self.component_distribution.log_prob(x.unsqueeze(-1 - len(self._event_shape)))
        return torch.logsumexp(each + self.mixture_distribution.logits, -1)
