"""A ring buffer of transitions."""

import numpy as np
import torch


class Replay:
    def __init__(self, capacity, obs):
        self.s = np.zeros((capacity, obs), dtype=np.float32)
        self.s2 = np.zeros_like(self.s)
        self.a = np.zeros(capacity, dtype=np.int64)
        self.r = np.zeros(capacity, dtype=np.float32)
        self.count = 0

    def add(self, s, a, r, s2):
        i = self.count % len(self.s)
        self.s[i], self.a[i], self.r[i], self.s2[i] = s, a, r, s2
        self.count += 1

    def sample(self, n):
        idx = np.random.randint(0, min(self.count, len(self.s)), size=n)
        return {k: torch.as_tensor(getattr(self, k)[idx]) for k in ("s", "a", "r", "s2")}
