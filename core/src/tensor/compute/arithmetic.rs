//! What each operator does to one pair of elements.
//!
//! The operators of the crate `half` convert to `f32` and back in a way that does not vectorize.
//! These give the same results with our own conversions.

use core::ops;

macro_rules! operators {
    ($($op:ident $method:ident $(or $in_f32:path)?,)*) => {$(
        #[inline(always)]
        pub fn $method<T: ops::$op<Output = T> + 'static>(x: T, y: T) -> T {
            $(#[cfg(feature = "half")]
            if const { size_of::<T>() == 2 }
                && let Some(result) = through_f32::<T, half::f16>(&x, &y, $in_f32)
                    .or_else(|| through_f32::<T, half::bf16>(&x, &y, $in_f32))
            {
                return result;
            })?
            x.$method(y)
        }
    )*};
}
operators! {
    Add add or ops::Add::add,
    Sub sub or ops::Sub::sub,
    Mul mul or ops::Mul::mul,
    Div div or ops::Div::div,
    Rem rem,
    BitAnd bitand,
    BitOr bitor,
    BitXor bitxor,
    Shl shl,
    Shr shr,
}

/// The rounded result of `f`, if `T` is the type `H`. The optimizer decides that.
#[cfg(feature = "half")]
#[inline(always)]
fn through_f32<T: 'static, H: crate::Float>(
    x: &T,
    y: &T,
    f: impl Fn(f32, f32) -> f32,
) -> Option<T> {
    use core::any::Any;
    let (x, y) = (
        <dyn Any>::downcast_ref::<H>(x)?,
        <dyn Any>::downcast_ref::<H>(y)?,
    );
    let mut result = Some(H::cast(f(x.cast_to(), y.cast_to())));
    <dyn Any>::downcast_mut::<Option<T>>(&mut result)?.take()
}
