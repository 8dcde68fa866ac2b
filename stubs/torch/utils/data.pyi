"""Datasets and the batches that a loader makes of them."""

from math import floor
from random import choice, randrange
from typing import Any

from _helpers import certainly, is_known
from _markers import native

@native("torch.data.batches")
def _batches(dataset: Any, count: Any, size: Any, drop_last: Any, collate: Any) -> Any: ...
def _some_number() -> int: ...
def _anything() -> Any: ...
def _is_several(index: Any) -> Any:
    """Whether an index is seen to be something other than one position."""
    rank = getattr(index, "ndim", 0)
    return certainly(index, (list, tuple, slice, range)) or (is_known(rank) and rank > 0)

def _fetches_batches(dataset: Any) -> Any:
    if certainly(dataset, Subset) and _fetches_batches(dataset.dataset):
        return True
    verdict = hasattr(dataset, "__getitems__")
    return is_known(verdict) and verdict

class BatchSampler:
    def __init__(self, sampler: Any, batch_size: Any, drop_last: Any) -> None: ...
    def __iter__(self) -> Any:
        batch = [_some_number() for _ in range(_some_number())]
        return iter([batch for _ in range(_some_number())])
    def __len__(self) -> int: ...

class Dataset: ...
class IterableDataset(Dataset): ...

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
        if _is_several(idx):
            return _anything()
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
    if all(isinstance(share, float) for share in lengths):
        lengths = [floor(len(dataset) * share) for share in lengths]
        left = len(dataset) - sum(lengths)
        lengths = [n + (left + len(lengths) - 1 - i) // len(lengths) for i, n in enumerate(lengths)]
    elif all(isinstance(n, int) for n in lengths) and sum(lengths) > 1:
        assert sum(lengths) == len(dataset), (
            f"has lengths that add up to {sum(lengths)}, for {len(dataset)} samples"
        )
    return [Subset(dataset, range(n if isinstance(n, int) else _some_number())) for n in lengths]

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
    ) -> None: ...
    def __iter__(self) -> Any:
        if self.batch_size is None or _fetches_batches(self.dataset):
            return _anything()
        if self.sampler is not None and _is_several(choice(list(self.sampler))):
            return _anything()
        if isinstance(self.dataset, IterableDataset):
            samples = list(self.dataset)
            return _batches(
                samples, _some_number(), self.batch_size, self.drop_last, self.collate_fn
            )
        size = self.batch_size if self.batch_sampler is None else _some_number()
        count = len(self.dataset) if self.sampler is None else _some_number()
        return _batches(self.dataset, count, size, self.drop_last, self.collate_fn)
    def __len__(self) -> int: ...
