"""The noise predictor."""

import math

import torch
import torch.nn as nn
import torch.nn.functional as F


def embed(t, dim):
    half = dim // 2
    freqs = torch.exp(-math.log(10000) * torch.arange(half, device=t.device) / half)
    args = t[:, None].float() * freqs[None]
    return torch.cat([args.sin(), args.cos()], dim=-1)


class Denoiser(nn.Module):
    def __init__(self, channels, width):
        super().__init__()
        self.width = width
        self.time = nn.Sequential(nn.SiLU(), nn.Linear(width, width * 2))
        self.inp = nn.Conv2d(channels, width, 3, padding=1)
        self.norm = nn.GroupNorm(4, width)
        self.out = nn.Conv2d(width, channels, 3, padding=1)

    def forward(self, x, t):
        scale, shift = self.time(embed(t, self.width))[..., None, None].chunk(2, dim=1)
        return self.out(F.silu(self.norm(self.inp(x)) * (1 + scale) + shift))
