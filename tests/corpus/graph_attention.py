"""Node classification by message passing over an edge list."""

from typing import NamedTuple

import torch
import torch.nn as nn
import torch.nn.functional as F


class Graph(NamedTuple):
    x: torch.Tensor
    edges: torch.Tensor
    y: torch.Tensor


class GAT(nn.Module):
    def __init__(self, fin, fout, heads):
        super().__init__()
        self.heads = heads
        self.w = nn.Parameter(torch.empty(fin, heads * fout))
        self.a = nn.Parameter(torch.ones(heads, 2 * fout))
        nn.init.xavier_uniform_(self.w)

    def forward(self, x, edges):
        src, dst = edges
        h = torch.mm(x, self.w).view(x.size(0), self.heads, -1)
        e = F.leaky_relu((torch.cat([h[src], h[dst]], -1) * self.a).sum(-1)).exp()
        total = e.new_zeros(x.size(0), self.heads).index_add(0, dst, e)
        messages = h[src] * (e / total[dst]).unsqueeze(-1)
        return (
            torch.zeros_like(h)
            .scatter_add(0, dst.view(-1, 1, 1).expand_as(messages), messages)
            .flatten(1)
        )


torch.manual_seed(0)
g = Graph(torch.randn(9, 5), torch.randint(9, (2, 20)), torch.randint(3, (9,)))
one, two = GAT(5, 4, 2), GAT(8, 3, 1)
train = torch.arange(9) < 6
out = two(F.elu(one(g.x, g.edges)), g.edges)
F.cross_entropy(out[train], g.y[train]).backward()
