//! Broadcasts two tensors to their common shape.

use crate::error::or_panic;
use crate::shape::{check_together, shape_of, side};
use crate::tensor::any_view::Viewable;
use crate::{BroadcastsWith, DynRank, Error, Shape};

type Views<A, B, S> = (<A as Viewable>::Shared<S>, <B as Viewable>::Shared<S>);

/// Two views of one shape, where NumPy would stretch both sides. The operators stretch only their
/// right side.
///
/// ```
/// use rankwise::prelude::*;
///
/// let points = Tensor::from([[0.0, 0.0], [3.0, 4.0]]);
/// let (a, b) = broadcast_together(points.slice(t![:, None]), points.slice(t![None]));
/// let offsets: Tensor<f64, shape![2, 2, 2]> = a - b;
/// assert_eq!(offsets.slice(t![1, 0]).to_vec(), [3.0, 4.0]);
/// ```
///
/// # Panics
/// If two extents line up that differ, and neither is 1.
#[doc(alias("broadcast_arrays", "broadcast_tensors"))]
#[track_caller]
pub fn broadcast_together<A: Viewable, B: Viewable, Dims, Common: Shape>(
    a: A,
    b: B,
) -> Views<A, B, Common>
where
    A::Shape: BroadcastsWith<B::Shape, Dims, Output = Common>,
{
    or_panic(try_broadcast_together(a, b))
}

/// Like [`broadcast_together`], but returns an error instead of panicking.
///
/// # Errors
/// If two extents line up that differ, and neither is 1.
pub fn try_broadcast_together<A: Viewable, B: Viewable, Dims, Common: Shape>(
    a: A,
    b: B,
) -> Result<Views<A, B, Common>, Error>
where
    A::Shape: BroadcastsWith<B::Shape, Dims, Output = Common>,
{
    let shape = {
        let (left, right) = (a.view_layout().extents(), b.view_layout().extents());
        let sides = [side::<A::Shape>(&left), side::<B::Shape>(&right)];
        check_together(OP, sides)?;
        common_shape(&left, &right)?
    };
    Ok((stretched(a, shape)?, stretched(b, shape)?))
}

const OP: &str = "broadcast_together";

/// The shape that has each extent of `a`, or that of `b` where `a` has 1 or no axis.
fn common_shape<S: Shape>(a: &[usize], b: &[usize]) -> Result<S, Error> {
    let (rank, mut extents) = (a.len().max(b.len()), [1; DynRank::MAX]);
    for side in [a, b] {
        for (common, &own) in extents[rank - side.len()..].iter_mut().zip(side) {
            if *common == 1 {
                *common = own;
            }
        }
    }
    shape_of(OP, &extents[..rank])
}

fn stretched<V: Viewable, S: Shape>(view: V, shape: S) -> Result<V::Shared<S>, Error> {
    let layout = view.view_layout().broadcast(OP, shape)?;
    // SAFETY: `view` is consumed, and broadcasting keeps rules 1 and 2.
    Ok(unsafe { view.shared_as(layout) })
}
