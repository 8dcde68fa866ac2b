"""A list or a tuple on the left of a value that may be an array."""

from marks import check


def test_a_vector_may_be_applied_to_each_item_of_an_unknown():
    check("""
        def tint(image, points):
            np.asarray([1, 0, 0] * image)[:, :, 0]
            np.asarray((0.5, 0.5) + points)[:, 0]
    """)


def test_one_item_is_repeated_and_a_shape_is_extended():
    check("""
        def build(count, shape):
            reveal_type(np.array([1.0] * count))  # R: Array[float64, Any]
            reveal_type(((2,) + shape)[0])  # R: Literal[2]
    """)
