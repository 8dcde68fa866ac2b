"""Datasets and the batches that a loader makes of them."""

from math import floor
from random import choice, randrange
from typing import Any

import torch
from _given import some_count as _some_count
from _helpers import certainly, is_known, surely, unknown
from _markers import native

@native("torch.data.batches")
def _batches(dataset: Any, count: Any, size: Any, drop_last: Any, collate: Any) -> Any: ...
@native("torch.data.is_customised")
def _is_customised(worker_init_fn: Any) -> bool: ...
def _is_several(index: Any) -> Any:
    """Whether an index is seen to be something other than one position."""
    rank = getattr(index, "ndim", 0)
    return certainly(index, (list, tuple, slice, range)) or (is_known(rank) and rank > 0)

def _is_position(index: Any) -> Any:
    rank = getattr(index, "ndim", None)
    return certainly(index, int) or surely(rank == 0)

def _fetches_batches(dataset: Any) -> Any:
    if certainly(dataset, Subset) and _fetches_batches(dataset.dataset):
        return True
    return surely(hasattr(dataset, "__getitems__"))

class _Positions:
    """A sampler that gives one position at a time."""

    def __iter__(self) -> Any:
        return iter([_some_count() for _ in range(_some_count())])
    def __len__(self) -> int: ...

class SequentialSampler(_Positions):
    def __init__(self, data_source: Any) -> None:
        self.data_source = data_source

class RandomSampler(_Positions):
    def __init__(self, data_source: Any, *args: object, **options: object) -> None:
        self.data_source = data_source

class WeightedRandomSampler(_Positions):
    def __init__(self, weights: object, num_samples: Any, *args: object, **options: object) -> None:
        self.num_samples = num_samples

class DistributedSampler(_Positions):
    def __init__(self, dataset: Any, *args: object, **options: object) -> None:
        self.dataset = dataset
    def set_epoch(self, epoch: object) -> None:
        self.epoch = epoch

class SubsetRandomSampler:
    def __init__(self, indices: Any, generator: object = None) -> None:
        self.indices = indices
    def __iter__(self) -> Any:
        return iter([choice(self.indices) for _ in range(_some_count())])
    def __len__(self) -> int:
        return len(self.indices)

class BatchSampler:
    def __init__(self, sampler: Any, batch_size: Any, drop_last: Any) -> None:
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last
    def __iter__(self) -> Any:
        index = choice(list(self.sampler))
        batch = [_some_count() if _is_position(index) else index for _ in range(_some_count())]
        return iter([batch for _ in range(_some_count())])
    def __len__(self) -> int: ...

class Dataset: ...
class IterableDataset(Dataset): ...

class _AtAnyIndex:
    """A data set as it answers indices that are not known, each of which may pick several rows."""

    def __init__(self, dataset: Any) -> None:
        self.dataset = dataset
    def __getitem__(self, idx: Any) -> Any:
        return self.dataset[unknown()]
    def __len__(self) -> int:
        return len(self.dataset)

class TensorDataset(Dataset):
    def __init__(self, *tensors: Any) -> None:
        for tensor in tensors:
            assert len(tensor) == len(tensors[0]), (
                f"expects tensors with the same first size, got {len(tensors[0])} and {len(tensor)}"
            )
        self.tensors = tensors
    def __getitem__(self, index: Any) -> Any:
        return tuple(tensor[index] for tensor in self.tensors)
    def __len__(self) -> int:
        return len(self.tensors[0])

class Subset(Dataset):
    def __init__(self, dataset: Any, indices: Any) -> None:
        self.dataset, self.indices = dataset, indices
    def __getitem__(self, idx: Any) -> Any:
        index = choice(self.indices)
        if _is_several(idx) or _is_several(index):
            return unknown()
        if not (_is_position(idx) and _is_position(index)):
            return self.dataset[unknown()]
        return self.dataset[randrange(len(self.dataset))]
    def __len__(self) -> int:
        return len(self.indices)

class ConcatDataset(Dataset):
    def __init__(self, datasets: Any) -> None:
        self.datasets = list(datasets)
    def __getitem__(self, idx: Any) -> Any:
        part = choice(self.datasets)
        return part[randrange(len(part))]
    def __len__(self) -> int:
        return sum(len(part) for part in self.datasets)

def random_split(dataset: Any, lengths: Any, generator: object = None) -> Any:
    is_whole = is_known(total := sum(lengths)) and total == 1
    if is_whole or all(isinstance(share, float) for share in lengths):
        lengths = [floor(len(dataset) * share) for share in lengths]
        left = len(dataset) - sum(lengths)
        lengths = [n + (left + len(lengths) - 1 - i) // len(lengths) for i, n in enumerate(lengths)]
    elif all(isinstance(n, int) for n in lengths) and sum(lengths) > 1:
        assert sum(lengths) == len(dataset), (
            f"has lengths that add up to {sum(lengths)}, for {len(dataset)} samples"
        )
    counts = [n if isinstance(n, int) else _some_count() for n in lengths]
    return [Subset(dataset, torch.empty(n, dtype=torch.int64).tolist()) for n in counts]

def default_collate(batch: Any) -> Any: ...
def _as_sampled(dataset: Any, index: Any) -> Any:
    if _is_several(index):
        return None
    return dataset if _is_position(index) else _AtAnyIndex(dataset)

class DataLoader:
    def __init__(
        self,
        dataset: Any,
        batch_size: Any = 1,
        shuffle: object = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: object = 0,
        collate_fn: Any = None,
        pin_memory: object = False,
        drop_last: Any = False,
        **options: object,
    ) -> None:
        self.dataset, self.drop_last, self.num_workers = dataset, drop_last, num_workers
        self._size, self._sampler, self._batch_sampler = batch_size, sampler, batch_sampler
        self.collate_fn = default_collate if collate_fn is None else collate_fn
        self.worker_init_fn = options.get("worker_init_fn")
        # The batches follow this object, and not the loader's attributes of the same names.
        self._batching = BatchSampler(self.sampler, batch_size, drop_last)
        self._replacement = None
    # torch puts objects of its own in place of those that are not given.
    @property
    def batch_size(self) -> Any:
        return self._size if self._batch_sampler is None else None
    @property
    def sampler(self) -> Any:
        return unknown() if self._sampler is None else self._sampler
    @property
    def batch_sampler(self) -> Any:
        if self._replacement is not None:
            return self._replacement
        if self._batch_sampler is not None:
            return self._batch_sampler
        return self._batching if certainly(self._size, int) else unknown()
    @batch_sampler.setter
    def batch_sampler(self, value: Any) -> None:
        self._replacement = value
    def __iter__(self) -> Any:
        return self._get_iterator()
    def _get_iterator(self) -> Any:
        if self._size is None or _fetches_batches(self.dataset):
            return unknown()
        if self._replacement is not None or _is_customised(self.worker_init_fn):
            return unknown()
        dataset, size, drop_last = self.dataset, self._batching.batch_size, self._batching.drop_last
        if self._sampler is not None:
            dataset = _as_sampled(dataset, choice(list(self._sampler)))
        if self._batch_sampler is not None:
            dataset = _as_sampled(dataset, choice(choice(list(self._batch_sampler))))
        if dataset is None:
            return unknown()
        collate = None if surely(self.collate_fn is default_collate) else self.collate_fn
        if isinstance(self.dataset, IterableDataset):
            samples = list(self.dataset)
            return _batches(samples, _some_count(), size, drop_last, collate)
        size = size if self._batch_sampler is None else _some_count()
        count = len(self.dataset) if self._sampler is None else _some_count()
        return _batches(dataset, count, size, drop_last, collate)
    def __len__(self) -> Any:
        size, drop_last = self._batching.batch_size, self._batching.drop_last
        is_plain = self._sampler is None and self.batch_sampler is self._batching
        if not (surely(is_plain) and certainly(size, int) and is_known(drop_last)):
            return _some_count()
        return (len(self.dataset) + (0 if drop_last else size - 1)) // size
