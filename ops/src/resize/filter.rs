//! The choice of filter.

/// How [`resize`](crate::Resize::resize) computes an element. Each is Pillow's filter of that name.
///
/// All but `Nearest` widen when they shrink an axis, so that each element of the source counts.
/// That is what other libraries call antialiasing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The element under the centre of the new one. It makes no new values, so it suits labels.
    Nearest,
    /// A triangle over the two nearest elements.
    Bilinear,
    /// The Catmull-Rom cubic (a = -0.5) over four elements. It is Pillow's default.
    Bicubic,
    /// A windowed sinc over six elements.
    Lanczos,
}
