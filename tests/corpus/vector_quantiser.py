"""A codebook with a custom straight-through gradient."""

import torch
import torch.nn as nn
import torch.nn.functional as F


class Quantise(torch.autograd.Function):
    @staticmethod
    def forward(ctx, z, book):
        codes = torch.cdist(z, book).argmin(1)
        ctx.save_for_backward(codes, book)
        return book[codes]

    @staticmethod
    def backward(ctx, grad):
        codes, book = ctx.saved_tensors
        return grad, torch.zeros_like(book).index_add_(0, codes, grad)


class Codec(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc = nn.Conv2d(3, 6, 4, 2, 1)
        self.book = nn.Parameter(torch.randn(10, 6))
        self.dec = nn.Sequential(nn.Conv2d(6, 12, 3, padding="same"), nn.PixelShuffle(2))

    def forward(self, x):
        z = self.enc(x).permute(0, 2, 3, 1).contiguous()
        q = Quantise.apply(z.view(-1, 6), self.book).view(z.shape)
        return self.dec(q.permute(0, 3, 1, 2)), F.mse_loss(z, q.detach())


torch.manual_seed(0)
images = torch.rand(2, 3, 8, 10)
recon, commit = Codec()(images)
((recon - images).abs().mean() + 0.25 * commit).backward()
