"""Tracks a point that moves at constant velocity."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Filter:
    A: np.ndarray
    H: np.ndarray
    x: np.ndarray = field(default_factory=lambda: np.zeros(4))
    P: np.ndarray = field(default_factory=lambda: np.eye(4))

    def predict(self):
        self.x = self.A @ self.x
        self.P = self.A @ self.P @ self.A.T + 0.01 * np.eye(4)

    def update(self, z):
        S = self.H @ self.P @ self.H.T + np.diag([0.5, 0.5])
        K = self.P @ self.H.T @ np.linalg.inv(S)
        self.x = self.x + K @ (z - self.H @ self.x)
        self.P = (np.eye(len(self.x)) - K @ self.H) @ self.P


rng = np.random.default_rng(0)
kf = Filter(np.eye(4) + 0.1 * np.eye(4, k=2), np.eye(2, 4))
truth = np.cumsum(np.full((25, 2), 0.1), axis=0)
track = []
for z in truth + rng.standard_normal((25, 2)):
    kf.predict()
    kf.update(z)
    track.append(kf.x.copy())
print(np.abs(np.array(track)[:, :2] - truth).mean())
