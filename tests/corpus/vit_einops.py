"""A vision transformer written with einops."""

import torch
import torch.nn as nn
from einops import rearrange, repeat
from einops.layers.torch import Rearrange


class Attention(nn.Module):
    def __init__(self, dim, heads, dim_head):
        super().__init__()
        self.heads, self.scale = heads, dim_head**-0.5
        self.qkv = nn.Linear(dim, heads * dim_head * 3)
        self.out = nn.Linear(heads * dim_head, dim)

    def forward(self, x):
        q, k, v = (
            rearrange(t, "b n (h d) -> b h n d", h=self.heads) for t in self.qkv(x).chunk(3, dim=-1)
        )
        attn = (torch.einsum("bhid,bhjd->bhij", q, k) * self.scale).softmax(dim=-1)
        return self.out(rearrange(attn @ v, "b h n d -> b n (h d)"))


class ViT(nn.Module):
    def __init__(self, *, size, patch, dim, depth, classes):
        super().__init__()
        assert size % patch == 0
        self.embed = nn.Sequential(
            Rearrange("b c (h p) (w q) -> b (h w) (p q c)", p=patch, q=patch),
            nn.Linear(3 * patch**2, dim),
        )
        self.pos = nn.Parameter(torch.randn(1, (size // patch) ** 2 + 1, dim))
        self.cls = nn.Parameter(torch.randn(1, 1, dim))
        self.layers = nn.ModuleList(
            [nn.ModuleList([nn.LayerNorm(dim), Attention(dim, 2, 5)]) for _ in range(depth)]
        )
        self.head = nn.Linear(dim, classes)

    def forward(self, img):
        x = self.embed(img)
        x = torch.cat((repeat(self.cls, "1 1 d -> b 1 d", b=len(x)), x), dim=1) + self.pos
        for norm, attn in self.layers:
            x = attn(norm(x)) + x
        return self.head(x[:, 0])


torch.manual_seed(0)
assert ViT(size=12, patch=4, dim=16, depth=2, classes=7)(torch.randn(2, 3, 12, 12)).shape == (2, 7)
