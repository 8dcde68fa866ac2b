"""Wrappers that run one module on several devices."""

from torch.nn._containers import DataParallel, _Replicated

class DistributedDataParallel(_Replicated): ...
