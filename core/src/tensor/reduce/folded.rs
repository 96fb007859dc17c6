//! The reductions that are folds: the variance, the product, `any` and `all`.

use super::fold::{Folder, fold_on_threads};
use super::product::{FloatProduct, IntegerProduct};
use super::variance::{Deviations, Offsets, Squares};
use crate::error::reported_as;
use crate::kernel::reduce::reducer::{Reducer, WideMean};
use crate::tensor::owned::with_room;
use crate::tensor::reduce::planned::reduce_axes;
use crate::{Element, Error, Number, Scalar, Shape, Tensor, TensorRef};
use alloc::{format, vec::Vec};
use core::{any::type_name, ops::Range};

/// One reduction of some `axes` of a tensor, whose results have the shape `O`.
#[allow(missing_debug_implementations, reason = "it cannot be named outside")]
pub struct Reduction<'a, T, S: Shape, O> {
    pub op: &'static str,
    pub tensor: &'a TensorRef<T, S>,
    pub axes: Range<usize>,
    pub shape: O,
}

impl<T: Element + Sync, S: Shape, O: Shape> Reduction<'_, T, S, O> {
    /// The state of each result, once `folder` has taken its elements.
    pub fn fold<B: Copy + Send>(
        &self,
        start: B,
        folder: impl Folder<B, T> + Copy + Sync,
    ) -> Result<Tensor<B, O>, Error> {
        let mut states = Tensor::try_full(self.shape, start).map_err(reported_as(self.op))?;
        fold_on_threads(
            self.tensor,
            self.axes.clone(),
            states.as_mut_slice(),
            folder,
        )?;
        Ok(states)
    }

    /// The results that `finish` makes of the `states`.
    pub fn finish<B: Copy, U>(
        &self,
        states: &[B],
        finish: impl Fn(B) -> Result<U, Error>,
    ) -> Result<Tensor<U, O>, Error> {
        let mut results = with_room(self.op, states.len())?;
        for &state in states {
            results.push(finish(state)?);
        }
        Tensor::from_vec(results, self.shape)
    }
}

impl<T: Scalar, S: Shape, O: Shape> Reduction<'_, T, S, O> {
    /// The results of one of the kernel's reducers.
    #[inline]
    pub fn by<R: Reducer<T>>(&self) -> Result<Tensor<R::Output, O>, Error> {
        reduce_axes::<R, T, S, O>(self.op, self.tensor, self.axes.clone(), self.shape)
    }

    pub fn any(&self) -> Result<Tensor<bool, O>, Error> {
        self.fold(false, |any: bool, x: T| any | x.cast_to::<bool>())
    }

    pub fn all(&self) -> Result<Tensor<bool, O>, Error> {
        self.fold(true, |all: bool, x: T| all & x.cast_to::<bool>())
    }

    pub fn product(&self) -> Result<Tensor<T::Sum, O>, Error> {
        if !T::Sum::KIND.is_integer() {
            let products = self.fold(1.0, FloatProduct)?;
            return self.finish(products.as_slice(), |product| Ok(product.cast_to()));
        }
        let exact = |x: T::Sum| x.as_integer().unwrap_or_default();
        let products = self.fold(1, IntegerProduct)?;
        self.finish(products.as_slice(), |product| {
            let narrow = (product as u64).cast_to();
            let too_large = || does_not_fit::<T::Sum>(self.op, "the product");
            (exact(narrow) == product)
                .then_some(narrow)
                .ok_or_else(too_large)
        })
    }

    pub fn variance(&self, ddof: usize) -> Result<Tensor<T::Mean, O>, Error> {
        self.of_variance(ddof, |variance| variance)
    }

    /// The root is taken before rounding, since it may fit a narrow float where the variance does not.
    pub fn standard_deviation(&self, ddof: usize) -> Result<Tensor<T::Mean, O>, Error> {
        self.of_variance(ddof, num_traits::Float::sqrt)
    }

    /// It finds the means first, since the one-pass formula loses its digits to a large mean.
    fn of_variance(&self, ddof: usize, f: fn(f64) -> f64) -> Result<Tensor<T::Mean, O>, Error> {
        let means = self.by::<WideMean>()?;
        let mut states: Vec<Deviations> = with_room(self.op, means.len())?;
        states.extend(
            means
                .as_slice()
                .iter()
                .map(|&mean| Deviations { mean, squares: 0.0 }),
        );
        fold_on_threads(self.tensor, self.axes.clone(), &mut states, Squares)?;
        let count: usize = self.tensor.extents()[self.axes.clone()].iter().product();
        // Narrower elements are never too close together for an `f64` to hold their mean.
        let is_tight = |state: &Deviations| size_of::<T>() == 8 && state.are_tight(count as f64);
        if states.iter().any(is_tight) {
            let add = |offsets: Offsets<T::Sum>, x: T| offsets.with(x.cast_to());
            let offsets = self.fold(Offsets::default(), add)?;
            for (state, offsets) in states.iter_mut().zip(offsets.as_slice()) {
                if is_tight(state) {
                    state.squares = offsets.squares_about_mean(count as f64);
                }
            }
        }
        let freedom = count.saturating_sub(ddof) as f64;
        self.finish(&states, |state| Ok(f(state.squares / freedom).cast_to()))
    }
}

fn does_not_fit<U>(op: &'static str, what: &str) -> Error {
    let reason = format!("{what} does not fit `{}`", type_name::<U>());
    Error::InvalidArgument { op, reason }
}
