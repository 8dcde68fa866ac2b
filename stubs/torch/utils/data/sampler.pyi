from torch.utils.data import BatchSampler
