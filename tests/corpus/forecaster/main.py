"""Fits a transformer to windows of a series."""

import numpy as np
import torch
import torch.nn as nn
from engine.trainer import Trainer
from engine.windows import Windows
from torch.utils.data import DataLoader


class Forecaster(nn.Module):
    def __init__(self, series, past, future, width=8):
        super().__init__()
        self.inp = nn.Linear(series, width)
        layer = nn.TransformerEncoderLayer(width, 2, 16, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 1)
        self.time, self.out = nn.Linear(past, future), nn.Linear(width, series)

    def forward(self, x):
        h = self.encoder(self.inp(x))
        return self.out(self.time(h.transpose(1, 2)).transpose(1, 2)) + x[:, -1:]


torch.manual_seed(0)
windows = Windows(np.random.default_rng(0).normal(size=(30, 3)), 10, 4)
print(Trainer(Forecaster(3, 10, 4), lr=0.01).fit(DataLoader(windows, batch_size=6), epochs=2))
