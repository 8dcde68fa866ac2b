"""Bootstrap intervals and group means for an experiment."""

import numpy as np


def bootstrap(values, statistic, rounds, rng):
    picks = rng.integers(0, len(values), size=(rounds, len(values)))
    return statistic(values[picks], axis=1)


def group_means(values, groups, count):
    sums = np.zeros((count, values.shape[1]))
    np.add.at(sums, groups, values)
    return sums / np.bincount(groups, minlength=count)[:, None]


def report():
    rng = np.random.default_rng(0)
    metrics = rng.multivariate_normal(np.zeros(3), np.eye(3), size=40)
    arm = np.repeat([0, 1], 20)
    lift = bootstrap(metrics[arm == 1], np.mean, 50, rng) - metrics[arm == 0].mean(0)
    low, high = np.quantile(lift, [0.05, 0.95], axis=0)
    means = group_means(metrics, arm, 2)
    for name, row in zip("abc", np.c_[means.T, low, high], strict=True):
        control, treated, lo, hi = row
        print(f"{name}: {treated - control:.2f} [{lo:.2f}, {hi:.2f}]")


if __name__ == "__main__":
    report()
