"""The training loop."""

from collections import defaultdict

import torch
import torch.nn as nn


class Trainer:
    def __init__(self, model, **options):
        self.model, self.criterion = model, nn.HuberLoss()
        self.opt = torch.optim.AdamW(model.parameters(), **options)

    def step(self, x, y):
        loss = self.criterion(self.model(x), y)
        self.opt.zero_grad(set_to_none=True)
        loss.backward()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.opt.step()
        return loss.item()

    def fit(self, loader, epochs):
        history = defaultdict(list)
        for epoch in range(epochs):
            for batch in loader:
                history[epoch].append(self.step(*batch))
        return history
