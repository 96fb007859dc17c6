//! The three families of dims.

/// `RunTime`, `Fixed` or `Symbolic`.
pub trait Family {
    /// The family of a sum or a product that has `Self` on the left.
    type With<Right: Family>: Family;
    /// `Then` for `Fixed`, and `()` for the others.
    type IfFixed<Then>;
}

/// The family of `usize`.
pub struct RunTime;
impl Family for RunTime {
    type With<Right: Family> = Self;
    type IfFixed<Then> = ();
}

/// The family of constants.
pub struct Fixed;
impl Family for Fixed {
    type With<Right: Family> = Right;
    type IfFixed<Then> = Then;
}

/// The family of symbols.
pub struct Symbolic;
impl Family for Symbolic {
    type With<Right: Family> = Self;
    type IfFixed<Then> = ();
}
