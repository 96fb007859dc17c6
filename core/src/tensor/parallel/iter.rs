//! The iterators over views, as rayon's parallel iterators.

use crate::{AxisIter, Lanes, Shape, Tiles, Viewable};
use rayon::iter::plumbing::{Consumer, Producer, ProducerCallback, UnindexedConsumer, bridge};
use rayon::prelude::*;

/// What `into_par_iter()` makes of an [`AxisIter`], of [`Lanes`] or of [`Tiles`].
///
/// ```
/// use rankwise::prelude::*;
/// use rayon::prelude::*;
///
/// let mut x = Tensor2::zeros([3, 2]);
/// x.view_mut().axis_iter(0).into_par_iter().enumerate().for_each(|(i, mut row)| row.fill(i));
/// assert_eq!(x.to_vec(), [0, 0, 1, 1, 2, 2]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct ParIter<I>(I);

/// An iterator that can be cut in two.
pub trait Halves: DoubleEndedIterator<Item: Send> + ExactSizeIterator + Send + Sized {
    fn halves(self, mid: usize) -> (Self, Self);
}

macro_rules! parallel {
    ($name:ident [$($parameter:ident: $bound:ident),*]) => {
        impl<S: Shape, $($parameter: $bound),*> Halves for $name<$($parameter),*>
        where
            V: Viewable<Shape = S, View<S> = V>,
            Self: DoubleEndedIterator<Item: Send> + ExactSizeIterator + Send,
        {
            fn halves(self, mid: usize) -> (Self, Self) {
                self.split_items(mid)
            }
        }

        impl<$($parameter: $bound),*> IntoParallelIterator for $name<$($parameter),*>
        where
            Self: Halves,
        {
            type Item = <Self as Iterator>::Item;
            type Iter = ParIter<Self>;

            fn into_par_iter(self) -> ParIter<Self> {
                ParIter(self)
            }
        }
    };
}
parallel!(AxisIter [V: Viewable, O: Shape]);
parallel!(Lanes [V: Viewable, L: Shape, O: Shape]);
parallel!(Tiles [V: Viewable]);

impl<I: Halves> ParallelIterator for ParIter<I> {
    type Item = I::Item;

    fn drive_unindexed<C: UnindexedConsumer<I::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn opt_len(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

impl<I: Halves> IndexedParallelIterator for ParIter<I> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn drive<C: Consumer<I::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn with_producer<CB: ProducerCallback<I::Item>>(self, callback: CB) -> CB::Output {
        callback.callback(Share(self.0))
    }
}

struct Share<I>(I);

impl<I: Halves> Producer for Share<I> {
    type Item = I::Item;
    type IntoIter = I;

    fn into_iter(self) -> I {
        self.0
    }

    fn split_at(self, mid: usize) -> (Self, Self) {
        let (front, back) = self.0.halves(mid);
        (Self(front), Self(back))
    }
}
