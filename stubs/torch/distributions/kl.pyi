"""The divergence of two distributions, which has a value for each pair in their batches."""

from typing import Any

from torch.distributions.distribution import _Modelled
from torch.distributions.independent import Independent

from shapecheck import Tensor

def _unknown() -> Tensor: ...
def kl_divergence(p: Any, q: Any) -> Tensor:
    if isinstance(p, Independent) and isinstance(q, Independent):
        return p._summed(kl_divergence(p.base_dist, q.base_dist))
    if isinstance(p, _Modelled) and isinstance(q, _Modelled):
        return p.__joined__(_Modelled.entropy(p), _Modelled.entropy(q))
    return _unknown()
