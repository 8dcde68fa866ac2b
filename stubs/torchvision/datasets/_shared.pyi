"""What the stubs of data sets share."""

from random import randrange
from typing import Any

from _given import some_count
from _helpers import is_known
from _markers import native

@native("torchvision.images.overrides")
def overrides(dataset: Any, *names: str) -> bool:
    """A subclass that names other files, or reads them in its own way, may hold anything."""

def some_text() -> str: ...
def names(count: Any) -> Any:
    return [some_text() for _ in range(count)]

def labels(count: Any, classes: Any) -> Any:
    return [randrange(classes) for _ in range(count)]

def any_of(items: Any) -> Any:
    return items[randrange(len(items))]

def look_up(table: Any, key: Any) -> Any:
    return table[key] if is_known(key) and key in table else some_count()
