"""Distances between vectors."""

from _markers import rule
from torch.nn._containers import Module

from shapecheck import Tensor

class CosineSimilarity(Module):
    def __init__(self, dim: int = 1, eps: object = 1e-8) -> None: ...
    @rule("nn.distances.cosine_similarity")
    def forward(self, x1: Tensor, x2: Tensor) -> Tensor: ...

class PairwiseDistance(Module):
    def __init__(self, p: object = 2.0, eps: object = 1e-6, keepdim: object = False) -> None:
        self.norm, self.eps, self.keepdim = p, eps, keepdim
    @rule("nn.distances.pairwise_distance")
    def forward(self, x1: Tensor, x2: Tensor) -> Tensor: ...
