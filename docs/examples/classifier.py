"""A small image classifier, with a mistake for shapecheck to find."""

import torch
from torch import nn

from shapecheck import Dim, Tensor, float32

B = Dim("B")


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(1, 6, 5), nn.ReLU(), nn.MaxPool2d(2))
        self.head = nn.Linear(6 * 14 * 14, 10)

    def forward(self, x: Tensor[float32, B, 1, 28, 28]) -> Tensor[float32, B, 10]:
        x = torch.flatten(self.features(x), 1)
        x = self.head(x)
        return x
