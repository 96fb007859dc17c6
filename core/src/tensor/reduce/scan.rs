//! Running sums and products along an axis.

use super::summable::{Results, Summable};
use crate::element::{Kind, Total};
use crate::error::or_panic;
use crate::tensor::collect::collect_by_parts;
use crate::tensor::compute::map::for_each_run;
use crate::tensor::owned::with_room;
use crate::{AxisOf, Error, Scalar, Shape, Tensor, TensorRef};
use alloc::format;
use core::any::type_name;

impl<T, S: Shape> TensorRef<T, S> {
    /// At each position of an axis, the [`sum`](Self::sum) of the elements up to and including it.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[1_u8, 2], [3, 4]]);
    /// assert_eq!(x.cumsum(Axis::<0>), Tensor::from([[1, 2], [4, 6]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or a sum of integers does not fit 64 bits.
    #[doc(alias("cumulative_sum", "accumulate_axis_inplace"))]
    #[track_caller]
    pub fn cumsum(&self, axis: impl AxisOf<S>) -> Tensor<T::Sum, S>
    where
        T: Summable,
    {
        or_panic(self.try_cumsum(axis))
    }

    /// Like [`cumsum`](Self::cumsum), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or a sum of integers does not fit 64 bits.
    pub fn try_cumsum(&self, axis: impl AxisOf<S>) -> Result<Tensor<T::Sum, S>, Error>
    where
        T: Summable,
    {
        Scan::new("cumsum", self, axis)?.sums()
    }

    /// At each position of an axis, the [`product`](Self::product) of the elements up to and including
    /// it.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let x = Tensor::from([[200_u8, 2], [3, 4]]);
    /// assert_eq!(x.cumprod(Axis::<0>), Tensor::from([[200, 2], [600, 8]]));
    /// ```
    ///
    /// # Panics
    /// If there is no such axis, or a product of integers does not fit 64 bits.
    #[doc(alias = "cumulative_prod")]
    #[track_caller]
    pub fn cumprod(&self, axis: impl AxisOf<S>) -> Tensor<T::Sum, S>
    where
        T: Summable,
    {
        or_panic(self.try_cumprod(axis))
    }

    /// Like [`cumprod`](Self::cumprod), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If there is no such axis, or a product of integers does not fit 64 bits.
    pub fn try_cumprod(&self, axis: impl AxisOf<S>) -> Result<Tensor<T::Sum, S>, Error>
    where
        T: Summable,
    {
        Scan::new("cumprod", self, axis)?.products()
    }
}

/// What does not fit 64 bits.
#[derive(Clone, Copy)]
enum Overflow {
    Sum(i128),
    Product(i128, i128),
}

struct Scan<'a, T, S: Shape> {
    op: &'static str,
    tensor: &'a TensorRef<T, S>,
    axis: usize,
}

impl<'a, T: Summable, S: Shape> Scan<'a, T, S> {
    const IS_COMPLEX: bool = size_of::<T>() > size_of::<T::Part>();
    const IS_FLOAT: bool = matches!(T::Part::KIND, Kind::Float);
    const IS_SIGNED: bool = matches!(T::Part::KIND, Kind::Signed);

    fn new(
        op: &'static str,
        tensor: &'a TensorRef<T, S>,
        axis: impl AxisOf<S>,
    ) -> Result<Self, Error> {
        let axis = axis.position(op, tensor.rank())?;
        Ok(Self { op, tensor, axis })
    }

    fn sums(&self) -> Results<T::Sum, S> {
        let add = |sum, x: T::Part| f64::add::<T::Part>(sum, (x.cast_to(), -0.0));
        let round = f64::to_f64::<T::Part>;
        if const { Self::IS_COMPLEX } {
            self.run(Default::default(), move |(re, im), z| {
                let [x, y] = z.to_parts();
                let (re, im) = (add(re, x), add(im, y));
                ((re, im), Ok(from_parts([round(re), round(im)])))
            })
        } else if const { Self::IS_FLOAT && size_of::<T>() == 8 } {
            self.run((0.0, 0.0), move |sum, x| {
                let sum = add(sum, real(x));
                (sum, Ok(from_real(round(sum))))
            })
        } else if const { Self::IS_FLOAT } {
            self.of_one_word(0.0, |sum: f64, x| Ok(sum + x))
        } else if const { size_of::<T>() < 8 } && self.tensor.extents()[self.axis] < 1 << 31 {
            // These cannot overflow, and only a loop without the check vectorizes.
            self.of_one_word(0, |sum: i64, x| Ok(sum + x))
        } else if const { Self::IS_SIGNED } {
            self.of_one_word(0, |sum: i64, x| {
                sum.checked_add(x)
                    .ok_or_else(|| Overflow::Sum(i128::from(sum) + i128::from(x)))
            })
        } else {
            self.of_one_word(0, |sum: u64, x| {
                sum.checked_add(x)
                    .ok_or_else(|| Overflow::Sum(i128::from(sum) + i128::from(x)))
            })
        }
    }

    fn products(&self) -> Results<T::Sum, S> {
        if const { Self::IS_COMPLEX } {
            // Multiplying by a complex 1 would turn an infinite part into NaN, so the first element
            // is taken as it is.
            self.run(([0.0; 2], false), |([re, im], has_begun), z| {
                let [x, y] = z.to_parts().map(Scalar::cast_to::<f64>);
                let product = if has_begun {
                    [re * x - im * y, re * y + im * x]
                } else {
                    [x, y]
                };
                ((product, true), Ok(from_parts(product)))
            })
        } else if const { Self::IS_FLOAT } {
            self.of_one_word(1.0, |product: f64, x| Ok(product * x))
        } else if const { Self::IS_SIGNED } {
            self.of_one_word(1, |a: i64, b| {
                a.checked_mul(b)
                    .ok_or(Overflow::Product(a.into(), b.into()))
            })
        } else {
            self.of_one_word(1, |a: u64, b| {
                a.checked_mul(b)
                    .ok_or(Overflow::Product(a.into(), b.into()))
            })
        }
    }

    /// A scan of real numbers whose state is the result so far, as a `W`.
    #[inline]
    fn of_one_word<W: Scalar>(
        &self,
        start: W,
        join: impl Fn(W, W) -> Result<W, Overflow> + Copy + Sync,
    ) -> Results<T::Sum, S> {
        self.run((start, ()), move |(state, ()), x| {
            let next = join(state, real(x).cast_to());
            ((next.unwrap_or(state), ()), next.map(from_real))
        })
    }

    /// Goes through the elements in row-major order. `step` is given the state of an element's lane,
    /// and returns the next one with the element's result.
    ///
    /// The halves of the states are kept in two arrays, so that neighbouring lanes share a vector.
    fn run<A: Copy + Sync, B: Copy + Sync>(
        &self,
        start: (A, B),
        step: impl Fn((A, B), T) -> ((A, B), Result<T::Sum, Overflow>) + Copy + Sync,
    ) -> Results<T::Sum, S> {
        let (op, extents) = (self.op, self.tensor.extents());
        let along = extents[self.axis];
        let across: usize = extents[self.axis + 1..].iter().product();
        let results = collect_by_parts(op, self.tensor, self.axis, |part, results| {
            let (mut firsts, mut seconds) = (with_room(op, across)?, with_room(op, across)?);
            firsts.resize(across, start.0);
            seconds.resize(across, start.1);
            // The next element is at `index` on the axis, in the lane numbered `column`.
            let (mut index, mut column, mut overflow) = (0, 0, None);
            for_each_run(
                &part,
                #[inline(always)]
                |mut run| {
                    let mut advance = |state: (A, B), x: T| {
                        let (next, result) = step(state, x);
                        let note = |found| {
                            overflow.get_or_insert(found);
                            T::Sum::default()
                        };
                        (next, result.unwrap_or_else(note))
                    };
                    while !run.is_empty() {
                        let piece;
                        if across == 1 {
                            (piece, run) = run.split_at(run.len().min(along - index));
                            let mut state = if index == 0 {
                                start
                            } else {
                                (firsts[0], seconds[0])
                            };
                            results.extend(piece.iter().map(|&x| {
                                let result;
                                (state, result) = advance(state, x);
                                result
                            }));
                            (firsts[0], seconds[0]) = state;
                            index = if index + piece.len() == along {
                                0
                            } else {
                                index + piece.len()
                            };
                            continue;
                        }
                        (piece, run) = run.split_at(run.len().min(across - column));
                        let states = firsts[column..].iter_mut().zip(&mut seconds[column..]);
                        results.extend(states.zip(piece).map(|((first, second), &x)| {
                            let result;
                            ((*first, *second), result) = advance((*first, *second), x);
                            result
                        }));
                        column += piece.len();
                        if column == across {
                            (index, column) = (index + 1, 0);
                        }
                        if index == along {
                            index = 0;
                            firsts.fill(start.0);
                            seconds.fill(start.1);
                        }
                    }
                },
            );
            overflow.map_or(Ok(()), |found| Err(does_not_fit::<T::Sum>(op, found)))
        })?;
        Tensor::new(op, results, self.tensor.shape())
    }
}

#[inline(always)]
fn real<T: Summable>(x: T) -> T::Part {
    x.to_parts()[0]
}

#[inline(always)]
fn from_parts<U: Summable, W: Scalar>([re, im]: [W; 2]) -> U {
    U::from_parts([re.cast_to(), im.cast_to()])
}

#[inline(always)]
fn from_real<U: Summable, W: Scalar>(x: W) -> U {
    from_parts([x, W::default()])
}

#[cold]
fn does_not_fit<U>(op: &'static str, overflow: Overflow) -> Error {
    let name = type_name::<U>();
    let reason = match overflow {
        Overflow::Sum(sum) => format!("the sum {sum} does not fit `{name}`"),
        Overflow::Product(a, b) => format!("the product of {a} and {b} does not fit `{name}`"),
    };
    Error::InvalidArgument { op, reason }
}
