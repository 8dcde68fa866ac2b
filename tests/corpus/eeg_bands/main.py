"""Band power for each channel of a made-up recording."""

import numpy as np
import spectra

RATE, CHANNELS = 64, 5
rng = np.random.default_rng(0)
t = np.arange(256) / RATE
signal = np.sin(2 * np.pi * 10 * t) + rng.normal(size=(CHANNELS, t.size))
signal -= signal.mean(axis=0)
freqs, power = spectra.welch(signal, 32, RATE)
table = np.stack([spectra.band(freqs, power, *edges) for edges in spectra.BANDS.values()], axis=1)
relative = table / table.sum(axis=1, keepdims=True)
print(np.corrcoef(signal) @ relative)
print(dict(zip(spectra.BANDS, relative.mean(axis=0), strict=True)))
