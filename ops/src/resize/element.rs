//! The element types that can be resized.

use super::convolve::Convolve;
use crate::Scalar;

/// An element that can be [resized](crate::Resize): `u8`, `u16` or `f32`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be resized: the elements must be `u8`, `u16` or `f32`",
    label = "convert them first, as with `cast::<f32>()`"
)]
pub trait ResizeElement: Scalar + Convolve {}
#[diagnostic::do_not_recommend]
impl ResizeElement for u8 {}
#[diagnostic::do_not_recommend]
impl ResizeElement for u16 {}
#[diagnostic::do_not_recommend]
impl ResizeElement for f32 {}
