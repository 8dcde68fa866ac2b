from flax._initializers import *
