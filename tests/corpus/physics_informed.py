"""Fits Burgers' equation by differentiating the network."""

import numpy as np
import torch
import torch.nn as nn


class Solver:
    def __init__(self, layers):
        self.linears = nn.ModuleList(
            [nn.Linear(layers[i], layers[i + 1]) for i in range(len(layers) - 1)]
        ).double()
        self.opt = torch.optim.LBFGS(self.linears.parameters(), max_iter=2)

    def u(self, x, t):
        h = torch.cat([x, t], dim=1)
        for linear in self.linears[:-1]:
            h = torch.tanh(linear(h))
        return self.linears[-1](h)

    def train(self, points, edge):
        x = torch.tensor(points[:, 0:1], requires_grad=True)
        t = torch.tensor(points[:, 1:2], requires_grad=True)

        def closure():
            self.opt.zero_grad()
            u = self.u(x, t)
            ux, ut = torch.autograd.grad(u, (x, t), torch.ones_like(u), create_graph=True)
            start = self.u(edge, torch.zeros_like(edge)) + torch.sin(np.pi * edge)
            loss = (ut + u * ux).square().mean() + start.square().mean()
            loss.backward()
            return loss

        self.opt.step(closure)


torch.manual_seed(0)
X, T = np.meshgrid(np.linspace(-1, 1, 6), np.linspace(0, 1, 5))
grid = np.hstack((X.flatten()[:, None], T.flatten()[:, None]))
Solver([2, 8, 8, 1]).train(grid, torch.from_numpy(grid[:6, :1]))
