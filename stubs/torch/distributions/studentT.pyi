from torch.distributions._scalars import StudentT
