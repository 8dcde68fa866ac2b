"""Objects with `__array__`, where NumPy asks them for an array."""

from real_runs import agrees


def test_numpy_asks_an_object_for_its_array():
    agrees("""
        class Table:
            def __array__(self, dtype=None, copy=None):
                return np.zeros((5, 3), np.float32)
        table = Table()
        reveal_type(np.array(table))
        reveal_type(np.asarray(table, dtype=np.int64))
        reveal_type(np.float64(table))
        reveal_type(np.expand_dims(table, 0))
        reveal_type(np.array([table, table]))
        reveal_type(np.stack([Table() for _ in range(100)], 1))
        reveal_type(np.hstack((table, np.ones((5, 1)))))
        np.vstack((table, np.ones((5, 1))))  # E: shape-mismatch
    """)
