"""Spectral estimates."""

import numpy as np

BANDS = {"theta": (4.0, 8.0), "alpha": (8.0, 13.0), "beta": (13.0, 30.0)}


def welch(x, width, rate):
    frames = x.reshape(x.shape[0], -1, width) * np.hanning(width)
    power = np.abs(np.fft.rfft(frames, axis=-1)) ** 2
    return np.fft.rfftfreq(width, 1 / rate), power.mean(axis=1)


def band(freqs, power, low, high):
    return power[:, (freqs >= low) & (freqs < high)].sum(axis=-1)
