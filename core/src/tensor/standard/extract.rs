//! From a tensor to plain Rust values: one scalar, or nested `Vec`s.

use crate::error::or_panic;
use crate::rounding::round_ties_even;
use crate::shape::same_len;
use crate::tensor::owned::with_room;
use crate::{DynRank, Error, MaybeNamed, Scalar, Shape, Summable, TensorRef};
use alloc::{format, vec::Vec};

/// Reading a tensor as plain Rust values.
impl<T, S: Shape> TensorRef<T, S> {
    /// The only element, as a `U`, by the rules of .NET's `Convert.ChangeType`.
    ///
    /// To an integer, a float rounds with ties to even. To a float, a number rounds to the nearest,
    /// which may be infinite, and NaN stays NaN. To `bool`, whatever is not zero is `true`.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// assert_eq!(Tensor::from([[2.5]]).to_scalar::<u8>()?, 2);
    /// assert!(Tensor::from([255.5]).to_scalar::<u8>().is_err());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is not exactly one element, `U` is an integer and the value is NaN or outside its
    /// range, or `U` is real and the value has an imaginary part.
    #[doc(alias("item", "into_scalar"))]
    pub fn to_scalar<U: Summable>(&self) -> Result<U, Error>
    where
        T: Summable,
    {
        let op = "to_scalar";
        same_len(op, "element", 1, self.len())?;
        let value = *self.iter().next().expect("there is one element");
        convert(value).ok_or_else(|| {
            let reason = format!("{value:?} does not fit {}", core::any::type_name::<U>());
            Error::InvalidArgument { op, reason }
        })
    }

    /// The elements in `Vec`s, nested as deep as the rank. At run-time rank that is a [`Nested`].
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// let rows: Vec<Vec<i32>> = Tensor::from([[1, 2], [3, 4]]).transpose().to_nested();
    /// assert_eq!(rows, [[1, 3], [2, 4]]);
    /// ```
    ///
    /// # Panics
    /// If the result is too large to allocate.
    #[doc(alias = "tolist")]
    #[track_caller]
    pub fn to_nested(&self) -> S::Nested<T>
    where
        T: Clone,
        S: Nest,
    {
        or_panic(self.try_to_nested())
    }

    /// Like [`to_nested`](Self::to_nested), but returns an error instead of panicking.
    ///
    /// # Errors
    /// If the result is too large to allocate.
    pub fn try_to_nested(&self) -> Result<S::Nested<T>, Error>
    where
        T: Clone,
        S: Nest,
    {
        // Each inner `Vec` is small, so its allocation would succeed even if all of them together
        // cannot fit in memory. To refuse such a tensor early, we allocate room for the widest
        // level once, and free it again.
        let extents = self.extents();
        match extents.iter().position(|&extent| extent == 0) {
            Some(empty) => drop(with_room::<Vec<T>>(
                NEST,
                extents[..empty].iter().product(),
            )?),
            None => drop(with_room::<T>(NEST, self.len())?),
        }
        let mut elements = self.iter().cloned();
        S::nest(&extents, &mut || {
            elements.next().expect("the extents are the tensor's")
        })
    }
}

/// Converts one value by the rules of [`TensorRef::to_scalar`]. It is `None` if the value does not fit.
pub fn convert<T: Summable, U: Summable>(value: T) -> Option<U> {
    let [real, imaginary] = value.to_parts();
    let is_real = size_of::<U>() == size_of::<U::Part>();
    if is_real && imaginary != T::Part::default() {
        return None;
    }
    Some(U::from_parts([
        convert_part(real)?,
        convert_part(imaginary)?,
    ]))
}

fn convert_part<T: Scalar, U: Scalar>(value: T) -> Option<U> {
    fn exact<V: Scalar>(integer: V) -> i128 {
        if integer < V::default() {
            integer.cast_to::<i64>().into()
        } else {
            integer.cast_to::<u64>().into()
        }
    }
    if !U::KIND.is_integer() {
        return Some(value.cast_to());
    }
    let whole = match value.cast_to::<f64>() {
        _ if T::KIND.is_integer() => exact(value),
        real if real.is_nan() => return None,
        real => round_ties_even(real) as i128,
    };
    let wrapped = U::cast_from_i64(whole as i64);
    (exact(wrapped) == whole).then_some(wrapped)
}

const NEST: &str = "to_nested";

/// `Vec`s that are nested to a depth known only at run time.
///
/// ```
/// use rankwise::{Nested::{Element, List}, prelude::*};
///
/// let x = Tensor::from([[1], [2]]).into_dyn();
/// assert_eq!(x.to_nested(), List(vec![List(vec![Element(1)]), List(vec![Element(2)])]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Nested<T> {
    /// A tensor of rank 0.
    Element(T),
    /// The positions of the first axis.
    List(Vec<Nested<T>>),
}

/// A shape whose tensors can be turned into nested `Vec`s. Every shape implements it, and only code
/// that is generic over the whole shape has to state it.
pub trait Nest: Shape {
    /// `T` at rank 0, `Vec<T>` at rank 1, `Vec<Vec<T>>` at rank 2 and so on, or [`Nested<T>`].
    type Nested<T>;

    #[doc(hidden)]
    fn nest<T>(extents: &[usize], next: &mut impl FnMut() -> T) -> Result<Self::Nested<T>, Error>;
}

/// Builds the `Vec` for the first axis. `Inner` builds each of its entries from the remaining axes.
fn list<Inner: Nest, T>(
    extents: &[usize],
    next: &mut impl FnMut() -> T,
) -> Result<Vec<Inner::Nested<T>>, Error> {
    let mut list = with_room(NEST, extents[0])?;
    for _ in 0..extents[0] {
        list.push(Inner::nest(&extents[1..], next)?);
    }
    Ok(list)
}

impl Nest for DynRank {
    type Nested<T> = Nested<T>;

    fn nest<T>(extents: &[usize], next: &mut impl FnMut() -> T) -> Result<Nested<T>, Error> {
        match extents {
            [] => Ok(Nested::Element(next())),
            _ => list::<Self, T>(extents, next).map(Nested::List),
        }
    }
}

macro_rules! tuples {
    () => {
        impl Nest for () {
            type Nested<T> = T;

            fn nest<T>(_: &[usize], next: &mut impl FnMut() -> T) -> Result<T, Error> {
                Ok(next())
            }
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<$first: MaybeNamed, $($rest: MaybeNamed),*> Nest for ($first, $($rest),*) {
            type Nested<T> = Vec<<($($rest,)*) as Nest>::Nested<T>>;

            fn nest<T>(extents: &[usize], next: &mut impl FnMut() -> T) -> Result<Self::Nested<T>, Error> {
                list::<($($rest,)*), T>(extents, next)
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H);
