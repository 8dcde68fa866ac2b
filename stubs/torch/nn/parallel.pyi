"""Wrappers that run one module on several devices."""

from torch.nn._containers import DataParallel

class DistributedDataParallel(DataParallel): ...
