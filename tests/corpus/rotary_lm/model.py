"""Grouped-query attention with rotary positions."""

from dataclasses import dataclass

import torch
import torch.nn as nn
import torch.nn.functional as F


@dataclass
class Config:
    dim: int = 32
    heads: int = 4
    kv_heads: int = 2
    vocab: int = 17
    max_len: int = 12

    def __post_init__(self):
        self.head_dim = self.dim // self.heads


def rotate(x, freqs):
    z = torch.view_as_complex(x.reshape(*x.shape[:-1], -1, 2))
    return torch.view_as_real(z * freqs[None, :, None]).flatten(3)


class Decoder(nn.Module):
    def __init__(self, c: Config):
        super().__init__()
        self.c = c
        self.emb = nn.Embedding(c.vocab, c.dim)
        self.wq = nn.Linear(c.dim, c.dim)
        self.wkv = nn.Linear(c.dim, 2 * c.kv_heads * c.head_dim)
        self.head = nn.Linear(c.dim, c.vocab)
        angles = torch.outer(
            torch.arange(c.max_len), 1e4 ** -(torch.arange(0, c.head_dim, 2) / c.head_dim)
        )
        self.freqs = torch.polar(torch.ones_like(angles), angles)
        self.register_buffer("cache", torch.zeros(2, 3, c.max_len, c.kv_heads, c.head_dim))

    def forward(self, tokens, start):
        c, x = self.c, self.emb(tokens)
        b, t, _ = x.shape
        freqs = self.freqs[start : start + t]
        q = rotate(self.wq(x).view(b, t, c.heads, -1), freqs)
        k, v = self.wkv(x).view(b, t, 2, c.kv_heads, c.head_dim).unbind(2)
        self.cache[0, :b, start : start + t] = rotate(k, freqs)
        self.cache[1, :b, start : start + t] = v
        k, v = (
            z[:b, : start + t].repeat_interleave(c.heads // c.kv_heads, dim=2).transpose(1, 2)
            for z in self.cache
        )
        y = F.scaled_dot_product_attention(q.transpose(1, 2), k, v, is_causal=t > 1)
        return self.head(x + y.transpose(1, 2).reshape(b, t, -1))
