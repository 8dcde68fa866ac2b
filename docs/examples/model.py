"""A small image classifier, which the manual's examples use."""

import torch
from torch import nn

from shapecheck import Dim, Tensor, float32

B = Dim("B")


class Net(nn.Module):
    def __init__(self, width: int = 6) -> None:
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(1, width, 5), nn.ReLU(), nn.MaxPool2d(2))
        self.head = nn.Linear(width * 12 * 12, 10)

    def forward(self, image: Tensor[float32, B, 1, 28, 28]) -> Tensor[float32, B, 10]:
        hidden = torch.flatten(self.features(image), 1)
        logits: torch.Tensor = self.head(hidden)
        return logits
