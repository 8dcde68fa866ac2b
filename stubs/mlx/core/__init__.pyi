"""`mlx.core`, gathered from one file for each family. Every operator also takes `stream=`."""

from mlx.core._arithmetic import *
from mlx.core._array import *
from mlx.core._products import *
from mlx.core._reductions import *
from mlx.core._shapes import *
from mlx.core._transforms import *
