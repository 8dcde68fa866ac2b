"""Sets whose members are known."""

from marks import check


def test_a_set_of_classes_or_dtypes_decides_membership():
    check("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.norm, self.head = nn.BatchNorm1d(3), nn.Linear(3, 2)
                for layer in self.modules():
                    if type(layer) in {nn.Linear, nn.Conv2d}:
                        nn.init.kaiming_normal_(layer.weight)
        x = torch.ones(3)
        y = x[None] if x.dtype in {torch.half, torch.bfloat16} else x
        reveal_type(y)  # R: Tensor[float32, 3]
    """)
