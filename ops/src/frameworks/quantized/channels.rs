//! The scale and zero point of each element of a quantized tensor.

use crate::__ops::without_repeats;
use crate::{DynRank, Element, Error, Shape, Tensor, View};

#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would save nothing but stack"
)]
pub enum Channels<T> {
    /// One scale and one zero point serve all the values.
    One(f32, T),
    /// The values have different scales or zero points. Both tables have the same rank as the
    /// values, and broadcast to them: they have extent 1 on each axis along which they do not vary.
    Each {
        scales: Tensor<f32, DynRank>,
        zero_points: Tensor<T, DynRank>,
        /// The axis along which they vary, if there is just one.
        axis: Option<usize>,
    },
}

impl<T: Element> Channels<T> {
    pub fn scales(&self) -> View<'_, f32, DynRank> {
        match self {
            Self::One(scale, _) => View::scalar(scale).into_dyn(),
            Self::Each { scales, .. } => scales.view(),
        }
    }

    pub fn zero_points(&self) -> View<'_, T, DynRank> {
        match self {
            Self::One(_, zero_point) => View::scalar(zero_point).into_dyn(),
            Self::Each { zero_points, .. } => zero_points.view(),
        }
    }

    /// The scales and zero points after the operation `by` has been applied to the values.
    pub fn moved(&self, by: &impl Move) -> Result<Self, Error> {
        Ok(match self {
            Self::One(scale, zero_point) => Self::One(*scale, *zero_point),
            Self::Each {
                scales,
                zero_points,
                ..
            } => {
                let (scales, zero_points) =
                    (by.apply(scales.view())?, by.apply(zero_points.view())?);
                let extents = scales.extents();
                let mut varying = (0..extents.len()).filter(|&axis| extents[axis] > 1);
                let axis = varying.next().filter(|_| varying.next().is_none());
                Self::Each {
                    scales,
                    zero_points,
                    axis,
                }
            }
        })
    }
}

/// An operation on the values, such as a slice, in a form that can also be applied to the table of
/// scales and to the table of zero points.
pub trait Move {
    fn apply<U: Element>(&self, table: View<U, DynRank>) -> Result<Tensor<U, DynRank>, Error>;
}

/// Copies a broadcast view, with extent 1 on each axis along which it repeats.
pub fn compact<U: Element, S: Shape>(table: View<U, S>) -> Result<Tensor<U, DynRank>, Error> {
    without_repeats(table.into_dyn()).try_to_tensor()
}
