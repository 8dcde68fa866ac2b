"""Failures that no run gets to, each beside one that a run does."""

import pytest
from marks import check
from real_runs import agrees


def script(first, second):
    return f"""
        import sys
        done, count, kept = False, 0, []
        for index, batch in enumerate(torch.utils.data.DataLoader(torch.ones(1002, 3), 4)):
            {first}
            {second}
    """


@pytest.mark.parametrize(
    "lines",
    [
        ("if index == 10: raise StopIteration", "batch.view(12)"),
        ("batch.view(12)", "if index == 10: sys.exit()"),
        ("if not done: batch.view(12)", "if index == 10: done = True"),
        ("if done: sys.exit()", "batch.view(12); done = index > 9"),
        ("if count < 5: batch.view(12)", "count += len(kept) + (index < 9)"),
        ("if len(kept) >= 5: continue", "kept.append(batch.view(12))"),
    ],
)
def test_the_last_batch_may_not_be_reached(lines):
    check(script(*lines))


@pytest.mark.parametrize(
    "first",
    [
        "if batch.sum().isnan(): raise ValueError",
        "if batch.sum() > 1e9: sys.exit(1)",
        "if index > 5000: sys.exit()",
        "if len(kept) < 5: kept.append(batch)",
        "if index == 10: done = True",
    ],
)
def test_the_last_batch_is_reached_past_guards(first):
    check(script(first, "batch.view(12)  # E: shape-mismatch"))


def test_batches_follow_the_batch_sampler():
    agrees("""
        loader = torch.utils.data.DataLoader(torch.ones(10, 3), 4)
        loader.batch_sampler.batch_size = 5
        reveal_type(torch.zeros(len(loader)))
        for batch in loader:
            reveal_type(batch)
        object.__setattr__(loader, "batch_sampler", [[0, 1]])
        for batch in loader:
            batch.view(6)
    """)


def test_a_worker_may_change_its_data_set():
    check("""
        from torch.utils.data import DataLoader, get_worker_info
        def seed(_): torch.manual_seed(get_worker_info().seed)
        def widen(_): get_worker_info().dataset.tensors = (torch.ones(4, 5),)
        data = torch.utils.data.TensorDataset(torch.ones(4, 3))
        for (batch,) in DataLoader(data, 2, num_workers=1, worker_init_fn=widen):
            batch.view(10)
        for (batch,) in DataLoader(data, 2, num_workers=1, worker_init_fn=seed):
            batch.view(10)  # E: shape-mismatch
    """)


def test_collation_may_be_redefined():
    check("""
        from torch.utils.data._utils.collate import default_collate_fn_map as table
        table[float] = lambda batch, **_: torch.tensor(batch)
        for batch in torch.utils.data.DataLoader([1.0, 2.0], 2):
            batch @ torch.ones(2)
    """)


@pytest.mark.parametrize(
    ("use", "mark"),
    [
        ("Net().float()", ""),
        ("net = Net(); net.eval().to(torch.float32)", ""),
        ("net = Net().to('cpu'); torch.ones(2).float()", "# E: shape-dtype"),
    ],
)
def test_double_state_may_be_cast_by_its_builder(use, mark):
    check(f"""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.register_buffer("mixing", torch.from_numpy(np.eye(8)))
            def forward(self, x: Tensor[float32, B, 8]):
                return x @ self.mixing  {mark}
        {use}
    """)


def test_a_construction_may_be_meant_to_fail():
    check("""
        import pytest
        class Heads(nn.Module):
            def __init__(self, heads: int = 2):
                super().__init__()
                self.heads, self.project = heads, nn.Linear(8, 8)
            def forward(self, x: Tensor[float32, B, 8]):
                return self.project(x).view(len(x), self.heads, 8 // self.heads)
        def test_uneven():
            model = Heads(3)
            with pytest.raises(RuntimeError):
                model(torch.ones(2, 8))
    """)


def test_a_field_may_be_filled_in_after_construction():
    check("""
        from dataclasses import dataclass
        @dataclass
        class Config:
            width: int = 8
            head: int = 0
        class Heads(nn.Module):
            def __init__(self, config: Config):
                super().__init__()
                self.config, self.project = config, nn.Linear(config.width, config.width)
            def forward(self, x: Tensor[float32, B, 8]):
                return self.project(x).view(len(x), 2, self.config.head)
        config = Config()
        model = Heads(config)
        config.head = 4
    """)


@pytest.mark.parametrize("use", ["words[i]", "words[-1 - i]", "words.narrow(0, i, 1)"])
def test_a_loop_over_further_rows_may_make_no_pass(use):
    check(f"""
        def unknown(state):
            words = torch.zeros(1, 8)
            for i in range(1, state.count):
                {use}
        def known():
            words = torch.zeros(1, 8)
            for i in range(1, 500):
                {use}  # E: shape-mismatch
    """)
