"""Calls the extension, and compares it with NumPy."""

import tracemalloc
import unittest

import numpy as np
import stencil
from numpy.typing import NDArray

Field = NDArray[np.float64]
FIELD = np.random.default_rng(0).normal(size=(9, 12))


def expected(u: Field) -> Field:
    return u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]


class Laplacian(unittest.TestCase):
    def test_any_strides_give_the_result_of_numpy(self) -> None:
        for field in [
            FIELD,
            FIELD.T,
            FIELD[::-1, 1::2],
            FIELD[::-2, ::-1].T,
            np.broadcast_to(FIELD[0], (5, 12)),
            FIELD[:2],
        ]:
            with self.subTest(shape=field.shape, strides=field.strides):
                found = stencil.laplacian(field)
                np.testing.assert_array_equal(found, expected(field), strict=True)

    def test_nothing_is_copied(self) -> None:
        # A copy of this input would take 16 TB, and its result is empty.
        huge = np.broadcast_to(np.float64(1), (2, 10**12))
        self.assertEqual(stencil.laplacian(huge).shape, (0, 10**12 - 2))
        # tracemalloc sees the arrays that NumPy allocates, and not those of Rust.
        field = np.ones((500, 500))[::-1].T
        tracemalloc.start()
        found = stencil.laplacian(field)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        self.assertLess(peak, found.nbytes // 10)
        self.assertFalse(found.flags.owndata)

    def test_a_wrong_shape_is_a_value_error(self) -> None:
        with self.assertRaisesRegex(ValueError, "rank 2.*3"):
            stencil.laplacian(np.zeros((4, 4, 4)))
        with self.assertRaisesRegex(ValueError, "axis 1"):
            stencil.laplacian(np.zeros((4, 1)))

    def test_a_field_of_packed_records_is_refused(self) -> None:
        records = np.zeros((4, 4), [("value", "f8"), ("flag", "u1")])
        with self.assertRaisesRegex(ValueError, "not aligned"):
            stencil.laplacian(records["value"])


if __name__ == "__main__":
    unittest.main()
