from torch.distributions._scalars import Cauchy
