"""A normalising flow with a learned mixture as its base."""

import torch
import torch.nn as nn
from torch import distributions as D


class Coupling(nn.Module):
    def __init__(self, dim, flip):
        super().__init__()
        self.flip = flip
        self.net = nn.Sequential(nn.Linear(dim // 2, 10), nn.Tanh(), nn.Linear(10, dim))

    def forward(self, x):
        a, b = x.chunk(2, dim=1)
        if self.flip:
            a, b = b, a
        s, t = self.net(a).chunk(2, dim=1)
        return torch.cat([a, b * s.exp() + t], dim=1), s.sum(dim=1)


class Flow(nn.Module):
    def __init__(self, dim, depth):
        super().__init__()
        self.steps = nn.ModuleList([Coupling(dim, i % 2 == 1) for i in range(depth)])
        self.means = nn.Parameter(torch.randn(3, dim))

    def log_prob(self, x):
        total = 0
        for step in self.steps:
            x, logdet = step(x)
            total = total + logdet
        base = D.Independent(D.Normal(self.means, 1.0), 1)
        return torch.logsumexp(base.log_prob(x.unsqueeze(1)), dim=1) + total


torch.manual_seed(0)
data = D.MultivariateNormal(torch.zeros(4), torch.eye(4)).sample((9,))
(-Flow(4, 3).log_prob(data).mean()).backward()
