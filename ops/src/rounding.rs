//! Rounding without `std`.

/// As `f64::round_ties_even`.
#[inline]
pub fn round_ties_even(value: f64) -> f64 {
    // From here on a float has no fraction, so a sum with it is rounded as we want.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    if value.abs() < WHOLE {
        (value.abs() + WHOLE - WHOLE).copysign(value)
    } else {
        value
    }
}
