"""Changes that do not reach the object, or the code, that they seem to."""

from real_runs import agrees


def test_a_tensor_is_not_changed_by_an_array():
    agrees("""
        total = before = torch.ones(3)
        total += np.ones((2, 3))
        reveal_type(total)  # R: Tensor[Any, 2, 3]
        reveal_type(before)
        before += np.float64(2)
        reveal_type(before)
    """)


def test_the_standard_shuffle_of_an_array():
    agrees("""
        import random
        sizes = np.array([1, 2])
        random.seed(1)
        random.shuffle(sizes)
        np.zeros(sizes[0]).reshape(2)
    """)


def test_a_module_takes_the_state_of_another():
    agrees("""
        layer = nn.Linear(3, 4)
        layer.__setstate__(nn.Linear(7, 2).__dict__)
        layer(torch.ones(7))
    """)


def test_a_layer_calls_the_operator_that_is_patched_in():
    agrees("""
        layer, original = nn.Linear(3, 4), torch.nn.functional.linear
        torch.nn.functional.linear = lambda x, weight, bias: x
        same = layer(torch.ones(3))
        torch.nn.functional.linear = original
        reveal_type(layer(same.view(3)))
    """)
