"""torch, gathered from one file for each family of operators."""

from torch._arithmetic import *
from torch._attributes import *
from torch._creation import *
from torch._in_place import *
from torch._indexing import *
from torch._joining import *
from torch._layers import *
from torch._products import *
from torch._reductions import *
from torch._runtime import *
from torch._views import *
from torch.func import vmap

class Tensor(
    AttributeMethods,
    ArithmeticMethods,
    ViewMethods,
    IndexingMethods,
    ReductionMethods,
    ProductMethods,
    CreationMethods,
    JoiningMethods,
): ...
