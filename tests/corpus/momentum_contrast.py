"""Contrastive learning with a queue of negatives."""

from functools import partial
from itertools import pairwise

import torch
import torch.nn as nn
import torch.nn.functional as F


def mlp(*sizes, act=nn.ReLU):
    layers = []
    for a, b in pairwise(sizes):
        layers += [nn.Linear(a, b), act()]
    return nn.Sequential(*layers[:-1])


class Contrast(nn.Module):
    def __init__(self, encoder, dim, size):
        super().__init__()
        self.q, self.k = encoder(dim), encoder(dim)
        self.register_buffer("queue", F.normalize(torch.randn(dim, size), dim=0))

    def forward(self, a, b):
        q = F.normalize(self.q(a), dim=1)
        with torch.no_grad():
            for pq, pk in zip(self.q.parameters(), self.k.parameters(), strict=True):
                pk.lerp_(pq, 0.01)
            k = F.normalize(self.k(b), dim=1)
        logits = torch.cat([torch.einsum("nc,nc->n", [q, k]).unsqueeze(-1), q @ self.queue], dim=1)
        self.queue = torch.cat([k.T, self.queue[:, : -len(k)]], dim=1)
        return F.cross_entropy(logits / 0.07, torch.zeros(len(q), dtype=torch.long))


torch.manual_seed(0)
model = Contrast(partial(mlp, 10, 14), 6, 20)
for x in torch.randn(3, 4, 10):
    model(x, x + 0.1 * torch.randn(4, 10)).backward()
