//! What a tensor can hold, from anything that copies as bytes down to the floats.

use crate::sealed::Sealed;
use bytemuck::{NoUninit, Zeroable};
use core::fmt::{Debug, Display};
use core::ops::{Add, AddAssign, Div, Mul, Sub};

/// A type that the kernels can move as bytes: it is `Copy` and has no padding.
///
/// That is each primitive, arrays of numbers, and any type that derives `bytemuck::NoUninit`.
/// Views, indexing, iteration and [`map_ref`](crate::TensorRef::map_ref) work on every type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be copied as plain bytes: this needs `{Self}: rankwise::Element`",
    label = "this operation needs an `Element`",
    note = "an `Element` is `Copy` and has no padding: derive `bytemuck::NoUninit` for such a type, or use `map_ref` or `iter`, which take any type"
)]
pub trait Element: NoUninit {}
#[diagnostic::do_not_recommend]
impl<T: NoUninit> Element for T {}

/// What kind of number a [`Scalar`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
}

impl Kind {
    /// Whether values are rounded to fit it.
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Unsigned | Self::Signed)
    }
}

/// `bool`, a float, or an integer of up to 64 bits. The feature `half` adds `f16` and `bf16`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to be `bool` or a real number, which have an order: this needs `{Self}: rankwise::Scalar`",
    note = "the feature `half` adds `f16` and `bf16`, and complex numbers first need `real()` or `map(|z| z.norm())`"
)]
pub trait Scalar:
    Element + Zeroable + Default + PartialOrd + Debug + Display + Send + Sync + Sealed
{
    /// The type of a sum: a float itself, and otherwise `u64` or `i64`, as in NumPy.
    type Sum: Number;
    /// The type of a mean: a float itself, and otherwise `f64`.
    type Mean: Float;

    #[doc(hidden)]
    const KIND: Kind;

    /// Converts as Rust's `as` does: a float saturates and rounds towards zero, and an integer
    /// wraps. Whatever is not zero is `true`.
    #[doc(hidden)]
    fn cast_to<U: Scalar>(self) -> U;
    #[doc(hidden)]
    fn cast_from_u64(value: u64) -> Self;
    #[doc(hidden)]
    fn cast_from_i64(value: i64) -> Self;
    #[doc(hidden)]
    fn cast_from_f32(value: f32) -> Self;
    #[doc(hidden)]
    fn cast_from_f64(value: f64) -> Self;

    /// The same memory as elements, if it is aligned and holds only valid ones.
    #[doc(hidden)]
    fn in_bytes(bytes: &[u8]) -> Option<&[Self]>;
}

/// A [`Scalar`] with arithmetic: any but `bool`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to be a primitive number: this needs `{Self}: rankwise::Number`",
    note = "the feature `half` adds `f16` and `bf16`, and other crates cannot add types"
)]
pub trait Number:
    Scalar
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
{
    #[doc(hidden)]
    type Total: Total;

    /// The exact value of an integer, and `None` for a float.
    #[doc(hidden)]
    fn as_integer(self) -> Option<i128>;
}

/// A floating-point [`Number`], with all the methods of [`num_traits::Float`].
///
/// ```
/// use rankwise::{Float, prelude::*};
///
/// fn half_length<T: Float, S: Shape>(x: &TensorRef<T, S>) -> T {
///     (x * x).sum().sqrt() * T::cast(0.5)
/// }
/// assert_eq!(half_length(&Tensor::from([3.0_f32, 4.0])), 2.5);
/// ```
#[diagnostic::on_unimplemented(
    message = "the elements must be floats, and `{Self}` is not known to be a `rankwise::Float`",
    label = "convert numbers first, as with `cast::<f32>()`, and bound a generic type by `Float`",
    note = "the feature `half` adds `f16` and `bf16`, and other crates cannot add types"
)]
pub trait Float: Number<Sum = Self, Mean = Self> + num_traits::Float + bytemuck::Pod {
    /// The float that is nearest to a constant, a count or any other [`Scalar`].
    #[inline(always)]
    fn cast(value: impl Scalar) -> Self {
        value.cast_to()
    }

    /// The error function.
    #[inline]
    fn erf(self) -> Self {
        if size_of::<Self>() == size_of::<f64>() {
            libm::erf(self.cast_to()).cast_to()
        } else {
            libm::erff(self.cast_to()).cast_to()
        }
    }
}

/// What `matmul` and `einsum!` multiply: a [`Number`], or with the
/// feature `complex` a `Complex32` or a `Complex64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to be a number: this needs `{Self}: rankwise::Float`, `Number` or `Arithmetic`",
    note = "the features `half` and `complex` add types, and other crates cannot"
)]
pub trait Arithmetic:
    Element
    + Zeroable
    + Default
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + Sealed
{
    /// The type of each part of a complex number, and otherwise the type itself.
    type Real: Number;

    /// Whether this is two `Real`s side by side, the real part and then the imaginary one.
    /// Otherwise it is `Real` itself. Unsafe code relies on that.
    #[doc(hidden)]
    const IS_COMPLEX: bool;

    #[doc(hidden)]
    fn from_real(real: Self::Real) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Number> Arithmetic for T {
    type Real = T;
    const IS_COMPLEX: bool = false;

    #[inline(always)]
    fn from_real(real: T) -> T {
        real
    }
}

/// How a sum is kept while it grows: `f64` for floats, and `i128`, which is exact, for the rest.
///
/// A running sum is two words, so that many of them can be updated with vector instructions.
pub trait Total {
    type Word: Copy + Default + Send;

    /// Elements of fewer bytes leave the second word zero.
    const TWO_WORDS_FROM: usize;

    /// The sum of a few elements, one after another.
    fn of_few<T: Scalar>(xs: &[T]) -> Running<Self>;

    /// The sum of any number of elements, in loops that vectorize.
    fn of_many<T: Scalar>(xs: &[T]) -> Running<Self>;

    /// Adds two sums of elements of type `T`.
    fn add<T: Scalar>(a: Running<Self>, b: Running<Self>) -> Running<Self>;

    /// The sum in the type of a result, and whether it fits.
    fn narrow<T: Scalar>(sum: Running<Self>) -> (T::Sum, bool);

    fn to_f64<T: Scalar>(sum: Running<Self>) -> f64;

    /// The sum, for the message that says that it does not fit.
    fn to_integer(sum: Running<Self>) -> i128;
}

pub type Running<T> = (<T as Total>::Word, <T as Total>::Word);

macro_rules! casts_from {
    ($own:ty: $($method:ident $from:ty),*) => {$(
        #[inline(always)]
        fn $method(value: $from) -> Self {
            value as $own
        }
    )*};
}

// A cast first widens its value to `u64` or `i64`, or keeps it as a float. The optimizer merges the
// two conversions into one.
macro_rules! numbers {
    ($method:ident, $sum:ty, $mean:ty, $total:ty, $kind:ident: $($own:ty)*) => {$(
        impl Scalar for $own {
            type Sum = $sum;
            type Mean = $mean;
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn cast_to<U: Scalar>(self) -> U {
                U::$method(self as _)
            }
            casts_from!($own: cast_from_u64 u64, cast_from_i64 i64, cast_from_f32 f32, cast_from_f64 f64);
            #[inline]
            fn in_bytes(bytes: &[u8]) -> Option<&[Self]> {
                bytemuck::try_cast_slice(bytes).ok()
            }
        }
        impl Number for $own {
            type Total = $total;

            #[inline]
            fn as_integer(self) -> Option<i128> {
                Self::KIND.is_integer().then_some(self as i128)
            }
        }
    )*};
}
numbers!(cast_from_u64, u64, f64, i128, Unsigned: u8 u16 u32 u64 usize);
numbers!(cast_from_i64, i64, f64, i128, Signed: i8 i16 i32 i64 isize);
numbers!(cast_from_f32, f32, f32, f64, Float: f32);
numbers!(cast_from_f64, f64, f64, f64, Float: f64);

impl Sealed for f32 {}
impl Sealed for f64 {}
impl Float for f32 {}
impl Float for f64 {}

impl Sealed for bool {}
impl Scalar for bool {
    type Sum = u64;
    type Mean = f64;
    const KIND: Kind = Kind::Bool;

    #[inline(always)]
    fn cast_to<U: Scalar>(self) -> U {
        U::cast_from_u64(self.into())
    }
    #[inline(always)]
    fn cast_from_u64(value: u64) -> Self {
        value != 0
    }
    #[inline(always)]
    fn cast_from_i64(value: i64) -> Self {
        value != 0
    }
    #[inline(always)]
    fn cast_from_f32(value: f32) -> Self {
        value != 0.0
    }
    #[inline(always)]
    fn cast_from_f64(value: f64) -> Self {
        value != 0.0
    }
    #[inline]
    fn in_bytes(bytes: &[u8]) -> Option<&[Self]> {
        bytemuck::checked::try_cast_slice(bytes).ok()
    }
}
