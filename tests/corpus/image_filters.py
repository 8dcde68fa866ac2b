"""Grey scale, edges and pooling on a raw image."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SOBEL = np.outer([1.0, 2.0, 1.0], [-1.0, 0.0, 1.0])


def convolve(image, kernel):
    padded = np.pad(image, kernel.shape[0] // 2, mode="edge")
    return np.tensordot(sliding_window_view(padded, kernel.shape), kernel, axes=2)


def pool(image, k):
    h, w = image.shape
    return image.reshape(h // k, k, w // k, k).max(axis=(1, 3))


def main():
    rgb = np.random.default_rng(0).integers(0, 256, (12, 16, 3), dtype=np.uint8)
    grey = rgb.astype(np.float32) @ np.array([0.3, 0.59, 0.11])
    edges = np.hypot(convolve(grey, SOBEL), convolve(grey, SOBEL.T))
    marked = rgb.copy()
    marked[edges > np.percentile(edges, 90)] = (255, 0, 0)
    coarse = pool(edges, 4).repeat(4, axis=0).repeat(4, axis=1)
    print(np.dstack([marked, coarse]).transpose(2, 0, 1).shape)


if __name__ == "__main__":
    main()
