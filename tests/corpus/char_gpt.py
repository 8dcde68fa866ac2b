"""A character model with causal self-attention."""

from types import SimpleNamespace

import torch
import torch.nn as nn
import torch.nn.functional as F

cfg = SimpleNamespace(block=8, embd=12, heads=3, batch=5)
text = "the quick brown fox jumps over the lazy dog"
chars = sorted(set(text))
data = torch.tensor([chars.index(c) for c in text])


def get_batch():
    ix = torch.randint(len(data) - cfg.block, (cfg.batch,))
    return torch.stack([data[i : i + cfg.block] for i in ix]), torch.stack(
        [data[i + 1 : i + cfg.block + 1] for i in ix]
    )


class GPT(nn.Module):
    def __init__(self):
        super().__init__()
        self.wte, self.wpe = nn.Embedding(len(chars), cfg.embd), nn.Embedding(cfg.block, cfg.embd)
        self.attn = nn.Linear(cfg.embd, 3 * cfg.embd)
        self.register_buffer("mask", torch.tril(torch.ones(cfg.block, cfg.block)))

    def forward(self, idx):
        B, T = idx.size()
        x = self.wte(idx) + self.wpe(torch.arange(T))
        q, k, v = [
            z.view(B, T, cfg.heads, -1).transpose(1, 2) for z in self.attn(x).split(cfg.embd, dim=2)
        ]
        att = (q @ k.transpose(-2, -1)).masked_fill(self.mask[:T, :T] == 0, float("-inf"))
        x = x + (att.softmax(-1) @ v).transpose(1, 2).contiguous().view(B, T, cfg.embd)
        return F.linear(x, self.wte.weight)


torch.manual_seed(0)
model = GPT()
xb, yb = get_batch()
F.cross_entropy(model(xb).transpose(1, 2), yb).backward()
idx = torch.zeros((1, 1), dtype=torch.long)
for _ in range(10):
    probs = model(idx[:, -cfg.block :])[:, -1, :].softmax(-1)
    idx = torch.cat((idx, torch.multinomial(probs, num_samples=1)), dim=1)
