"""Class activation maps read through a forward hook."""

from collections import OrderedDict

import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(0)
net = nn.Sequential(
    OrderedDict(
        conv1=nn.Conv2d(3, 5, 3),
        act=nn.ReLU(),
        conv2=nn.Conv2d(5, 7, 3, stride=2),
        pool=nn.AdaptiveAvgPool2d(1),
        flat=nn.Flatten(),
        fc=nn.Linear(7, 100),
    )
)
net.fc = nn.Linear(net.fc.in_features, 4)
seen = {}


def remember(name):
    def hook(module, inputs, output):
        seen[name] = output.detach()

    return hook


handle = net.conv2.register_forward_hook(remember("features"))
image = torch.rand(3, 14, 18)
mean = torch.tensor([0.4, 0.5, 0.6]).view(3, 1, 1)
scores = net((image - mean).unsqueeze(0))
handle.remove()
_, c, h, w = seen["features"].shape
cam = net.fc.weight[scores.argmax()] @ seen["features"].reshape(c, h * w)
cam = F.interpolate(cam.view(1, 1, h, w), size=(14, 18), mode="bilinear")
overlay = image.permute(1, 2, 0).numpy() * cam[0, 0, :, :, None].detach().numpy()
print(overlay.mean(axis=(0, 1)))
