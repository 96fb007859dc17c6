//! Lists the indices of the elements that are not zero.

use super::positions::without_repeats;
use crate::layout::check_bytes;
use crate::tensor::compute::map::for_each_run;
use crate::tensor::owned::with_room;
use crate::{Error, Scalar, Shape, Tensor, TensorRef};
use alloc::vec::Vec;

/// A block of this many elements is skipped at once if all of them are zero.
const BLOCK: usize = 32;

pub fn nonzero<T: Scalar, S: Shape, O: Shape>(
    tensor: &TensorRef<T, S>,
) -> Result<Tensor<usize, O>, Error> {
    let (op, extents, rank) = ("nonzero", tensor.extents(), tensor.rank());
    let is_set = |x: &T| x.cast_to::<bool>();
    // A broadcast axis is counted once, so a result that is empty or too large is known quickly.
    let (distinct, mut count) = (without_repeats(tensor.view()), 0);
    for_each_run(
        &distinct,
        #[inline(always)]
        |run| count += run.iter().filter(|x| is_set(x)).count(),
    );
    if count == 0 {
        return Tensor::from_vec(Vec::new(), &[0, rank]);
    }
    count *= tensor.len() / distinct.len();
    check_bytes(op, &[count, rank], size_of::<usize>())?;
    let (mut indices, mut next) = (with_room(op, count * rank)?, 0);
    let mut push_index = |mut number: usize| {
        let first = indices.len();
        for &extent in extents.iter().rev() {
            indices.push(number % extent);
            number /= extent;
        }
        indices[first..].reverse();
    };
    for_each_run(
        tensor,
        #[inline(always)]
        |run| {
            for block in run.chunks(BLOCK) {
                if block.iter().fold(false, |any, x| any | is_set(x)) {
                    let set = block.iter().zip(next..).filter(|(x, _)| is_set(x));
                    set.for_each(|(_, number)| push_index(number));
                }
                next += block.len();
            }
        },
    );
    Tensor::from_vec(indices, &[count, rank])
}
