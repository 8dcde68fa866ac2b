from typing import Any

from _settings import AttributeDict, plain, wrap

class Munch(AttributeDict):
    @classmethod
    def fromDict(cls, d: Any) -> Any:
        return wrap(d, cls)
    def toDict(self) -> Any:
        return plain(self)
    toJSON = toYAML = AttributeDict._reads

def munchify(x: Any) -> Any:
    return wrap(x, Munch)
