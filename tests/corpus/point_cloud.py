"""Edge convolution over nearest neighbours."""

import torch
import torch.nn as nn


def knn(x, k):
    inner = -2 * torch.matmul(x.transpose(2, 1), x)
    xx = torch.sum(x**2, dim=1, keepdim=True)
    return (-xx - inner - xx.transpose(2, 1)).topk(k=k, dim=-1)[1]


def edge_features(x, k):
    b, c, n = x.size()
    idx = (knn(x, k) + torch.arange(0, b).view(-1, 1, 1) * n).view(-1)
    x = x.transpose(2, 1).contiguous()
    near = x.view(b * n, -1)[idx, :].view(b, n, k, c)
    x = x.view(b, n, 1, c).repeat(1, 1, k, 1)
    return torch.cat((near - x, x), dim=3).permute(0, 3, 1, 2)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        for i, (a, b) in enumerate([(6, 8), (16, 10)]):
            setattr(self, f"conv{i}", nn.Conv2d(a, b, kernel_size=1))
        self.head = nn.Sequential(nn.BatchNorm1d(18), nn.Dropout(), nn.Linear(18, 5))

    def forward(self, x):
        levels = []
        for i in range(2):
            x = getattr(self, f"conv{i}")(edge_features(x, 4)).max(dim=-1).values
            levels.append(x)
        return self.head(torch.cat(levels, 1).amax(2))


torch.manual_seed(0)
print(Net()(torch.randn(2, 3, 13)))
