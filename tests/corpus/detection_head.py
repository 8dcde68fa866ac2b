"""An anchor-based head, box decoding and matching by overlap."""

import torch
import torch.nn as nn
import torch.nn.functional as F


class Head(nn.Module):
    anchors = 3

    def __init__(self, cin, classes):
        super().__init__()
        self.outputs = classes + 5
        self.conv = nn.Conv2d(cin, self.anchors * self.outputs, 1)

    @staticmethod
    def grid(h, w):
        ys, xs = torch.meshgrid(torch.arange(h), torch.arange(w), indexing="ij")
        return torch.stack((xs, ys), 2).view(1, 1, h, w, 2).float()

    def forward(self, features):
        found = []
        for x in features:
            b, _, h, w = x.shape
            p = self.conv(x).view(b, self.anchors, self.outputs, h, w).permute(0, 1, 3, 4, 2)
            xy, wh, rest = p.sigmoid().split((2, 2, self.outputs - 4), 4)
            xy = xy + self.grid(h, w)
            found.append(torch.cat((xy - wh, xy + wh, rest), -1).reshape(b, -1, self.outputs))
        return torch.cat(found, 1)


def iou(a, b):
    lt, rb = torch.max(a[:, None, :2], b[:, :2]), torch.min(a[:, None, 2:], b[:, 2:])
    inter = (rb - lt).clamp(min=0).prod(2)
    return inter / ((a[:, 2:] - a[:, :2]).prod(1)[:, None] + (b[:, 2:] - b[:, :2]).prod(1) - inter)


torch.manual_seed(0)
truth = torch.tensor([[0.0, 0.0, 2.0, 2.0], [1.0, 1.0, 3.0, 4.0], [0.5, 1.0, 2.0, 3.0]])
for pred in Head(6, 4)([torch.randn(2, 6, s, s) for s in (8, 4)]):
    pred = pred[pred[:, 4] > 0.5]
    best, which = iou(pred[:, :4], truth).max(dim=1)
    print(F.l1_loss(pred[:, :4], truth[which]), best.mean())
