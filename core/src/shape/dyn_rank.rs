//! The shape whose rank is known only at run time.

use super::room::DynRoom;
use super::{AxisKinds, List, Plain, Shape, Symbol};
use crate::sealed::Sealed;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut};

/// A shape whose rank is known only at run time, with up to [`DynRank::MAX`] axes stored inline.
///
/// Every operation accepts it. What the compiler would check for a tuple shape is then checked at
/// run time.
///
/// ```
/// use rankwise::prelude::*;
///
/// let from_the_model: &[i64] = &[1, 3, 4];
/// let x = Tensor::<f32, DynRank>::zeros(from_the_model);
/// assert_eq!(x.slice(t![0, ..., 1..]).extents(), [3, 3]);
///
/// let typed = x.try_into_shape::<shape![1, 3, _]>()?;
/// assert_eq!(typed.into_dyn().rank(), 3);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[doc(alias("IxDyn", "ArrayD"))]
#[derive(Clone, Copy, Default, Eq)]
#[repr(C, align(16))]
pub struct DynRank {
    /// Only the first `rank` of these have a meaning.
    extents: [usize; DynRank::MAX],
    rank: usize,
}

impl DynRank {
    /// The highest rank.
    pub const MAX: usize = 16;

    /// Sets every extent to 1, and returns the extents and the rank for the caller to overwrite.
    #[inline(always)]
    pub(crate) fn overwrite(&mut self) -> (&mut [usize], &mut usize) {
        self.extents = [1; Self::MAX];
        (&mut self.extents, &mut self.rank)
    }
}

impl PartialEq for DynRank {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        *self.borrow_extents() == *other.borrow_extents()
    }
}

impl Hash for DynRank {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.borrow_extents().hash(state);
    }
}

impl fmt::Debug for DynRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DynRank").field(&self.extents()).finish()
    }
}

impl Sealed for DynRank {}
#[diagnostic::do_not_recommend]
impl Shape for DynRank {
    const RANK: Option<usize> = None;
    const STATIC: &'static [Option<usize>] = &[];
    const SYMBOLS: &'static [Option<Symbol>] = &[];
    const NAMES: &'static [Option<&'static str>] = &[];
    const KINDS: AxisKinds = AxisKinds::RUN_TIME;
    type Erased = Self;
    type Unnamed = Self;
    type Reversed = Self;
    type Index = DynIndex;
    type Rank = usize;
    type Smaller = Self;
    type Larger = Self;
    type AddedTo<O: Shape> = Self;
    type Backwards = Self;
    type Axes<E: Plain> = DynRoom<E>;
    type Items<E: Plain> = List<E>;

    #[inline]
    fn rank(self) -> usize {
        self.rank
    }

    #[inline]
    fn write_extents(self, extents: &mut [usize]) {
        extents.copy_from_slice(&self.extents);
    }

    #[inline]
    fn borrow_extents(&self) -> impl Deref<Target = [usize]> {
        &self.extents[..self.rank]
    }

    #[inline]
    fn origin(self) -> DynIndex {
        let extents = [0; Self::MAX];
        DynIndex(Self { extents, ..self })
    }

    #[inline]
    fn assume(given: &[usize], rank: usize) -> Self {
        assert!(rank <= given.len());
        let mut extents = [0; Self::MAX];
        extents[..given.len()].copy_from_slice(given);
        Self { extents, rank }
    }

    #[inline(always)]
    fn as_dyn_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

/// The position of one element in a tensor of run-time rank. It derefs to `[usize]`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DynIndex(DynRank);

impl Deref for DynIndex {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        &self.0.extents[..self.0.rank]
    }
}

impl DerefMut for DynIndex {
    #[inline]
    fn deref_mut(&mut self) -> &mut [usize] {
        &mut self.0.extents[..self.0.rank]
    }
}

impl AsRef<[usize]> for DynIndex {
    #[inline]
    fn as_ref(&self) -> &[usize] {
        self
    }
}

impl AsMut<[usize]> for DynIndex {
    #[inline]
    fn as_mut(&mut self) -> &mut [usize] {
        self
    }
}

impl fmt::Debug for DynIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
