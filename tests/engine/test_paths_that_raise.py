"""An exception may come from anywhere in a `try`, and a handler meets whatever that leaves."""

import pytest
from real_runs import agrees


def test_a_finally_runs_after_an_exception_that_is_not_modelled():
    agrees("""
        width, size = 2, 3
        try:
            try:
                iter([]).send(None)
                width = 3
            finally:
                size = width
        except AttributeError:
            pass
        reveal_type(torch.zeros(size))  # R: Tensor[float32, Any]
    """)


def test_objects_made_at_two_stages_keep_their_own_contents():
    agrees("""
        net = nn.Sequential(nn.ReLU(), nn.ReLU())
        try:
            net = nn.Sequential(nn.ReLU())
            torch.zeros(2).view(3)
            net = nn.Sequential(*net, nn.ReLU())
        except RuntimeError:
            pass
        reveal_type(torch.zeros(len(net)))  # R: Tensor[float32, Any]
    """)


def test_code_after_a_lookup_that_may_fail_is_not_blamed():
    agrees("""
        table = {"a": 1} if torch.rand(1).item() > 2 else {}
        try:
            table["a"]
            torch.zeros(2).view(3)
        except KeyError:
            pass
        try:
            table["a"]
        except KeyError:
            pass
        else:
            torch.zeros(2).view(3)
    """)


def test_a_finally_that_returns_drops_the_exception():
    agrees("""
        def width():
            size = 2
            try:
                iter([]).send(None)
                size = 3
            finally:
                return size
        reveal_type(torch.zeros(width()))  # R: Tensor[float32, Any]
    """)


def test_a_handler_meets_a_new_list_at_any_stage():
    agrees("""
        sizes = [2]
        try:
            sizes = [2]
            sizes.append(3)
            iter([]).send(None)
            sizes.pop()
        except AttributeError:
            pass
        reveal_type(torch.zeros(len(sizes)))  # R: Tensor[float32, Any]
    """)


@pytest.mark.parametrize(
    "block",
    [
        "sizes.pop(); fail(); sizes = [2, 3]",
        "sizes.pop(); fail(); continue",
        "if yes: sizes.pop(); fail(); sizes.append(3)",
        "if not yes: pass\n                else: sizes.pop(); fail(); sizes.append(3)",
    ],
)
def test_a_handler_meets_what_any_path_passed_through(block):
    agrees(f"""
        from operator import methodcaller
        fail, yes, sizes = methodcaller("absent"), torch.rand(1).item() < 2, [2, 3]
        for _ in range(1):
            try:
                {block}
            except TypeError:
                pass
        reveal_type(torch.zeros(len(sizes)))  # R: Tensor[float32, Any]
    """)


@pytest.mark.parametrize(
    "failure",
    [
        "del table['a']",
        "del Box.n",
        "list(entries)",
        "eval('2').close()",
        "torch.zeros(eval('3')).view(2)",
    ],
)
def test_the_else_of_a_try_that_is_seen_to_fail_is_not_blamed(failure):
    agrees(f"""
        class Box: pass
        table = {{}}
        entries = (table[key] for key in "ab")
        try:
            {failure}
        except Exception:
            pass
        else:
            torch.zeros(2).view(3)
    """)


def test_an_item_that_only_a_failed_removal_would_leave_is_not_blamed():
    agrees("""
        sizes = [3]
        try:
            del sizes[0]
        except KeyError:
            pass
        for size in sizes:
            torch.zeros(size).view(4)
    """)
