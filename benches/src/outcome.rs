//! The libraries' results, in one form that can be compared.

use ndarray::{Array, Dimension};
use rankwise::{Shape, Tensor};

/// An element of a result.
pub trait Number: Copy {
    /// Its value, which the jobs keep small enough to be exact.
    fn to_f64(self) -> f64;
}

/// What a job gives.
pub trait Outcome {
    /// The type of its elements.
    type Element: Number;

    /// The elements as they lie in memory, so that a result in another order does not pass as equal.
    fn elements(&self) -> &[Self::Element];

    /// The same elements, in one type for all.
    fn values(&self) -> Vec<f64> {
        self.elements().iter().map(|x| x.to_f64()).collect()
    }
}

macro_rules! numbers {
    ($($number:ty $(as $through:ty)?),*) => {$(
        impl Number for $number {
            fn to_f64(self) -> f64 {
                self $(as $through)? as f64
            }
        }

        impl Outcome for $number {
            type Element = Self;

            fn elements(&self) -> &[Self] {
                std::slice::from_ref(self)
            }
        }
    )*};
}
numbers!(bool as u8, u8, i16, i32, i64, u64, usize, f32, f64);

impl<T: Number> Outcome for Vec<T> {
    type Element = T;

    fn elements(&self) -> &[T] {
        self
    }
}

impl<T: Number, const LEN: usize> Outcome for [T; LEN] {
    type Element = T;

    fn elements(&self) -> &[T] {
        self
    }
}

impl<T: Number, S: Shape> Outcome for Tensor<T, S> {
    type Element = T;

    fn elements(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T: Number, D: Dimension> Outcome for Array<T, D> {
    type Element = T;

    fn elements(&self) -> &[T] {
        self.as_slice_memory_order().expect("a new array is dense")
    }
}

#[cfg(feature = "strided-kernel")]
impl<T: Number> Outcome for strided_basic::StridedArray<T> {
    type Element = T;

    fn elements(&self) -> &[T] {
        self.data()
    }
}
