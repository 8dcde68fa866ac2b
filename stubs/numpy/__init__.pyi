"""NumPy, gathered from one file for each family of operators."""

from ._arithmetic import *
from ._attributes import *
from ._creation import *
from ._functional import *
from ._indexing import *
from ._joining import *
from ._polynomials import *
from ._products import *
from ._reductions import *
from ._views import *

typecodes = {
    "Float": "efdg",
    "Complex": "FDG",
    "AllFloat": "efdgFDG",
    "Integer": "bhilqnp",
    "UnsignedInteger": "BHILQNP",
    "AllInteger": "bBhHiIlLqQnNpP",
    "Character": "c",
    "Datetime": "Mm",
    "All": "?bhilqnpBHILQNPefdgFDGSUVOMm",
}

class ndarray(
    AttributeMethods,
    ArithmeticMethods,
    ViewMethods,
    IndexingMethods,
    ReductionMethods,
    ProductMethods,
    CreationMethods,
): ...
