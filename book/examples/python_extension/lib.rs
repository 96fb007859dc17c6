//! A Python extension that runs a typed stencil on a NumPy array, with no copy either way.
//!
//! `pip install ./book/examples/python_extension`, and then `stencil.laplacian(array)`.

use numpy::{PyArray2, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::{exceptions::PyValueError, prelude::*};
use rankwise::prelude::*;

axis_names!(H, W);

// ANCHOR: extension
type Inner = Tensor<f64, shape![dyn H - 2, dyn W - 2]>;

fn five_points(u: View<f64, shape![dyn H, dyn W]>) -> Result<Inner, rankwise::Error> {
    // If the matrix is large enough for this slice, it is for the others.
    let here = u.try_slice(t![1:-1, 1:-1])?;
    let (up, down) = (u.slice(t![:-2, 1:-1]), u.slice(t![2:, 1:-1]));
    let (left, right) = (u.slice(t![1:-1, :-2]), u.slice(t![1:-1, 2:]));
    zip((up, down, left, right, here))
        .try_map(|(up, down, left, right, here)| up + down + left + right - 4.0 * here)
}

/// The five-point Laplacian at the inner points of a matrix of `float64`.
#[pyfunction]
fn laplacian<'py>(field: PyReadonlyArrayDyn<'py, f64>) -> PyResult<Bound<'py, PyArray2<f64>>> {
    check_aligned(&field)?;
    let result = View::try_from(field.as_array()).and_then(five_points);
    let inner = result.map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(PyArray2::from_owned_array(field.py(), inner.into()))
}
// ANCHOR_END: extension

/// NumPy counts strides in bytes, so a field of packed records may lie between the places where an
/// `f64` can be read. rust-numpy would round such strides, and read the wrong bytes.
fn check_aligned(field: &PyReadonlyArrayDyn<f64>) -> PyResult<()> {
    let is_whole = |stride: &isize| stride.unsigned_abs().is_multiple_of(size_of::<f64>());
    if field.is_aligned() && field.strides().iter().all(is_whole) {
        return Ok(());
    }
    let message = "the elements are not aligned to 8 bytes: pass `field.copy()`";
    Err(PyValueError::new_err(message))
}

/// Stencils on NumPy arrays.
#[pymodule]
mod stencil {
    #[pymodule_export]
    use super::laplacian;
}
