"""Datasets and the batches that a loader makes of them."""

from typing import Any

from _markers import native

@native("torch.data.batches")
def _batches(dataset: Any, count: Any, size: Any, drop_last: Any, collate: Any) -> Any: ...
def _some_number() -> int: ...
def _anything() -> Any: ...

class Dataset: ...
class IterableDataset(Dataset): ...

class TensorDataset(Dataset):
    def __init__(self, *tensors: Any) -> None:
        for tensor in tensors:
            assert len(tensor) == len(tensors[0]), "expects tensors with the same first size"
        self.tensors = tensors
    def __getitem__(self, index: Any) -> Any:
        return tuple(tensor[index] for tensor in self.tensors)
    def __len__(self) -> int:
        return len(self.tensors[0])

class Subset(Dataset):
    def __init__(self, dataset: Any, indices: Any) -> None:
        self.dataset, self.indices = dataset, indices
    def __getitem__(self, idx: Any) -> Any:
        return self.dataset[_some_number()]
    def __len__(self) -> int:
        return len(self.indices)

def random_split(dataset: Any, lengths: Any, generator: object = None) -> Any:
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
        if self.batch_size is None or isinstance(self.dataset, IterableDataset):
            return _anything()
        size = self.batch_size if self.batch_sampler is None else _some_number()
        count = len(self.dataset) if self.sampler is None else _some_number()
        return _batches(self.dataset, count, size, self.drop_last, self.collate_fn)
    def __len__(self) -> int: ...
