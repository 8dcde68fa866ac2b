"""The older spelling of mixed precision."""

import torch

class autocast(torch.autocast):
    def __init__(
        self, enabled: object = True, dtype: object = torch.float16, cache_enabled: object = True
    ) -> None:
        self.enabled = enabled
