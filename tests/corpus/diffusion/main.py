"""Trains a denoiser for a step and samples from it."""

import torch
import torch.nn.functional as F
from denoiser import Denoiser


def extract(a, t, shape):
    return a.gather(-1, t).reshape(t.shape[0], *((1,) * (len(shape) - 1)))


torch.manual_seed(0)
STEPS = 6
betas = torch.linspace(1e-4, 0.02, STEPS)
abar = torch.cumprod(1 - betas, dim=0)
net = Denoiser(3, 8)
x0 = torch.randn(4, 3, 6, 6)
t = torch.randint(0, STEPS, (4,))
noise = torch.randn_like(x0)
xt = extract(abar.sqrt(), t, x0.shape) * x0 + extract((1 - abar).sqrt(), t, x0.shape) * noise
F.mse_loss(net(xt, t), noise).backward()
with torch.no_grad():
    x = torch.randn(2, 3, 6, 6)
    for i in reversed(range(STEPS)):
        eps = net(x, torch.full((2,), i, dtype=torch.long))
        x = (x - betas[i] / (1 - abar[i]).sqrt() * eps) / (1 - betas[i]).sqrt()
