"""What is left of an iterator or a list, once other code has been at it."""

from real_runs import agrees


def test_a_loop_over_what_is_left_may_never_run():
    agrees("""
        sizes = iter([2, 3])
        torch.zeros(*sizes)
        list(torch.zeros(x).view(3) for x in (4 for _ in sizes))
    """)


def test_closing_a_generator_runs_none_of_it():
    agrees("""
        views = (torch.zeros(x).view(3) for x in (2, 4))
        views.close()
    """)


def test_an_iterator_that_reads_the_list_which_it_fills():
    agrees("""
        sizes = [2]
        sizes += (len(sizes) for _ in range(3))
        reveal_type(torch.zeros(2, sizes[-1]))  # R: Tensor[float32, 2, Any]
    """)


def test_a_loop_that_replaces_a_later_item():
    agrees("""
        sizes = [4 for _ in range(int(torch.rand(1).item()) + 2)]
        for size in sizes:
            last = torch.zeros(2, size)
            sizes[-1] = 5
        reveal_type(last)  # R: Tensor[float32, 2, Any]
    """)


def test_a_loop_that_replaces_the_item_at_its_counter():
    agrees("""
        rows = [torch.zeros(4) for _ in range(int(torch.rand(1).item()) + 2)]
        for index, row in enumerate(rows):
            reveal_type(row)
            rows[index] = row[None]
    """)


def test_an_attribute_that_a_generator_has_yet_to_set():
    agrees("""
        class Box: pass
        box = Box()
        def fill():
            box.full = True
            yield
        filling = fill()
        reveal_type(torch.zeros(2 if hasattr(box, "full") else 3))  # R: Tensor[float32, Any]
    """)


def test_a_call_that_is_not_followed_may_use_one_up():
    agrees("""
        sizes = iter([2, 3])
        def skip(count=1):
            for _ in sizes: break
        skip.__defaults__ = (2,)
        skip()
        reveal_type(torch.zeros(2, next(sizes)))  # R: Tensor[float32, 2, Any]
    """)


def test_an_iterator_that_nested_loops_share_may_be_used_up():
    agrees("""
        def fit(n): return torch.zeros(n).view(4)
        source = iter([4, 5, 2])
        for _ in (2, 3, 4):
            for _ in source:
                try:
                    rest = (1 for _ in source)
                except ValueError:
                    pass
        for _ in source:
            fit(3)
    """)


def test_a_used_iterator_may_be_empty_though_the_loop_over_it_takes_more():
    agrees("""
        def main():
            def fit(n):
                list(source)
                return torch.zeros(n).view(4)
            source = iter([4, 5, 2])
            for _ in (2, 3, 4):
                for _ in source:
                    try:
                        rest = (1 for _ in source)
                    except ValueError:
                        pass
            for _ in source:
                fit(3)
        main()
    """)


def test_a_used_iterator_stays_so_when_its_list_has_changed():
    agrees("""
        sizes = [1, 2]
        rest = iter(sizes)
        for size in rest:
            sizes.reverse()
        for size in rest:
            torch.zeros(2).view(7)
    """)


def test_an_endless_generator_has_as_many_items_as_are_taken():
    agrees("""
        def tokens(y):
            while True:
                y = y + 1
                yield y
        taken = [token for _, token in zip(range(500), tokens(torch.ones(2)))]
        torch.stack(taken).view(500, 2)
    """)
