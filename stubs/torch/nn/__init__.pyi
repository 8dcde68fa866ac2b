"""`torch.nn`: the containers and the layers."""

from torch.nn._containers import *
from torch.nn.modules import *
