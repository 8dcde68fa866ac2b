from lightning._callbacks import *
from lightning._modules import Callback
