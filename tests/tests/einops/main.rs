//! `rearrange!`, `repeat!`, `reduce!` and `einsum!`.

/// Asserts the type of a result, which the annotation cannot steer, and its extents.
macro_rules! assert_shape {
    ($result:expr, $shape:ty, $extents:expr) => {{
        let result = $result;
        let _: $shape = result.shape();
        assert_eq!(result.extents(), $extents);
    }};
}

mod einsum;
mod errors;
mod hygiene;
mod types;
mod values;
