//! The scale and zero point of each element of a quantized tensor.

use crate::index::without_repeats;
use crate::{DynRank, Element, Error, Shape, Tensor, View};

#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would save nothing but stack"
)]
pub enum Channels<T> {
    One(f32, T),
    /// Both have the rank of the values, and extent 1 on each axis along which they do not vary.
    Each(Tensor<f32, DynRank>, Tensor<T, DynRank>),
}

impl<T: Element> Channels<T> {
    pub fn scales(&self) -> View<'_, f32, DynRank> {
        match self {
            Self::One(scale, _) => View::scalar(scale).into_dyn(),
            Self::Each(scales, _) => scales.view(),
        }
    }

    pub fn zero_points(&self) -> View<'_, T, DynRank> {
        match self {
            Self::One(_, zero_point) => View::scalar(zero_point).into_dyn(),
            Self::Each(_, zero_points) => zero_points.view(),
        }
    }

    /// The channels of the values after an operation has moved them.
    pub fn moved(&self, by: &impl Move) -> Result<Self, Error> {
        Ok(match self {
            Self::One(scale, zero_point) => Self::One(*scale, *zero_point),
            Self::Each(scales, zero_points) => {
                Self::Each(by.apply(scales.view())?, by.apply(zero_points.view())?)
            }
        })
    }
}

/// What an operation on the values does to their scales, and to their zero points.
pub trait Move {
    fn apply<U: Element>(&self, table: View<U, DynRank>) -> Result<Tensor<U, DynRank>, Error>;
}

/// A copy of a broadcast view with each repeated element once.
pub fn compact<U: Element, S: Shape>(table: View<U, S>) -> Result<Tensor<U, DynRank>, Error> {
    without_repeats(table.into_dyn()).try_to_tensor()
}
