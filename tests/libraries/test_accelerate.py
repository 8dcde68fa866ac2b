"""Accelerate, against the real library."""

import pytest
from marks import check
from real_runs import agrees

pytest.importorskip("accelerate")


def test_it_hands_back_what_it_is_given():
    agrees("""
        from accelerate import Accelerator
        from torch.utils.data import DataLoader

        accelerator = Accelerator(cpu=True, mixed_precision="no")
        model = nn.Sequential(nn.Linear(8, 3))
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        loader = DataLoader(torch.zeros(8, 8), batch_size=4)
        model, optimizer, loader = accelerator.prepare(model, optimizer, loader)
        for x in loader:
            with accelerator.accumulate(model):
                logits = reveal_type(model(x.to(accelerator.device)))
                accelerator.backward(logits.sum())
        model(torch.zeros(2, 9))  # E: shape-mismatch
        reveal_type(accelerator.unwrap_model(model)[0].weight)
        reveal_type(accelerator.prepare(nn.Linear(2, 5))(torch.zeros(2)))
        logits = torch.zeros(4, 3)
        reveal_type(accelerator.gather(logits))  # R: Tensor[float32, Any, 3]
        first, _ = accelerator.gather_for_metrics((logits, logits))
        reveal_type(first)  # R: Tensor[float32, Any, 3]
        reveal_type(accelerator.gather(logits.sum()))  # R: Any
    """)


def test_the_launcher_may_ask_for_mixed_precision():
    check("""
        from accelerate import Accelerator
        from torch.utils.data import DataLoader

        halves = torch.zeros(2, 8, dtype=torch.bfloat16)
        Accelerator().prepare(nn.Linear(8, 3))(halves)
        Accelerator(mixed_precision="no").prepare(nn.Linear(8, 3))(halves)  # E: shape-dtype
        loader = Accelerator(split_batches=True).prepare(DataLoader(halves, batch_size=2))
        reveal_type(next(iter(loader)))  # R: Any
    """)
