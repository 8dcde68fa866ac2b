"""Prototypical networks on random episodes."""

from enum import Enum

import torch
import torch.nn as nn
import torch.nn.functional as F


class Metric(Enum):
    EUCLID = "euclid"
    COSINE = "cosine"


def similarity(a, b, metric):
    match metric:
        case Metric.EUCLID:
            return -(a.unsqueeze(1) - b.unsqueeze(0)).pow(2).sum(2)
        case Metric.COSINE:
            return F.cosine_similarity(a[:, None], b[None], dim=-1)


def episodes(count, ways, shots):
    for _ in range(count):
        yield torch.randn(ways, shots, 1, 8, 8)


def episode_loss(encoder, images, support, metric):
    ways, shots = images.shape[:2]
    z = encoder(images.flatten(0, 1)).unflatten(0, (ways, shots))
    prototypes, queries = z[:, :support].mean(1), z[:, support:].flatten(0, 1)
    labels = torch.arange(ways).repeat_interleave(shots - support)
    return F.cross_entropy(similarity(queries, prototypes, metric), labels)


torch.manual_seed(0)
encoder = nn.Sequential(
    nn.Conv2d(1, 6, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(54, 7)
)
for episode in episodes(2, 4, 5):
    sum(episode_loss(encoder, episode, 2, metric) for metric in Metric).backward()
