"""Filtering and Viterbi decoding."""

import numpy as np


def forward(start, trans, emit, obs):
    alpha = np.zeros((len(obs), len(start)))
    alpha[0] = start * emit[:, obs[0]]
    for t in range(1, len(obs)):
        alpha[t] = alpha[t - 1] @ trans * emit[:, obs[t]]
    return alpha / alpha.sum(axis=1)[:, np.newaxis]


def viterbi(start, trans, emit, obs):
    score, back = np.log(start * emit[:, obs[0]]), []
    for o in obs[1:]:
        options = score[:, None] + np.log(trans)
        back.append(options.argmax(axis=0))
        score = options.max(axis=0) + np.log(emit[:, o])
    path = [score.argmax()]
    for pointers in back[::-1]:
        path.append(pointers[path[-1]])
    return np.asarray(path[::-1])


rng = np.random.default_rng(0)
model = np.full(3, 1 / 3), rng.dirichlet(np.ones(3), size=3), rng.dirichlet(np.ones(5), size=3)
obs = rng.integers(5, size=14)
print(np.mean(forward(*model, obs).argmax(1) == viterbi(*model, obs)))
print(np.linalg.matrix_power(model[1], 8) @ model[2])
