"""Another path by which torch exports some of its functions."""

import torch.nn.functional as F
from torch import *
