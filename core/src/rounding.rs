//! Rounding without `std`.

/// As `f64::round_ties_even`.
#[inline]
pub fn round_ties_even(value: f64) -> f64 {
    // An `f64` of at least 2^52 has no bits for a fraction. So adding this rounds a smaller value
    // to a whole number, with ties to even, and subtracting it again is exact.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    if value.abs() < WHOLE {
        (value.abs() + WHOLE - WHOLE).copysign(value)
    } else {
        value
    }
}
