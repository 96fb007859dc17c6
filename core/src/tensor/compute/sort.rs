//! Sorting along an axis, and the largest elements of one.

use super::keys::{sort_rows, wide_key};
use crate::element::Kind;
use crate::error::or_panic;
use crate::kernel::vectorized;
use crate::tensor::compute::rows::Rows;
use crate::tensor::owned::with_room;
use crate::{AxisOf, Dim, Error, Scalar, Shape, Tensor, TensorRef};
use alloc::{format, vec::Vec};

/// Values, and their positions on an axis.
type Ranked<T, S> = (Tensor<T, S>, Tensor<usize, S>);

/// Orders the elements along an axis. NaN counts as larger than every number.
impl<T, S: Shape> TensorRef<T, S> {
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
    pub fn sort(&self, axis: impl AxisOf<S>) -> Tensor<T, S>
    where
        T: Scalar,
    {
        or_panic(self.try_sort(axis))
    }

    /// Like [`sort`](Self::sort), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    pub fn try_sort(&self, axis: impl AxisOf<S>) -> Result<Tensor<T, S>, Error>
    where
        T: Scalar,
    {
        let rows = Rows::new("sort", self, axis)?;
        let elements = rows.changed(|elements| {
            let (width, mut ties) = (rows.width(), Vec::new());
            (elements.chunks_mut(BLOCK.next_multiple_of(width)))
                .try_for_each(|block| sort_stably(block, width, &mut ties))
        })?;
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
    pub fn argsort(&self, axis: impl AxisOf<S>) -> Tensor<usize, S>
    where
        T: Scalar,
    {
        or_panic(self.try_argsort(axis))
    }

    /// Like [`argsort`](Self::argsort), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or the result is too large to allocate.
    pub fn try_argsort(&self, axis: impl AxisOf<S>) -> Result<Tensor<usize, S>, Error>
    where
        T: Scalar,
    {
        let op = "argsort";
        let rows = Rows::new(op, self, axis)?;
        let positions = rows.map(rows.width(), |elements, positions| {
            let mut entries = with_room(op, rows.width())?;
            for row in elements.chunks(rows.width()) {
                let mask = sort_positions(row, &mut entries);
                positions.extend(entries.drain(..).map(|entry| (entry & mask) as usize));
            }
            Ok(())
        })?;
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
    pub fn top_k<A: AxisOf<S>, K: Dim>(&self, axis: A, k: K) -> Ranked<T, A::Resized<K>>
    where
        T: Scalar,
    {
        or_panic(self.try_top_k(axis, k))
    }

    /// Like [`top_k`](Self::top_k), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or `k` is past its extent.
    pub fn try_top_k<A: AxisOf<S>, K: Dim>(
        &self,
        axis: A,
        k: K,
    ) -> Result<Ranked<T, A::Resized<K>>, Error>
    where
        T: Scalar,
    {
        let (op, k) = ("top_k", k.get());
        let rows = Rows::new(op, self, axis)?;
        let (axis, width) = (rows.axis(), rows.width());
        if k > width {
            let reason =
                format!("cannot take {k} elements of axis {axis}, whose extent is {width}");
            return Err(Error::InvalidArgument { op, reason });
        }
        let pairs = rows.map(k, |elements, pairs| {
            let mut best = with_room(op, width.min(2 * k + FEW))?;
            for row in elements.chunks(width) {
                find_largest(row, k, &mut best);
                pairs.extend(
                    best.drain(..)
                        .map(|entry| (row[entry.position()], entry.position())),
                );
            }
            Ok(())
        })?;
        let mut both = (with_room(op, pairs.len())?, with_room(op, pairs.len())?);
        both.extend(pairs);
        let (values, positions) = both;
        Ok((rows.restore(values, k)?, rows.restore(positions, k)?))
    }
}

/// Short rows are turned into keys together, in blocks of about this many elements.
const BLOCK: usize = 1024;

/// Sorts each row of `width` elements stably. `ties` is empty before and after, and only keeps its
/// room for the next rows.
///
/// The standard stable sort is slower, and aborts if it cannot allocate. Only zeros and NaNs can be
/// equal and still differ, so those are noted in their order, and put back after an unstable sort.
fn sort_stably<T: Scalar>(rows: &mut [T], width: usize, ties: &mut Vec<T>) -> Result<(), Error> {
    let is_nan = |x: &T| x.cast_to::<f64>().is_nan();
    let is_negative_zero = |x: &T| x.cast_to::<f64>().to_bits() == (-0.0_f64).to_bits();
    let is_tie = |x: &T| is_nan(x) || *x == T::default();
    let may_differ = |any, x: &T| any | is_nan(x) | is_negative_zero(x);
    if T::KIND == Kind::Float
        && vectorized(
            #[inline(always)]
            || rows.iter().fold(false, may_differ),
        )
    {
        if ties.capacity() < rows.len() {
            *ties = with_room("sort", rows.len())?;
        }
        ties.extend(rows.iter().filter(|x| is_tie(x)));
    }
    sort_rows(rows, width);
    let mut ties = ties.drain(..);
    for row in rows.chunks_mut(width) {
        if ties.len() == 0 {
            break;
        }
        let mut zero = row.partition_point(|x| *x < T::default());
        let mut nan = row.partition_point(|x| !is_nan(x));
        let zeros = row[zero..].partition_point(|x| *x == T::default());
        for x in ties.by_ref().take(zeros + (width - nan)) {
            let next = if is_nan(&x) { &mut nan } else { &mut zero };
            row[*next] = x;
            *next += 1;
        }
    }
    Ok(())
}

/// Fills the empty `entries` with one word for each element of `row`, in their sorted order. It
/// returns the mask of the bits that hold the element's position.
///
/// One word sorts much faster than two, so the other bits hold only as much of the key as fits. The
/// few elements that this does not tell apart are sorted again.
fn sort_positions<T: Scalar>(row: &[T], entries: &mut Vec<u64>) -> u64 {
    entries.extend(row.iter().map(|&x| wide_key(x)));
    let extremes = |(low, high): (u64, u64), &key: &u64| (low.min(key), high.max(key));
    let (lowest, highest) = entries.iter().fold((u64::MAX, 0), extremes);
    let (mask, unused) = (
        u64::MAX >> (row.len() as u64).leading_zeros(),
        (highest - lowest).leading_zeros(),
    );
    for (entry, position) in entries.iter_mut().zip(0..) {
        *entry = (*entry - lowest).unbounded_shl(unused) & !mask | position;
    }
    entries.sort_unstable();
    if unused < mask.count_ones() {
        for alike in entries.chunk_by_mut(|a, b| a ^ b <= mask) {
            alike.sort_unstable_by_key(|&entry| (wide_key(row[(entry & mask) as usize]), entry));
        }
    }
    mask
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
        best.extend(candidates.map(|(&x, position)| Entry::new(!wide_key(x), position)));
        if best.len() >= 2 * k {
            bar = Some(row[best.select_nth_unstable(k - 1).1.position()]);
            best.truncate(k);
        }
    }
    best.sort_unstable();
    best.truncate(k);
}
