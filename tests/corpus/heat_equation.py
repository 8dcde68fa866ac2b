"""Explicit finite differences on a plate."""

import numpy as np

NX, NY = 12, 9


def laplacian(u, dx, dy):
    uxx = (u[2:, 1:-1] - 2 * u[1:-1, 1:-1] + u[:-2, 1:-1]) / dx**2
    uyy = (u[1:-1, 2:] - 2 * u[1:-1, 1:-1] + u[1:-1, :-2]) / dy**2
    return uxx + uyy


def solve(u, dx, dy, end, dt=1e-3):
    t = 0.0
    while t < end:
        u[1:-1, 1:-1] += dt * laplacian(u, dx, dy)
        u[0, :] = np.linspace(0, 1, NY)
        u[:, -1] = u[:, -2]
        t += dt
    return u


x, y = np.linspace(0, 1, NX), np.linspace(0, 1, NY)
X, Y = np.meshgrid(x, y, indexing="ij")
u = solve(np.exp(-((X - 0.5) ** 2 + (Y - 0.5) ** 2)), x[1] - x[0], y[1] - y[0], 0.02)
flux = np.diff(u, axis=0) / np.diff(x)[:, None]
gx, gy = np.gradient(u)
print(flux.max(), np.hypot(gx, gy).sum(axis=1) @ x)
print(np.abs(u - X * Y).max())
