"""NumPy, gathered from one file for each family of operators."""

from numpy._arithmetic import *
from numpy._attributes import *
from numpy._creation import *
from numpy._functional import *
from numpy._indexing import *
from numpy._joining import *
from numpy._polynomials import *
from numpy._products import *
from numpy._reductions import *
from numpy._views import *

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
