"""A two-layer classifier with its gradients written out."""

import numpy as np

rng = np.random.default_rng(0)


def init(d, h, c):
    return {
        "W1": rng.normal(size=(d, h)),
        "b1": np.zeros(h),
        "W2": rng.normal(size=(h, c)),
        "b2": np.zeros(c),
    }


def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def gradients(p, X, y):
    h = np.maximum(0, X @ p["W1"] + p["b1"])
    d = softmax(h @ p["W2"] + p["b2"])
    d[np.arange(len(y)), y] -= 1
    dh = np.dot(d, p["W2"].T) * (h > 0)
    return {"W1": X.T @ dh, "b1": dh.sum(axis=0), "W2": h.T @ d, "b2": d.sum(axis=0)}


X, y = rng.normal(size=(30, 5)), rng.integers(0, 3, size=30)
params = init(5, 8, 3)
for _ in range(3):
    for start in range(0, len(X), 10):
        grads = gradients(params, X[start : start + 10], y[start : start + 10])
        for name in params:
            params[name] -= 0.01 * grads[name]
