"""MONAI's networks, which are followed in the installed source."""

import pytest
from real_runs import agrees

pytest.importorskip("monai")


def test_unet():
    agrees("""
        from monai.networks.layers import Norm
        from monai.networks.nets import UNet

        flat = UNet(2, 1, 3, channels=(4, 8, 16), strides=(2, 2), num_res_units=2)
        reveal_type(flat(torch.zeros(2, 1, 32, 24)))
        flat(torch.zeros(2, 3, 32, 24))  # E: shape-mismatch
        flat(torch.zeros(2, 1, 30, 24))  # E: shape-mismatch
        deep = UNet(3, 2, 5, (2, 4, 4, 4, 8), (2, 2, 2, 2), norm=Norm.BATCH, dropout=0.1)
        reveal_type(deep(torch.zeros(2, 2, 16, 16, 32)))
        odd = UNet(
            spatial_dims=2,
            in_channels=1,
            out_channels=2,
            channels=[4, 8],
            strides=[(2, 1)],
            kernel_size=(5, 3),
            num_res_units=1,
            act=("leakyrelu", {"negative_slope": 0.1}),
            norm=("group", {"num_groups": 2}),
        )
        reveal_type(odd(torch.zeros(1, 1, 8, 7)))
    """)


def test_paddings():
    agrees("""
        from monai.networks.layers.convutils import same_padding, stride_minus_kernel_padding

        reveal_type(torch.zeros(same_padding(5), *same_padding((3, 7), 2)))
        reveal_type(torch.zeros(stride_minus_kernel_padding(1, [2, 3])))
    """)
