//! The handle that `par()` gives.

use crate::kernel::threads::Threads;
use crate::{Shape, TensorRef};
use core::ops::{Deref, DerefMut};

/// A tensor or a [`Zip`](crate::Zip) whose operations run on rayon's current pool.
///
/// For a tensor it derefs to [`TensorRef`], so it has every method, and a function that takes a
/// `&TensorRef` keeps the threads. Copies, pads with a [`PadMode`](crate::PadMode), casts,
/// comparisons, operators, reductions, sorts, gathers, elementary functions, products and the
/// einops macros use them. A sort, a softmax or a fold divides its lanes among them, but never one
/// lane. Selecting by a mask, scattering and whatever takes an `FnMut` stay on the calling thread,
/// and so does a view that is made from the handle.
///
/// Each gives exactly the result that it gives on one thread, and fails in the same cases. Only a
/// matrix product or a variance may round differently. Work on less than half a megabyte stays on
/// the calling thread, and so does a sum, a mean or an extreme of fewer than 262,144 elements.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor::from_fn(shape![512, 1024], |[i, j]| (i + 2 * j) as f32);
/// let mut y = x.transpose().par().to_tensor();
/// zip((&x.transpose(),)).par().update(&mut y, |y, (x,)| *y -= x);
/// assert_eq!(y.par().max(), 0.0);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "this only chooses where the next operation runs"]
pub struct Par<V>(pub(super) V);

impl<T, S: Shape> TensorRef<T, S> {
    /// Runs the next operation on this tensor [on several threads](Par).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([1, 2]);
    /// assert_eq!(x.par().pad(pad![1], PadMode::Edge).to_vec(), [1, 1, 2, 2]);
    /// ```
    pub fn par(&self) -> Par<&Self>
    where
        T: Send + Sync,
    {
        Par(self.on(Threads::Pool))
    }

    /// Runs the next write to this tensor [on several threads](Par).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let mut x = Tensor::from([1, 2]);
    /// x.par_mut().fill(0);
    /// assert_eq!(x.to_vec(), [0, 0]);
    /// ```
    pub fn par_mut(&mut self) -> Par<&mut Self>
    where
        T: Send + Sync,
    {
        Par(self.on_pool_mut())
    }
}

impl<T, S: Shape> Deref for Par<&TensorRef<T, S>> {
    type Target = TensorRef<T, S>;

    fn deref(&self) -> &TensorRef<T, S> {
        self.0
    }
}

impl<T, S: Shape> Deref for Par<&mut TensorRef<T, S>> {
    type Target = TensorRef<T, S>;

    fn deref(&self) -> &TensorRef<T, S> {
        self.0
    }
}

impl<T, S: Shape> DerefMut for Par<&mut TensorRef<T, S>> {
    fn deref_mut(&mut self) -> &mut TensorRef<T, S> {
        self.0
    }
}
