"""Sentences of different lengths through a packed LSTM."""

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torch.utils.data import DataLoader


def collate(items):
    tokens, labels = zip(*items, strict=True)
    return pad_sequence(tokens, batch_first=True), [len(t) for t in tokens], torch.tensor(labels)


class Classifier(nn.Module):
    def __init__(self, vocab, dim, hidden):
        super().__init__()
        self.embed = nn.Embedding(vocab, dim, padding_idx=0)
        self.lstm = nn.LSTM(dim, hidden, batch_first=True)
        self.fc = nn.Linear(2 * hidden, 3)

    def forward(self, tokens, lengths):
        packed = pack_padded_sequence(
            self.embed(tokens), lengths, batch_first=True, enforce_sorted=False
        )
        out, (h, _) = self.lstm(packed)
        out, _ = pad_packed_sequence(out, batch_first=True)
        mask = (tokens != 0).unsqueeze(-1)
        return self.fc(torch.cat([h[-1], (out * mask).sum(1) / mask.sum(1)], dim=1))


torch.manual_seed(0)
samples = [(torch.randint(1, 20, (n,)), n % 3) for n in range(2, 12)]
model = Classifier(20, 6, 9)
for tokens, lengths, labels in DataLoader(samples, batch_size=4, collate_fn=collate):
    F.cross_entropy(model(tokens, lengths), labels).backward()
