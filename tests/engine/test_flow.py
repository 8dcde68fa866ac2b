"""Branches, loops, facts, and which failures count."""

from marks import check

from shapecheck._engine.state.registry import NATIVES, Native


def test_a_join_keeps_what_both_branches_share():
    check("""
        def f(x: Tensor[float32, B, 4], flag: bool):
            y = x[:, :2] if flag else x
            reveal_type(y)  # R: Tensor[float32, B, Any]
    """)


def test_asserts_guards_and_branches_add_facts():
    check("""
        def by_assert(x: Tensor[float32, B, C]):
            assert x.shape[1] == 3
            return x @ torch.ones(3, 2)
        def by_guard(x: Tensor[float32, B, C]):
            if x.size(1) != 3:
                raise ValueError
            return x @ torch.ones(3, 2)
        def by_branch(x: Tensor[float32, B, C]):
            if x.size(1) == 3:
                return x @ torch.ones(3, 2)
            return x @ torch.ones(3, 2)  # E: shape-mismatch
    """)


def test_short_loops_are_unrolled():
    check("""
        x, n = torch.ones(1, 2), 0
        while n < 3:
            x, n = torch.cat([x, x]), n + 1
        for _ in range(2):
            x = x[1:]
        reveal_type(x)  # R: Tensor[float32, 6, 2]
    """)


def test_other_loops_reach_a_fixed_point():
    check("""
        def f(x: Tensor[float32, B, N, 4], steps: int):
            rows = []
            for t in range(x.shape[1]):
                rows.append(x[:, t])
            reveal_type(torch.stack(rows, 1))  # R: Tensor[float32, B, N, 4]
            for _ in range(steps):
                x = torch.cat([x, x[:, -1:]], 1)
            reveal_type(x)  # R: Tensor[float32, B, Any, 4]
    """)


def test_expected_failures_are_not_reported():
    check("""
        import pytest
        def f():
            with pytest.raises(RuntimeError):
                torch.ones(2) + torch.ones(3)
            try:
                torch.ones(2) + torch.ones(3)
            except RuntimeError:
                pass
            try:
                torch.ones(2) + torch.ones(3)  # E: shape-mismatch
            except KeyboardInterrupt:
                pass
    """)


def test_one_mistake_gives_one_error():
    check("""
        def broken(x):
            return torch.ones(2, 3) @ torch.ones(4, 5)  # E: shape-mismatch
        y = broken(1)
        y @ torch.ones(7, 7)
    """)


def test_a_failure_in_a_callee_counts_only_if_its_path_is_certain():
    check("""
        def project(x, flag):
            return x @ torch.ones(4, 5) if flag else x
        def f(flag: bool):
            project(torch.ones(2, 3), flag)
            project(torch.ones(2, 3), False)
            project(torch.ones(2, 3), True)  # E: shape-mismatch
    """)


def test_an_undeclared_size_is_bound_by_its_first_use():
    check("""
        def f(n: int):
            x = torch.ones(2, n)
            x @ torch.ones(3, 1)
            x @ torch.ones(4, 1)  # E: shape-mismatch
    """)


def test_a_message_names_the_sizes_and_their_origins():
    (error,) = check("""
        head = nn.Linear(1176, 10)
        x = torch.ones(2, 6, 12, 12).flatten(1)
        head(x)  # E: shape-mismatch
    """)
    assert error.message == "Linear expects 1176 input features, got 864 in Tensor[float32, 2, 864]"
    assert error.notes == (
        "1176 is in_features of head (line 7); 864 = 6 * 12 * 12 comes from flatten (line 8)",
    )


def test_a_check_that_is_not_understood_may_be_what_ties_two_names():
    check("""
        from nowhere import check_same_shape
        def by_choice(x: Tensor[float32, B, C]):
            if x.shape[1] not in (1, 3):
                raise ValueError
            return x * torch.ones(3)
        def by_helper(x: Tensor[float32, B], y: Tensor[float32, N]):
            check_same_shape(x, y)
            return x + y
        def unrelated(x: Tensor[float32, B], y: Tensor[float32, N]):
            assert x.is_cuda
            return x + y  # E: shape-mismatch
    """)


def test_a_function_may_run_before_the_script_changes_its_globals():
    check("""
        net = nn.Linear(3, 4)
        def train():
            net(torch.ones(1, 3))
        train()
        net.half()
    """)


def test_an_inner_function_shares_the_size_names_of_the_outer():
    check("""
        def outer(x: Tensor[float32, B, C]):
            def inner(y: Tensor[float32, N, C]):
                y + x[0]
                y + x  # E: shape-mismatch
    """)


def test_a_chain_is_blamed_on_the_line_of_the_failing_method():
    check("""
        y = (
            torch.ones(2, 3)
            .view(7)  # E: shape-mismatch
            .sum()
        )
    """)


def test_a_dtype_error_says_where_the_dtype_came_from():
    (error,) = check("""
        data = np.ones((2, 3))
        x = torch.from_numpy(data)[:1]
        nn.Linear(3, 1)(x)  # E: shape-dtype
    """)
    assert error.notes == ("float64 comes from ones (line 7)",)


def test_declarations_hold_for_later_assignments_and_results():
    check("""
        from typing import TypeVar
        from jaxtyping import Float
        D = TypeVar("D")
        class Table:
            rows: Tensor[float32, 4, 4]
            def __init__(self):
                self.rows = torch.ones(3, 3)  # E: shape-assign
        def later(x: Tensor[float32, B, 3]):
            y: Tensor[float32, B, 3]
            y = x.T  # E: shape-assign
        def any_dtype(x: Tensor[D, B]) -> Tensor[D, B]:
            return x > 0  # E: shape-dtype
        def lost_axis(x: Float[torch.Tensor, "b d"]) -> Float[torch.Tensor, "b d"]:
            return x[:, :1]  # E: shape-return
        def typo(x: Tensor[flaot32, 3]): ...  # E: shape-annotation
        def undeclared(x: Tensor[float32, Rows]): ...  # E: shape-annotation
    """)


def test_a_callee_is_blamed_where_only_chance_decides_its_path():
    check("""
        import random
        def act(net, x):
            if random.random() < 0.1:
                return 0
            return net(x)
        def train(net, x, y):
            for epoch in range(200):
                if torch.isnan(x).any() or net(x).sum().item() > 9:
                    continue
                if epoch == 100:
                    net(y)
        net = nn.Linear(3, 1)
        act(net, torch.ones(4))  # E: shape-mismatch
        train(net, torch.ones(3), torch.ones(4))  # E: shape-mismatch
    """)


def test_a_failure_on_every_path_counts():
    check("""
        def either(net, x, flag):
            return net(x) * 2 if flag else net(x)
        def main(flag: bool):
            net = nn.Linear(3, 1)
            either(net, torch.ones(4), flag)  # E: shape-mismatch
            if torch.cuda.device_count() > 1:
                net = nn.DataParallel(net)
            net(torch.ones(4))  # E: shape-mismatch
            (nn.Linear(4, 1) if flag else net)(torch.ones(4))
    """)


def test_the_second_and_the_last_pass_of_a_long_loop():
    check("""
        def second():
            state = torch.ones(4)
            for _ in range(200):
                nn.Linear(4, 2)(state)  # E: shape-mismatch
                state = torch.ones(5)
        def last(values: Array[float32, 100]):
            for i in range(100):
                values[i + 1] = 0  # E: shape-mismatch
    """)


def test_a_function_that_is_handed_to_assert_raises():
    check("""
        def test(self):
            def bad():
                torch.ones(2) + torch.ones(3)
            self.assertRaises(RuntimeError, bad)
    """)


def test_a_failure_of_ours_is_contained_and_reported(monkeypatch):
    check("divmod(1, 2)")
    monkeypatch.setitem(NATIVES, "builtins.divmod", Native(lambda *_: 1 / 0))
    check("""
        def first():
            divmod(1, 2)  # E: shape-internal
        def second():
            torch.ones(2) + torch.ones(3)  # E: shape-mismatch
    """)


def test_a_loop_is_left_with_the_unknown_items_that_it_gathered():
    check("""
        def drain(queue):
            items = []
            while not queue.empty():
                items.append(queue.get())
            return torch.stack(items)
    """)
