"""The operators that are compiled. The others are followed in the installed source."""

from torchvision.ops.boxes import *

# Each of these functions hides the module that it is named after.
from torchvision.ops.ps_roi_align import ps_roi_align
from torchvision.ops.ps_roi_pool import ps_roi_pool
from torchvision.ops.roi_align import RoIAlign, roi_align
from torchvision.ops.roi_pool import RoIPool, roi_pool
from torchvision.ops.stochastic_depth import stochastic_depth
