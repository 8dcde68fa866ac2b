"""An item that is picked by an unknown index may be any, and is changed with it."""

import pytest
from marks import check


@pytest.mark.parametrize("cells", ["[[], []]", "([], [])", "[[] for _ in range(count)]"])
def test_a_list_is_filled_through_an_unknown_index(cells):
    check(f"""
        def group(count, owners):
            cells = {cells}
            for i in range(len(owners)):
                cells[owners[i]].append((1.0, 2.0))
            for cell in cells:
                np.array(cell)[:, 1]
    """)


def test_an_attribute_is_set_through_an_unknown_index():
    check("""
        class Box:
            def __init__(self): self.n = 2
        def widen(which):
            boxes = [Box(), Box()]
            boxes[which].n = 3
            torch.ones(boxes[0].n).view(3)
    """)
