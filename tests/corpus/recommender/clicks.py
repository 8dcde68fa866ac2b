"""Made-up click logs."""

import torch
from torch.utils.data import Dataset


class Clicks(Dataset):
    def __init__(self, n):
        self.users, self.items = torch.randint(7, (n,)), torch.randint(11, (n,))
        self.dense = torch.randn(n, 3)

    def __len__(self):
        return len(self.users)

    def __getitem__(self, i):
        return {
            "user": self.users[i],
            "item": self.items[i],
            "dense": self.dense[i],
            "label": i % 2,
        }
