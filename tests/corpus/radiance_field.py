"""Volume rendering of a tiny neural field."""

import torch
import torch.nn as nn
import torch.nn.functional as F


def encode(x, bands):
    parts = [x]
    for i in range(bands):
        for fn in (torch.sin, torch.cos):
            parts.append(fn(2.0**i * x))
    return torch.cat(parts, -1)


def rays(h, w, pose):
    i, j = torch.meshgrid(torch.arange(w).float(), torch.arange(h).float(), indexing="xy")
    dirs = torch.stack([i / w - 0.5, 0.5 - j / h, -torch.ones_like(i)], -1)
    d = torch.sum(dirs[..., None, :] * pose[:3, :3], -1)
    return pose[:3, -1].expand(d.shape), d


def render(field, origin, direction, samples):
    z = torch.linspace(2.0, 6.0, samples)
    points = origin[..., None, :] + direction[..., None, :] * z[:, None]
    raw = field(encode(points.reshape(-1, 3), 2)).reshape([*points.shape[:-1], 4])
    gaps = torch.cat([z[1:] - z[:-1], torch.tensor([1e10])])
    alpha = 1.0 - torch.exp(-raw[..., 3].relu() * gaps)
    weights = alpha * torch.cumprod(1.0 - alpha + 1e-10, -1).roll(1, -1)
    return (weights[..., None] * raw[..., :3].sigmoid()).sum(-2)


torch.manual_seed(0)
field = nn.Sequential(nn.Linear(15, 16), nn.ReLU(), nn.Linear(16, 4))
image = render(field, *rays(5, 6, torch.eye(4)), samples=7)
F.mse_loss(image, torch.rand(5, 6, 3)).backward()
