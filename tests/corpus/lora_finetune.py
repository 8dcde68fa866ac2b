"""Swaps linear layers for low-rank adapters, then distils into them."""

import copy

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint


class LoRA(nn.Module):
    def __init__(self, base, rank):
        super().__init__()
        self.base = base.requires_grad_(False)
        rows, columns = base.weight.shape
        self.A = nn.Parameter(torch.randn(rank, columns))
        self.B = nn.Parameter(torch.zeros(rows, rank))

    def forward(self, x):
        return self.base(x) + x @ self.A.t() @ self.B.t()


class Block(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.attn = nn.MultiheadAttention(dim, 2, batch_first=True)
        self.up, self.down = nn.Linear(dim, 14), nn.Linear(14, dim)

    def forward(self, x, padding):
        x = x + self.attn(x, x, x, key_padding_mask=padding, need_weights=False)[0]
        return x + checkpoint(lambda h: self.down(F.gelu(self.up(h))), x, use_reentrant=False)


torch.manual_seed(0)
teacher = Block(8)
student = copy.deepcopy(teacher)
for name, child in list(student.named_children()):
    if isinstance(child, nn.Linear):
        setattr(student, name, LoRA(child, 2))
x = torch.randn(3, 5, 8)
padding = torch.arange(5)[None] >= torch.tensor([5, 4, 2])[:, None]
F.kl_div(
    student(x, padding).log_softmax(-1), teacher(x, padding).softmax(-1), reduction="batchmean"
).backward()
