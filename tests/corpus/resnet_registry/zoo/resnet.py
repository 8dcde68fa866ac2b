"""Residual networks."""

import torch.nn as nn
import torch.nn.functional as F

from .registry import register


class Block(nn.Module):
    def __init__(self, cin, cout, stride=1):
        super().__init__()
        self.a = nn.Conv2d(cin, cout, 3, stride, 1)
        self.bn = nn.BatchNorm2d(cout)
        self.b = nn.Conv2d(cout, cout, 3, 1, 1)
        self.skip = None
        if stride != 1 or cin != cout:
            self.skip = nn.Conv2d(cin, cout, 1, stride)

    def forward(self, x):
        out = self.b(self.bn(self.a(x)).relu())
        out += x if self.skip is None else self.skip(x)
        return out.relu()


@register
class ResNet(nn.Module):
    def __init__(self, widths, classes):
        super().__init__()
        self.stem = nn.Conv2d(3, widths[0], 3, padding=1)
        self.body = nn.Sequential(*[Block(widths[i], w, 2) for i, w in enumerate(widths[1:])])
        self.fc = nn.Linear(widths[-1], classes)
        for m in self.modules():
            if isinstance(m, nn.Conv2d):
                nn.init.kaiming_normal_(m.weight)

    def forward(self, x):
        return self.fc(F.adaptive_avg_pool2d(self.body(self.stem(x)), 1).flatten(1))
