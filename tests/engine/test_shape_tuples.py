"""A `torch.Size` against the plain tuple that is the shape of any other array."""

from real_runs import agrees


def test_only_a_size_is_a_shape_to_the_legacy_constructors():
    agrees("""
        image, x = np.zeros((4, 5, 3)), torch.ones(2, 3)
        reveal_type(torch.Tensor(image.shape[1::-1]).repeat(2))
        reveal_type(torch.LongTensor(image.shape + (1,)))
        reveal_type(x.new(np.shape(image)))
        reveal_type(torch.Tensor(x.shape[:1] + image.shape))
        reveal_type(torch.Tensor(torch.Size(image.shape)))
        reveal_type(x[0] if isinstance(image.shape, torch.Size) else x)
    """)
