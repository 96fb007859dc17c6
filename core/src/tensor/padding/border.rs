//! The one bound for all that can fill a border.

use super::fits::{AnyShape, Fits};
use super::frame::pad_axis_by_axis;
use super::rules::{AxisMode, Kind, Rules};
use crate::{Element, Error, Pad, Shape, Tensor, TensorRef};

/// What [`pad`](TensorRef::pad) puts in the border of a tensor of `T`, whose padded shape is `S`.
///
/// | A border | Example |
/// |---|---|
/// | A [`PadMode`](crate::PadMode) | `PadMode::Wrap` |
/// | A [`ComputedPad`](crate::ComputedPad), for numbers | `ComputedPad::Median(None)` |
/// | A tensor or a view of constants, which is broadcast to `S` | `Tensor::from([114, 114, 0])` |
/// | A tuple with one of those for each axis | `(PadMode::Wrap, ComputedPad::OddReflect)` |
/// | The same as an array, a slice or a `Vec` | `[PadMode::Edge, PadMode::Wrap]` |
///
/// A reference to a border is one too. To mix kinds at a rank that is known only at run time, pass
/// a slice of `&dyn Border<T, S>`.
///
/// As in NumPy, the axes are padded from the first to the last, and each sees the borders of those
/// before it. So a corner follows the mode of its last axis.
///
/// # What is refused
///
/// - A list that does not have one border for each axis.
/// - Constants that do not broadcast to the padded shape.
/// - Any mode but a constant, on an axis that has a border and nothing inside it.
/// - A statistic of 0 elements, on a side that has a border.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a border for elements of `{T}`",
    label = "expected a `PadMode`, a `ComputedPad`, a tensor of constants, or a tuple with one for each axis",
    note = "a single value is `PadMode::Constant(value)`, and a `ComputedPad` needs elements that are numbers"
)]
pub trait Border<T, S: Shape>: Rules<T> {
    #[doc(hidden)]
    fn put_around<In: Shape>(
        &self,
        source: &TensorRef<T, In>,
        widths: &Pad<In, S>,
    ) -> Result<Tensor<T, S>, Error>
    where
        Self: Sized,
        T: Element;
}

// This is a single blanket impl. With one impl for each kind of border, rustc would list them all
// in each error.
impl<T, S: Shape, B: Kind<T, Needs: Fits<S>> + ?Sized> Border<T, S> for B {
    #[inline]
    fn put_around<In: Shape>(
        &self,
        source: &TensorRef<T, In>,
        widths: &Pad<In, S>,
    ) -> Result<Tensor<T, S>, Error>
    where
        Self: Sized,
        T: Element,
    {
        // The condition is `const`, so that only one of the two ways is compiled.
        if const { B::IS_MODE } {
            let Ok(AxisMode::Copy(mode)) = self.rule("pad", 0, 1) else {
                unreachable!("a mode is its own rule")
            };
            source.pad_by_mode::<S>("pad", widths, mode)
        } else {
            pad_axis_by_axis(source, widths, self)
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape> Kind<T> for dyn Border<T, S> + '_ {
    type Needs = AnyShape;
}
