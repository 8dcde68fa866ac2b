"""The common distributions."""

from torch.distributions._scalars import *
from torch.distributions._vectors import *
from torch.distributions.distribution import Distribution
from torch.distributions.independent import Independent
from torch.distributions.kl import kl_divergence
from torch.distributions.mixture_same_family import MixtureSameFamily
from torch.distributions.transformed_distribution import TransformedDistribution
from torch.distributions.transforms import (
    ExpTransform,
    SigmoidTransform,
    SoftplusTransform,
    TanhTransform,
)
