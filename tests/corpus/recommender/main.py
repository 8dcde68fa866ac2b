"""Trains a factorisation machine with a deep part."""

import torch
import torch.nn as nn
import torch.nn.functional as F
from clicks import Clicks
from torch.utils.data import DataLoader, random_split


class DeepFM(nn.Module):
    def __init__(self, fields, dim):
        super().__init__()
        self.tables = nn.ModuleDict({name: nn.Embedding(n, dim) for name, n in fields.items()})
        self.deep = nn.Sequential(nn.Linear(len(fields) * dim + 3, 8), nn.ReLU(), nn.Linear(8, 1))

    def forward(self, batch):
        e = torch.stack([table(batch[name]) for name, table in self.tables.items()], dim=1)
        fm = 0.5 * (e.sum(1) ** 2 - (e**2).sum(1)).sum(1, keepdim=True)
        return (fm + self.deep(torch.cat([e.flatten(1), batch["dense"]], 1))).squeeze(1)


torch.manual_seed(0)
train, _ = random_split(Clicks(24), [18, 6])
model = DeepFM({"user": 7, "item": 11}, 5)
for batch in DataLoader(train, batch_size=4):
    F.binary_cross_entropy_with_logits(model(batch), batch["label"].float()).backward()
