//! The distinct elements of a tensor.

use super::keys::{sort_rows, wide_key};
use super::map::for_each_run;
use crate::element::Kind;
use crate::error::or_panic;
use crate::tensor::owned::{with_room, zeros};
use crate::{Error, Scalar, Shape, Tensor, Tensor1, TensorRef};
use alloc::vec::Vec;

const OP: &str = "unique";

impl<T, S: Shape> TensorRef<T, S> {
    /// The distinct elements in ascending order, and how often each occurs. As in NumPy, 0.0 and -0.0
    /// are one value, and all NaNs are one value that comes last.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let (values, counts) = Tensor::from([[7, 2], [7, 7]]).unique();
    /// assert_eq!((values.to_vec(), counts.to_vec()), (vec![2, 7], vec![1, 3]));
    /// ```
    ///
    /// # Panics
    /// If a copy of the elements is too large to allocate.
    #[doc(alias("unique_counts", "value_counts"))]
    #[track_caller]
    pub fn unique(&self) -> (Tensor1<T>, Tensor1<usize>)
    where
        T: Scalar,
    {
        or_panic(self.try_unique())
    }

    /// Like [`unique`](Self::unique), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If a copy of the elements is too large to allocate.
    pub fn try_unique(&self) -> Result<(Tensor1<T>, Tensor1<usize>), Error>
    where
        T: Scalar,
    {
        // This is allocated first, so that a broadcast view of absurd size is refused at once.
        let room = with_room(OP, self.len())?;
        let (values, counts) = match narrow_range(self) {
            Some(range) => by_counting(self, range)?,
            None => by_sorting(self, room)?,
        };
        let shape = (values.len(),);
        Ok((
            Tensor::new(OP, values, shape)?,
            Tensor::new(OP, counts, shape)?,
        ))
    }
}

/// The lowest element and the number of values up to the highest, if the elements are integers and
/// far outnumber those values.
fn narrow_range<T: Scalar, S: Shape>(tensor: &TensorRef<T, S>) -> Option<(T, usize)> {
    if T::KIND == Kind::Float || tensor.is_empty() {
        return None;
    }
    let (lowest, highest) = (tensor.min(), tensor.max());
    let distance = wide_key(highest) - wide_key(lowest);
    (distance < tensor.len() as u64 / 2).then(|| (lowest, distance as usize + 1))
}

fn by_counting<T: Scalar, S: Shape>(
    tensor: &TensorRef<T, S>,
    (lowest, len): (T, usize),
) -> Result<(Vec<T>, Vec<usize>), Error> {
    let (mut tally, lowest) = (
        zeros::<usize, _>(OP, (len,))?.into_vec(),
        lowest.cast_to::<u64>(),
    );
    for_each_run(tensor, |run| {
        let tally = &mut tally[..];
        run.iter()
            .for_each(|x| tally[x.cast_to::<u64>().wrapping_sub(lowest) as usize] += 1);
    });
    let found = tally.iter().zip(0..).filter(|&(&count, _)| count > 0);
    let value = |(&count, offset)| (lowest.wrapping_add(offset).cast_to(), count);
    unzip(found.map(value))
}

fn by_sorting<T: Scalar, S: Shape>(
    tensor: &TensorRef<T, S>,
    mut elements: Vec<T>,
) -> Result<(Vec<T>, Vec<usize>), Error> {
    for_each_run(tensor, |run| elements.extend_from_slice(run));
    sort_rows(&mut elements, tensor.len().max(1));
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    let equals = elements.chunk_by(|a, b| a == b || is_nan(a));
    // The last of the zeros is -0.0 only if all of them are.
    unzip(equals.map(|equal| (equal[equal.len() - 1], equal.len())))
}

/// Like [`Iterator::unzip`], which would abort if it could not allocate.
fn unzip<T>(
    pairs: impl Iterator<Item = (T, usize)> + Clone,
) -> Result<(Vec<T>, Vec<usize>), Error> {
    let len = pairs.clone().count();
    let mut both = (with_room(OP, len)?, with_room(OP, len)?);
    both.extend(pairs);
    Ok(both)
}
