"""Builds a ResNet from a config dict and trains it for a step."""

import torch
import torch.nn as nn
from zoo import build

CONFIG = {"model": {"type": "ResNet", "widths": [4, 8, 12], "classes": 7}, "batch": 3, "size": 16}


def main(cfg):
    torch.manual_seed(0)
    model = build(cfg["model"])
    x = torch.randn(cfg["batch"], 3, cfg["size"], cfg["size"])
    y = torch.tensor([0, 4, 2])
    nn.CrossEntropyLoss(label_smoothing=0.1)(model(x), y).backward()


if __name__ == "__main__":
    main(CONFIG)
