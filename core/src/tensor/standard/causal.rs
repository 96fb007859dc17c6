//! The mask that keeps attention from looking ahead.

use crate::error::or_panic;
use crate::tensor::owned::zeros;
use crate::{Error, Float, IntoExtents, MaybeNamed, Shape, Tensor};
use alloc::format;

impl<T, Queries: MaybeNamed, Keys: MaybeNamed> Tensor<T, (Queries, Keys)> {
    /// What to add to the scores of attention before `softmax`, so that no query sees a later key. It
    /// is 0 where the key may be seen, and minus infinity elsewhere.
    ///
    /// The last query lines up with the last key, so any further keys are the past that a cache holds.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let hidden = f32::NEG_INFINITY;
    /// let mask = Tensor::<f32, _>::causal_mask(shape![2, 3]);
    /// assert_eq!(mask, Tensor::from([[0.0, 0.0, hidden], [0.0, 0.0, 0.0]]));
    /// ```
    ///
    /// # Panics
    /// If there are more queries than keys, an extent is negative or disagrees with the shape, or the
    /// mask is too large to allocate.
    #[doc(alias("tri", "tril", "triu"))]
    #[track_caller]
    pub fn causal_mask(extents: impl IntoExtents<(Queries, Keys)>) -> Self
    where
        T: Float,
    {
        or_panic(Self::try_causal_mask(extents))
    }

    /// Like [`causal_mask`](Self::causal_mask), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there are more queries than keys, an extent is negative or disagrees with the shape, or the
    /// mask is too large to allocate.
    pub fn try_causal_mask(extents: impl IntoExtents<(Queries, Keys)>) -> Result<Self, Error>
    where
        T: Float,
    {
        let op = "causal_mask";
        let shape = extents.into_shape(op)?;
        let (queries, keys) = (shape.extents()[0], shape.extents()[1]);
        let Some(past) = keys.checked_sub(queries) else {
            let reason = format!(
                "axis 0 has {queries} queries, which is more than the {keys} keys on axis 1"
            );
            return Err(Error::InvalidArgument { op, reason });
        };
        let mut mask = zeros(op, shape)?;
        for (query, row) in mask.as_mut_slice().chunks_mut(keys.max(1)).enumerate() {
            row[past + query + 1..].fill(T::neg_infinity());
        }
        Ok(mask)
    }
}
