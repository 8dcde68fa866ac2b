"""Another path by which torch exports this class."""

from _markers import unchanged
from torch.autograd import Function

once_differentiable = unchanged
