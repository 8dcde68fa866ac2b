"""`torch.nn.functional`, gathered from one file for each family."""

from torch.nn.functional._activations import *
from torch.nn.functional._images import *
from torch.nn.functional._losses import *
from torch.nn.functional._pooling import *
from torch.nn.functional._products import *
