"""The state of the processes, which comes from the launcher."""

from _helpers import unknown

AcceleratorState = GradientState = PartialState = unknown()
