"""Principal components, then least squares on the scores."""

import numpy as np


class PCA:
    def __init__(self, n):
        self.n = n
        self.mean_ = self.components_ = None

    def fit(self, X):
        self.mean_ = X.mean(axis=0)
        _, s, vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        self.components_ = vt[: self.n]
        self.variance_ = s[: self.n] ** 2 / (len(X) - 1)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T / np.sqrt(self.variance_)


np.random.seed(0)
X = np.random.randn(40, 3) @ np.random.randn(3, 8) + 0.1 * np.random.randn(40, 8)
y = X[:, 0] - X[:, 5]
pca = PCA(3).fit(X[:30])
design = np.column_stack([np.ones(30), pca.transform(X[:30])])
beta, *_ = np.linalg.lstsq(design, y[:30], rcond=None)
test = np.hstack([np.ones((10, 1)), pca.transform(X[30:])])
print(np.mean((test.dot(beta) - y[30:]) ** 2))
print(pca.components_.T @ beta[1:])
