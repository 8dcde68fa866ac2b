import tomllib
from typing import Any

from _helpers import certainly

loads = tomllib.loads

def load(f: Any) -> Any:
    return tomllib.load(open(f) if certainly(f, str) else f)
