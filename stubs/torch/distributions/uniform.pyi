from torch.distributions._scalars import Uniform
