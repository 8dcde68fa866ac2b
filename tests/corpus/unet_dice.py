"""A U-Net trained with a Dice loss."""

import torch
import torch.nn as nn
import torch.nn.functional as F


def block(cin, cout):
    return nn.Sequential(
        nn.Conv2d(cin, cout, 3, padding=1, bias=False), nn.BatchNorm2d(cout), nn.ReLU(True)
    )


class UNet(nn.Module):
    def __init__(self, cin=3, classes=2, features=(4, 8)):
        super().__init__()
        self.downs, self.ups = nn.ModuleList(), nn.ModuleList()
        for f in features:
            self.downs.append(block(cin, f))
            cin = f
        for f in reversed(features):
            self.ups.append(nn.ConvTranspose2d(f * 2, f, kernel_size=2, stride=2))
            self.ups.append(block(f * 2, f))
        self.middle = block(features[-1], features[-1] * 2)
        self.head = nn.Conv2d(features[0], classes, 1)

    def forward(self, x):
        skips = []
        for down in self.downs:
            x = down(x)
            skips.append(x)
            x = F.max_pool2d(x, 2)
        x = self.middle(x)
        for i in range(0, len(self.ups), 2):
            x = self.ups[i + 1](torch.cat((skips.pop(), self.ups[i](x)), dim=1))
        return self.head(x)


def dice(logits, mask):
    p = logits.softmax(1)
    t = F.one_hot(mask, logits.shape[1]).permute(0, 3, 1, 2).float()
    return 1 - (2 * (p * t).sum((2, 3)) / (p + t).sum((2, 3))).mean()


if __name__ == "__main__":
    torch.manual_seed(0)
    out = UNet()(torch.rand(5, 3, 16, 12))
    masks = (torch.rand(5, 16, 12) > 0.5).long()
    (dice(out, masks) + F.cross_entropy(out, masks)).backward()
