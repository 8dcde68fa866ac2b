"""Expectation maximisation with full covariances."""

import numpy as np


def e_step(X, weights, means, covs):
    diff = X[:, None, :] - means
    maha = np.einsum("nki,kij,nkj->nk", diff, np.linalg.inv(covs), diff)
    _, logdet = np.linalg.slogdet(covs)
    resp = weights * np.exp(-0.5 * (maha + logdet))
    return resp / resp.sum(1, keepdims=True)


def m_step(X, resp):
    n, d = X.shape
    counts = resp.sum(0)
    means = resp.T @ X / counts[:, None]
    covs = np.empty((len(counts), d, d))
    for k, mean in enumerate(means):
        diff = X - mean
        covs[k] = (resp[:, k] * diff.T) @ diff / counts[k] + 1e-3 * np.identity(d)
    return counts / n, means, covs


rs = np.random.RandomState(0)
X = np.concatenate([rs.randn(20, 3), rs.randn(14, 3) + 4.0])
state = np.ones(2) / 2, X[:2], np.tile(np.cov(X.T), (2, 1, 1))
for _ in range(5):
    state = m_step(X, e_step(X, *state))
print(state[1].round(2))
