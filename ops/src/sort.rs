//! Sorting along an axis, and the largest elements of one.

use crate::__private::{or_panic, with_room};
use crate::rounding::is_integer;
use crate::rows::Rows;
use crate::{AsView, AxisOf, Dim, Error, Scalar, Shape, Tensor, TensorRef};
use alloc::{format, vec::Vec};
use core::cmp::Ordering;

/// Values, and their positions on an axis.
type Ranked<T, S> = (Tensor<T, S>, Tensor<usize, S>);

/// Orders the elements along an axis. NaN counts as larger than every number.
pub trait Sort: AsView<Elem: Scalar> {
    /// A copy that ascends along an axis. Equal elements, such as 0.0 and -0.0, keep their order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[3, 1], [2, 4]]).sort(Axis::<0>), Tensor::from([[2, 1], [3, 4]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the result is too large to allocate.
    #[must_use = "this gives a sorted copy, and leaves the tensor as it is"]
    #[track_caller]
    fn sort(&self, axis: impl AxisOf<Self::Shape>) -> Tensor<Self::Elem, Self::Shape> {
        or_panic(self.try_sort(axis))
    }

    /// Like [`sort`](Self::sort), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    fn try_sort(
        &self,
        axis: impl AxisOf<Self::Shape>,
    ) -> Result<Tensor<Self::Elem, Self::Shape>, Error> {
        let view = self.as_view();
        let rows = Rows::new("sort", &view, axis)?;
        let mut elements = rows.copied()?;
        let mut ties = Vec::new();
        for row in elements.chunks_mut(rows.width().max(1)) {
            sort_row(row, &mut ties)?;
        }
        rows.restore(elements, rows.width())
    }

    /// The positions that would [`sort`](Self::sort) an axis. Equal elements keep their order.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([0.5, f32::NAN, 0.1, 0.5]).argsort(0).to_vec(), [2, 0, 3, 1]);
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or the result is too large to allocate.
    #[track_caller]
    fn argsort(&self, axis: impl AxisOf<Self::Shape>) -> Tensor<usize, Self::Shape> {
        or_panic(self.try_argsort(axis))
    }

    /// Like [`argsort`](Self::argsort), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    fn try_argsort(
        &self,
        axis: impl AxisOf<Self::Shape>,
    ) -> Result<Tensor<usize, Self::Shape>, Error> {
        let (op, view) = ("argsort", self.as_view());
        let rows = Rows::new(op, &view, axis)?;
        let mut positions = with_room(op, view.len())?;
        let mut entries = with_room(op, rows.width().min(view.len()))?;
        for row in rows.elements()?.chunks(rows.width().max(1)) {
            entries.extend(
                row.iter()
                    .zip(0..)
                    .map(|(&x, position)| Entry::new(key(x), position)),
            );
            entries.sort_unstable();
            positions.extend(entries.drain(..).map(Entry::position));
        }
        rows.restore(positions, rows.width())
    }

    /// The `k` largest elements along an axis, and their positions. The largest comes first, and so
    /// does the earlier of two equal ones. `k` is a `usize` or a [`Const`](crate::Const).
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let logits = Tensor::from([[0.1, 0.7, 0.2], [0.4, 0.2, 0.4]]);
    /// let (values, positions) = logits.top_k(Axis::<-1>, Const::<2>);
    /// assert_eq!(values, Tensor::from([[0.7, 0.2], [0.4, 0.4]]));
    /// assert_eq!(positions, Tensor::from([[1, 2], [0, 2]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or `k` is past its extent.
    #[doc(alias("topk", "argpartition"))]
    #[track_caller]
    fn top_k<A: AxisOf<Self::Shape>, K: Dim>(
        &self,
        axis: A,
        k: K,
    ) -> Ranked<Self::Elem, A::Resized<K>> {
        or_panic(self.try_top_k(axis, k))
    }

    /// Like [`top_k`](Self::top_k), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or `k` is past its extent.
    fn try_top_k<A: AxisOf<Self::Shape>, K: Dim>(
        &self,
        axis: A,
        k: K,
    ) -> Result<Ranked<Self::Elem, A::Resized<K>>, Error> {
        let (op, view, k) = ("top_k", self.as_view(), k.get());
        let rows = Rows::new(op, &view, axis)?;
        let (axis, width) = (rows.axis(), rows.width());
        if k > width {
            let reason =
                format!("cannot take {k} elements of axis {axis}, whose extent is {width}");
            return Err(Error::InvalidArgument { op, reason });
        }
        let len = view.len() / width.max(1) * k;
        let (mut values, mut positions) = (with_room(op, len)?, with_room(op, len)?);
        if len > 0 {
            let mut best = with_room(op, width.min(2 * k + FEW))?;
            for row in rows.elements()?.chunks(width) {
                find_largest(row, k, &mut best);
                values.extend(best.iter().map(|entry| row[entry.position()]));
                positions.extend(best.drain(..).map(Entry::position));
            }
        }
        Ok((rows.restore(values, k)?, rows.restore(positions, k)?))
    }
}

impl<T: Scalar, S: Shape> Sort for TensorRef<T, S> {}

/// Sorts `row` stably. `ties` is empty before and after, and only keeps its room for the next row.
///
/// The standard stable sort is slower, and aborts if it cannot allocate. Only zeros and NaNs can be
/// equal and still differ, so those are noted in their order, and put back after an unstable sort.
fn sort_row<T: Scalar>(row: &mut [T], ties: &mut Vec<T>) -> Result<(), Error> {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    let is_negative_zero = |x: &T| x.cast_to::<f64>().to_bits() == (-0.0_f64).to_bits();
    let may_differ = |any, x: &T| any | is_nan(x) | is_negative_zero(x);
    if !is_integer::<T>() && row.iter().fold(false, may_differ) {
        if ties.capacity() == 0 {
            *ties = with_room("sort", row.len())?;
        }
        ties.extend(row.iter().filter(|&x| is_nan(x) || *x == T::default()));
    }
    row.sort_unstable_by_key(|&x| key(x));
    if !ties.is_empty() {
        let mut zero = row.partition_point(|x| *x < T::default());
        let mut nan = row.partition_point(|x| !is_nan(x));
        for x in ties.drain(..) {
            let next = if is_nan(&x) { &mut nan } else { &mut zero };
            row[*next] = x;
            *next += 1;
        }
    }
    Ok(())
}

/// An integer that orders as `x` does, with both zeros equal and every NaN last. Integers compare
/// with no branch.
#[inline(always)]
fn key<T: Scalar>(x: T) -> u64 {
    const SIGN: u64 = 1 << 63;
    if x.partial_cmp(&x).is_none() {
        return u64::MAX;
    }
    let is_float = f64::NAN.cast_to::<T>().cast_to::<f64>().is_nan();
    let is_signed = (-1_i8).cast_to::<T>().partial_cmp(&T::default()) == Some(Ordering::Less);
    if is_float {
        // Adding 0 turns -0 into 0. The bits of a negative float grow as it falls.
        let bits = (x.cast_to::<f64>() + 0.0).to_bits();
        if bits & SIGN == 0 { bits | SIGN } else { !bits }
    } else if is_signed {
        x.cast_to::<u64>() ^ SIGN
    } else {
        x.cast_to()
    }
}

/// A key and a position, which breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    fn new(key: u64, position: usize) -> Self {
        Self(u128::from(key) << 64 | position as u128)
    }

    fn position(self) -> usize {
        self.0 as usize
    }
}

/// Candidates are looked for in blocks of this many elements.
const FEW: usize = 16;

/// Fills the empty `best` with the `k` largest elements of `row`, largest first. `k` is not 0.
///
/// It collects candidates, and keeps the best `k` whenever there are twice as many. Most elements
/// are then no larger than the last of those, and cost one comparison.
fn find_largest<T: Scalar>(row: &[T], k: usize, best: &mut Vec<Entry>) {
    let mut bar: Option<T> = None;
    for (block, first) in row.chunks(FEW).zip((0..).step_by(FEW)) {
        // A NaN on either side of the comparison makes a candidate, which the keys then judge.
        let is_beaten = |x: &T| bar.is_some_and(|bar| *x <= bar);
        if block.iter().fold(true, |all, x| all & is_beaten(x)) {
            continue;
        }
        let candidates = block.iter().zip(first..).filter(|(x, _)| !is_beaten(x));
        best.extend(candidates.map(|(&x, position)| Entry::new(!key(x), position)));
        if best.len() >= 2 * k {
            bar = Some(row[best.select_nth_unstable(k - 1).1.position()]);
            best.truncate(k);
        }
    }
    best.sort_unstable();
    best.truncate(k);
}
