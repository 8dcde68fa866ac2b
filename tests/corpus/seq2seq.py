"""A GRU translator with additive attention."""

import random

import torch
import torch.nn as nn
import torch.nn.functional as F


class Seq2Seq(nn.Module):
    def __init__(self, vocab, emb, hid):
        super().__init__()
        self.emb = nn.Embedding(vocab, emb)
        self.encoder = nn.GRU(emb, hid, bidirectional=True)
        self.bridge = nn.Linear(hid * 2, hid)
        self.attn = nn.Linear(hid * 3, hid)
        self.v = nn.Linear(hid, 1, bias=False)
        self.cell = nn.GRUCell(emb + hid * 2, hid)
        self.out = nn.Linear(hid, vocab)

    def forward(self, src, trg):
        memory, h = self.encoder(self.emb(src))
        h = torch.tanh(self.bridge(torch.cat((h[-2], h[-1]), dim=1)))
        memory = memory.permute(1, 0, 2)
        outputs, token = [], trg[0]
        for t in range(1, trg.size(0)):
            query = h.unsqueeze(1).repeat(1, memory.size(1), 1)
            a = self.v(self.attn(torch.cat((query, memory), 2)).tanh()).squeeze(2).softmax(1)
            context = torch.bmm(a.unsqueeze(1), memory).squeeze(1)
            h = self.cell(torch.cat((self.emb(token), context), 1), h)
            outputs.append(self.out(h))
            token = trg[t] if random.random() < 0.5 else outputs[-1].argmax(1)
        return torch.stack(outputs)


random.seed(0)
torch.manual_seed(0)
src, trg = torch.randint(11, (7, 3)), torch.randint(11, (5, 3))
logits = Seq2Seq(11, 6, 8)(src, trg)
F.cross_entropy(logits.view(-1, logits.shape[-1]), trg[1:].reshape(-1)).backward()
