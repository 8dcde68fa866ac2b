"""An iterator that is made anew when it runs out keeps the shape of its items."""

from real_runs import agrees


def test_in_a_counted_loop():
    agrees("""
        from torch.utils.data import DataLoader, TensorDataset
        loader = DataLoader(TensorDataset(torch.zeros(40, 7)), batch_size=10)
        batches = iter(loader)
        for step in range(200):
            try:
                (x,) = next(batches)
            except StopIteration:
                batches = iter(loader)
                (x,) = next(batches)
            reveal_type(x)
    """)


def test_in_an_attribute():
    agrees("""
        from torch.utils.data import DataLoader, TensorDataset
        class Endless:
            def __init__(self, data):
                self.loader = DataLoader(data, batch_size=10)
                self.batches = iter(self.loader)
            def take(self):
                try:
                    batch = next(self.batches)
                except StopIteration:
                    self.batches = iter(self.loader)
                    batch = next(self.batches)
                return batch
        source = Endless(TensorDataset(torch.zeros(45, 7)))
        for step in range(200):
            reveal_type(source.take()[0])  # R: Tensor[float32, Any, 7]
    """)


def test_taking_from_one_of_two_leaves_the_count_of_either_unknown():
    agrees("""
        import random
        first, second = iter([1, 2, 3]), iter([4, 5, 6])
        next(first if random.random() < 2 else second)
        torch.zeros(len(list(first))) @ torch.zeros(2)
    """)
