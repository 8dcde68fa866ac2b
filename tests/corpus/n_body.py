"""Leapfrog integration of a few masses."""

import numpy as np


class System:
    def __init__(self, n, seed):
        rng = np.random.default_rng(seed)
        self.mass = rng.uniform(1.0, 2.0, n)
        self.pos = rng.random((n, 3))
        self.vel = np.zeros((n, 3))

    @property
    def acceleration(self):
        delta = self.pos[None, :, :] - self.pos[:, None, :]
        dist = np.sqrt((delta**2).sum(-1) + 0.01)
        np.fill_diagonal(dist, np.inf)
        return np.sum(delta * (self.mass / dist**3)[..., None], axis=1)

    def run(self, steps, dt):
        for _ in range(steps):
            self.vel += dt * self.acceleration
            self.pos += dt * self.vel
            yield self.pos.copy()


system = System(7, 0)
path = np.stack(list(system.run(10, 0.01)))
centre = np.average(path, axis=1, weights=system.mass)
spin = np.cross(system.pos - centre[-1], system.vel * system.mass.reshape(-1, 1))
print(spin.sum(axis=0))
