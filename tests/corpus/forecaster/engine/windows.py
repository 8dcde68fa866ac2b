"""Sliding windows over a table."""

import torch


class Windows(torch.utils.data.Dataset):
    def __init__(self, table, past, future):
        self.table = torch.from_numpy((table - table.mean(0)) / table.std(0)).float()
        self.past, self.future = past, future

    def __len__(self):
        return len(self.table) - self.past - self.future

    def __getitem__(self, i):
        now = i + self.past
        return self.table[i:now], self.table[now : now + self.future]
