"""The base of all data sets."""

from random import randrange
from typing import Any

from _given import some_count
from torch.utils.data import ConcatDataset, Dataset

class StandardTransform:
    def __init__(self, transform: Any = None, target_transform: Any = None) -> None:
        self.transform, self.target_transform = transform, target_transform
    def __call__(self, input: Any, target: Any) -> Any:
        if self.transform is not None:
            input = self.transform(input)
        if self.target_transform is not None:
            target = self.target_transform(target)
        return input, target

class VisionDataset(Dataset):
    def __init__(
        self,
        root: Any = None,
        transforms: Any = None,
        transform: Any = None,
        target_transform: Any = None,
    ) -> None:
        self.root, self.transform, self.target_transform = root, transform, target_transform
        if transform is not None or target_transform is not None:
            transforms = StandardTransform(transform, target_transform)
        self.transforms = transforms
    def __add__(self, other: Any) -> Any:
        return ConcatDataset([self, other])
    def __getattr__(self, name: str) -> Any: ...

class _Images(VisionDataset):
    """Pairs of an image and a target."""

    _transformed = StandardTransform.__call__

    def __iter__(self) -> Any:
        """Python indexes until that fails, which a subclass's `__len__` has no say in."""
        return iter([self[randrange(len(self))] for _ in range(some_count())])
    def __len__(self) -> int:
        return len(self.data)
