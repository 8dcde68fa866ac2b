"""A convolutional GAN with a gradient penalty."""

import torch
import torch.nn as nn

nz, ngf, nc, bs = 6, 4, 3, 5


def init(m):
    if "Conv" in type(m).__name__:
        nn.init.normal_(m.weight.data, 0.0, 0.02)


torch.manual_seed(0)
G = nn.Sequential(
    nn.ConvTranspose2d(nz, ngf * 2, 4, 1, 0),
    nn.BatchNorm2d(ngf * 2),
    nn.ReLU(),
    nn.ConvTranspose2d(ngf * 2, nc, 4, 2, 1),
    nn.Tanh(),
).apply(init)
D = nn.Sequential(
    nn.Conv2d(nc, ngf, 4, 2, 1), nn.LeakyReLU(0.2), nn.Conv2d(ngf, 1, 4, 1, 0), nn.Sigmoid()
)
D.apply(init)
bce = nn.BCELoss()
opt = torch.optim.Adam(D.parameters(), betas=(0.5, 0.999))
for _ in range(2):
    real = torch.rand(bs, nc, 8, 8)
    fake = G(torch.randn(bs, nz, 1, 1)).detach()
    loss = bce(D(real).view(-1), torch.ones(bs)) + bce(D(fake).view(-1), torch.zeros(bs))
    eps = torch.rand(bs, 1, 1, 1)
    mix = (eps * real + (1 - eps) * fake).requires_grad_(True)
    grad = torch.autograd.grad(D(mix).sum(), mix, create_graph=True)[0]
    loss = loss + ((grad.view(bs, -1).norm(2, dim=1) - 1) ** 2).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
