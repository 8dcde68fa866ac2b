"""Lloyd's algorithm."""

import numpy as np


def assign(points, centres):
    return np.linalg.norm(points[:, np.newaxis, :] - centres[np.newaxis], axis=2).argmin(axis=1)


def kmeans(points, k, rng):
    centres = points[rng.choice(len(points), k, replace=False)]
    for _ in range(20):
        labels = assign(points, centres)
        moved = np.array([points[labels == j].mean(axis=0) for j in range(k)])
        if np.allclose(moved, centres):
            break
        centres = moved
    return centres, labels


def main():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(loc, 0.5, size=(15, 2)) for loc in (-3.0, 0.0, 3.0)])
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    centres, labels = kmeans(points, 3, rng)
    print(((points - centres[labels]) ** 2).sum(axis=1).mean())
    print(assign(np.array([[0.0, 1.0], [2.0, 2.0]]), centres))


if __name__ == "__main__":
    main()
