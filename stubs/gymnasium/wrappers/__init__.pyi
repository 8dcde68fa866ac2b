"""The library's wrappers, under the names of all its versions."""

from gymnasium._wrappers import *
