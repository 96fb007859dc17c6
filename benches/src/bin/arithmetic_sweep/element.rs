//! The element types, and the inputs of each.

use std::ops::Add;

use ndarray::{ArrayView, Dimension};
use rankwise::Scalar;
use rankwise_benches::outcome::{Number, Outcome};
use rankwise_benches::workload::random_bits;

use crate::case::{Case, MOST_ELEMENTS};
use crate::ways;

pub trait Value: Scalar<Sum: Number + Outcome> + Number + Outcome + Add<Output = Self> {
    /// The type in which rankwise sums, and so ndarray too.
    type Wide: 'static + Copy + Default + From<Self> + Add<Output = Self::Wide>;
    const LOWEST: Self;

    fn narrow(total: Self::Wide) -> Self::Sum;

    /// ndarray's fastest sum in the wide type.
    fn total<D: Dimension>(x: ArrayView<Self, D>) -> Self::Wide;
}

macro_rules! elements {
    ($($element:ident in $wide:ty, |$bits:ident| $random:expr, |$x:ident| $total:expr;)*) => {
        pub const ELEMENTS: [&str; [$(stringify!($element)),*].len()] = [$(stringify!($element)),*];

        $(impl Value for $element {
            type Wide = $wide;
            const LOWEST: Self = Self::MIN;

            fn narrow(total: $wide) -> Self::Sum {
                total as _
            }

            fn total<D: Dimension>($x: ArrayView<Self, D>) -> $wide {
                $total
            }
        })*

        /// Room for two operands, of each type.
        pub struct Pools {
            $($element: Vec<$element>,)*
        }

        impl Pools {
            pub fn new() -> Self {
                let bits = || random_bits().take(2 * MOST_ELEMENTS);
                Self { $($element: bits().map(|$bits| $random).collect(),)* }
            }

            pub fn time(&self, case: &Case, passes: usize) -> [f64; 2] {
                match case.element {
                    $(stringify!($element) => ways::time(case, &self.$element, passes),)*
                    other => unreachable!("{other} is not among the elements"),
                }
            }
        }
    };
}

// Two of the integers add without overflow, and the floats sum exactly in an `f64` in any order.
elements! {
    u8 in u64, |bits| (bits >> 25) as u8, |x| widely(x);
    i16 in i64, |bits| (bits as i32 >> 17) as i16, |x| widely(x);
    i32 in i64, |bits| bits as i32 >> 1, |x| widely(x);
    i64 in i128, |bits| i64::from(bits as i32), |x| widely(x);
    f32 in f64, |bits| (bits as i32 >> 8) as f32 / 65536.0, |x| widely(x);
    f64 in f64, |bits| f64::from(bits as i32) / 65536.0, |x| x.sum();
}

fn widely<T: Value, D: Dimension>(x: ArrayView<T, D>) -> T::Wide {
    x.fold(T::Wide::default(), |total, &x| total + x.into())
}
