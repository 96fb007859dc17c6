//! Medians and quantiles, by selection.

use super::planned::reduced_shape;
use crate::error::{or_panic, reported_as};
use crate::tensor::compute::keys::select_in_rows;
use crate::tensor::compute::rows::Rows;
use crate::tensor::owned::with_room;
use crate::{Error, ReduceAxis, Scalar, Shape, Tensor, TensorRef};
use alloc::format;

/// Medians and quantiles. They select in a copy of the elements, which takes linear time. The result
/// is NaN if an element is, or if there are none.
impl<T, S: Shape> TensorRef<T, S> {
    /// The middle element, or the mean of the middle two.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[9, 1, 2], [4, 3, 8]]);
    /// assert_eq!(x.median(), 3.5);
    /// assert_eq!(x.median_axis(Axis::<1>), Tensor::from([2.0, 4.0]));
    /// ```
    ///
    /// # Panics
    /// If a copy of the elements is too large to allocate.
    #[track_caller]
    pub fn median(&self) -> T::Mean
    where
        T: Scalar,
    {
        or_panic(self.try_median())
    }

    /// Like [`median`](Self::median), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a copy of the elements is too large to allocate.
    pub fn try_median(&self) -> Result<T::Mean, Error>
    where
        T: Scalar,
    {
        Quantile::median("median").of_all(self)
    }

    /// Like [`median`](Self::median), but along one axis.
    ///
    /// # Panics
    /// If there is no such axis, or a copy of the elements is too large to allocate.
    #[track_caller]
    pub fn median_axis<A: ReduceAxis<S>>(&self, axis: A) -> Tensor<T::Mean, A::Reduced>
    where
        T: Scalar,
    {
        or_panic(self.try_median_axis(axis))
    }

    /// Like [`median_axis`](Self::median_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or a copy of the elements is too large to allocate.
    pub fn try_median_axis<A: ReduceAxis<S>>(
        &self,
        axis: A,
    ) -> Result<Tensor<T::Mean, A::Reduced>, Error>
    where
        T: Scalar,
    {
        Quantile::median("median_axis").along(self, axis)
    }

    /// The value at position `q * (len - 1)` of the sorted elements, for a `q` from 0 to 1. Between
    /// two elements it interpolates linearly, as NumPy does by default. Next to an infinite element
    /// the result is that infinity, where NumPy may give NaN.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[30, 10, 20], [4, 0, 2]]);
    /// assert_eq!(x.quantile(0.9), 25.0);
    /// assert_eq!(x.quantile_axis(Axis::<1>, 0.25), Tensor::from([15.0, 1.0]));
    /// ```
    ///
    /// # Panics
    /// If `q` is not from 0 to 1, or a copy of the elements is too large to allocate.
    #[doc(alias = "percentile")]
    #[track_caller]
    pub fn quantile(&self, q: f64) -> T::Mean
    where
        T: Scalar,
    {
        or_panic(self.try_quantile(q))
    }

    /// Like [`quantile`](Self::quantile), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If `q` is not from 0 to 1, or a copy of the elements is too large to allocate.
    pub fn try_quantile(&self, q: f64) -> Result<T::Mean, Error>
    where
        T: Scalar,
    {
        Quantile::new("quantile", q)?.of_all(self)
    }

    /// Like [`quantile`](Self::quantile), but along one axis.
    ///
    /// # Panics
    /// If there is no such axis, `q` is not from 0 to 1, or a copy of the elements is too large to
    /// allocate.
    #[track_caller]
    pub fn quantile_axis<A: ReduceAxis<S>>(&self, axis: A, q: f64) -> Tensor<T::Mean, A::Reduced>
    where
        T: Scalar,
    {
        or_panic(self.try_quantile_axis(axis, q))
    }

    /// Like [`quantile_axis`](Self::quantile_axis), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, `q` is not from 0 to 1, or a copy of the elements is too large to
    /// allocate.
    pub fn try_quantile_axis<A: ReduceAxis<S>>(
        &self,
        axis: A,
        q: f64,
    ) -> Result<Tensor<T::Mean, A::Reduced>, Error>
    where
        T: Scalar,
    {
        Quantile::new("quantile_axis", q)?.along(self, axis)
    }
}

/// Short lanes are copied together, in blocks of about this many elements.
const BLOCK: usize = 1024;

#[derive(Clone, Copy)]
struct Quantile {
    op: &'static str,
    q: f64,
    /// Gives the value at a share of the way between two numbers. NumPy's median and its quantile
    /// of 0.5 round this differently.
    between: fn(f64, f64, f64) -> f64,
}

impl Quantile {
    fn median(op: &'static str) -> Self {
        let between = |low: f64, high, _| low.midpoint(high);
        Self {
            op,
            q: 0.5,
            between,
        }
    }

    fn new(op: &'static str, q: f64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&q) {
            let reason = format!("the quantile {q} is not from 0 to 1");
            return Err(Error::InvalidArgument { op, reason });
        }
        Ok(Self {
            op,
            q,
            between: interpolate,
        })
    }

    fn of_all<T: Scalar, S: Shape>(self, tensor: &TensorRef<T, S>) -> Result<T::Mean, Error> {
        let mut copy = tensor.try_to_tensor().map_err(reported_as(self.op))?;
        let mut result = f64::NAN.cast_to();
        if !tensor.is_empty() {
            self.of_rows(copy.as_mut_slice(), tensor.len(), &mut |found| {
                result = found
            });
        }
        Ok(result)
    }

    fn along<T: Scalar, S: Shape, A: ReduceAxis<S>>(
        self,
        tensor: &TensorRef<T, S>,
        axis: A,
    ) -> Result<Tensor<T::Mean, A::Reduced>, Error> {
        let (axis, shape) = reduced_shape(self.op, tensor.shape(), axis)?;
        if tensor.is_empty() {
            return Tensor::try_full(shape, f64::NAN.cast_to()).map_err(reported_as(self.op));
        }
        let whole = tensor.view().into_dyn();
        let rows = Rows::new(self.op, whole.on(tensor.threads()), axis)?;
        let (width, block_len) = (rows.width(), BLOCK.next_multiple_of(rows.width()));
        let results = rows.map(1, |elements, results| {
            let mut copy = with_room(self.op, block_len.min(elements.len()))?;
            for block in elements.chunks(block_len) {
                copy.clear();
                copy.extend_from_slice(block);
                self.of_rows(&mut copy, width, &mut |found| _ = results.extend([found]));
            }
            Ok(())
        })?;
        Tensor::new(self.op, results, shape)
    }

    /// Gives `take` the result for each row of `width` elements, and spoils the rows.
    fn of_rows<T: Scalar>(self, rows: &mut [T], width: usize, take: &mut dyn FnMut(T::Mean)) {
        let exact = (width - 1) as f64 * self.q;
        let position = (exact as usize).min(width - 1);
        let share = exact - position as f64;
        select_in_rows(rows, width, (position, share > 0.0), |pair| {
            let [low, high] = pair.map(T::cast_to::<f64>);
            take(
                if low == high {
                    low
                } else {
                    (self.between)(low, high, share)
                }
                .cast_to(),
            );
        });
    }
}

/// It steps from the nearer end, so that the result never passes the other.
fn interpolate(low: f64, high: f64, share: f64) -> f64 {
    match high - low {
        gap if !gap.is_finite() => low * (1.0 - share) + high * share,
        gap if share < 0.5 => low + gap * share,
        gap => high - gap * (1.0 - share),
    }
}
