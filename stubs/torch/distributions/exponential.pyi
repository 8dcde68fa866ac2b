from torch.distributions._scalars import Exponential
