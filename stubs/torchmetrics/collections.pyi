"""Several metrics as one."""

from _helpers import unknown

MetricCollection = unknown()
