"""The common distributions. Those that transform or mix others are left unknown."""

from torch.distributions._scalars import *
from torch.distributions._vectors import *
from torch.distributions.distribution import Distribution
from torch.distributions.independent import Independent
from torch.distributions.kl import kl_divergence
