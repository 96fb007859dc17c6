//! Indices, widths and extents in whatever integer type the caller has.

use crate::sealed::Sealed;

/// Any primitive integer type, as an index, a bound, a width or an extent.
#[diagnostic::on_unimplemented(
    message = "expected an integer, found `{Self}`",
    label = "not an integer",
    note = "any integer type will do; convert other numbers with `as`, and pass the dims of a shape to `Size::of`"
)]
pub trait Integer: Copy + Sealed {
    /// The value as an `i128`, in which sums of positions cannot overflow. It is exact for all
    /// types of up to 64 bits, and larger values are clamped to `FAR`.
    #[doc(hidden)]
    fn widen(self) -> i128;
}

/// Far past any extent, yet small enough that a few such values add up within `i128`.
pub const FAR: i128 = 1 << 120;

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Sealed for $int {}
        #[diagnostic::do_not_recommend]
        impl Integer for $int {
            #[inline]
            fn widen(self) -> i128 {
                i128::try_from(self).unwrap_or(FAR).clamp(-FAR, FAR)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
