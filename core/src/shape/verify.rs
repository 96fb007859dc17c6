//! The run-time checks of ranks, extents, axes and indices that all operations share.

use super::{DynRank, Shape, Side, Symbol, unrolled};
use crate::Error;
use core::ops::Range;

/// Refuses a rank that `S` cannot have.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check_rank<S: Shape>(op: &'static str, rank: usize) -> Result<(), Error> {
    check_static_rank(op, S::RANK, rank)
}

/// Like `check_rank`, but takes the shape's `RANK` as the value `known`, so that it is not compiled
/// again for each shape.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn check_static_rank(
    op: &'static str,
    known: Option<usize>,
    rank: usize,
) -> Result<(), Error> {
    match known {
        Some(expected) => same_rank(op, expected, rank),
        None if rank > DynRank::MAX => {
            let limit = DynRank::MAX;
            Err(Error::RankTooHigh { op, rank, limit })
        }
        None => Ok(()),
    }
}

/// Refuses a rank, or a number of values for axes, other than `expected`.
#[inline]
pub fn same_rank(op: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::RankMismatch {
        op,
        expected,
        found,
        shapes: None,
    })
}

/// Refuses an extent other than `expected`.
#[inline]
pub fn same_extent(
    op: &'static str,
    axis: usize,
    expected: usize,
    found: usize,
) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::ExtentMismatch {
        op,
        axis,
        expected,
        found,
    })
}

/// Refuses extents other than `expected`.
#[inline]
pub fn same_extents(op: &'static str, expected: &[usize], found: &[usize]) -> Result<(), Error> {
    same_rank(op, expected.len(), found.len())?;
    (0..found.len()).try_for_each(|axis| same_extent(op, axis, expected[axis], found[axis]))
}

/// Refuses extents that disagree with the rank, the static extents or the symbols of `S`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check_extents<S: Shape>(op: &'static str, extents: &[usize]) -> Result<(), Error> {
    check_static_rank(op, S::RANK, extents.len())?;
    if const { S::KINDS.symbols.count_ones() > 1 } {
        check_symbols(op, S::SYMBOLS, extents)?;
    }
    check_static_extents(op, S::STATIC, extents)
}

/// Refuses extents that would give one symbol two values, as `[3, 4]` does for
/// `shape![dyn N, dyn N]`. The caller has already checked the rank.
#[inline]
fn check_symbols(
    op: &'static str,
    symbols: &[Option<Symbol>],
    extents: &[usize],
) -> Result<(), Error> {
    let axes = || (symbols.iter().enumerate()).filter_map(|(axis, &symbol)| Some((axis, symbol?)));
    for (axis, own) in axes() {
        let (first, earlier) = axes()
            .find(|(_, other)| other.term == own.term)
            .unwrap_or((axis, own));
        let expected = extents[first] as i128 - earlier.offset + own.offset;
        let Ok(expected) = usize::try_from(expected) else {
            return Err(Error::TooSmall {
                op,
                axis: first,
                what: "symbol's extent",
                value: extents[first] as i128,
                min: (earlier.offset - own.offset).unsigned_abs() as usize,
            });
        };
        same_extent(op, axis, expected, extents[axis])?;
    }
    Ok(())
}

/// Refuses extents that differ from the static ones in `known`, which is a shape's `STATIC`. The
/// caller has already checked the rank.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn check_static_extents(
    op: &'static str,
    known: &[Option<usize>],
    extents: &[usize],
) -> Result<(), Error> {
    unrolled!(for axis if axis < known.len() => {
        if let Some(expected) = known[axis] {
            same_extent(op, axis, expected, extents[axis])?;
        }
    });
    Ok(())
}

/// A tensor of shape `S` with these extents, as a side of a broadcast.
#[inline(always)]
pub fn side<S: Shape>(extents: &[usize]) -> Side<'_> {
    let (kinds, names) = (S::KINDS, S::NAMES);
    Side {
        extents,
        kinds,
        names,
    }
}

/// The shape with these extents, if they agree with `S`.
#[inline(always)]
pub fn shape_of<S: Shape>(op: &'static str, extents: &[usize]) -> Result<S, Error> {
    check_extents::<S>(op, extents)?;
    Ok(S::assume(extents, extents.len()))
}

/// The shape of `extents` with `new` in place of `axes`.
pub fn spliced<O: Shape>(
    op: &'static str,
    extents: &[usize],
    axes: Range<usize>,
    new: &[usize],
) -> Result<O, Error> {
    let rank = extents.len() - axes.len() + new.len();
    check_rank::<O>(op, rank)?;
    let mut result = [0; DynRank::MAX];
    let (before, rest) = result[..rank].split_at_mut(axes.start);
    before.copy_from_slice(&extents[..axes.start]);
    rest[..new.len()].copy_from_slice(new);
    rest[new.len()..].copy_from_slice(&extents[axes.end..]);
    shape_of(op, &result[..rank])
}

/// Converts `value` to an extent. It fails if that is negative or above `isize::MAX`.
pub fn to_extent(op: &'static str, axis: usize, value: i128) -> Result<usize, Error> {
    match isize::try_from(value) {
        Ok(extent @ 0..) => Ok(extent.unsigned_abs()),
        _ if value < 0 => Err(Error::TooSmall {
            op,
            axis,
            what: "extent",
            value,
            min: 0,
        }),
        _ => Err(Error::TooLarge {
            op,
            axis,
            extent: value,
        }),
    }
}

/// Refuses a number of `what` (elements, bytes) other than `expected`.
#[inline]
pub fn same_len(
    op: &'static str,
    what: &'static str,
    expected: usize,
    found: usize,
) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::LengthMismatch {
        op,
        what,
        expected,
        found,
    })
}

/// Where `position` lies if a negative one counts from the end. It may be out of bounds.
#[inline(always)]
pub fn from_start(position: i128, extent: usize) -> i128 {
    if position < 0 {
        position + extent as i128
    } else {
        position
    }
}

/// The position of `axis`, which counts from the last if it is negative.
#[inline]
pub fn resolve_axis(op: &'static str, axis: i128, rank: usize) -> Result<usize, Error> {
    match usize::try_from(from_start(axis, rank)) {
        Ok(position) if position < rank => Ok(position),
        _ => Err(Error::AxisOutOfRange { op, axis, rank }),
    }
}

/// The position of `index`, which counts from the end if it is negative.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn resolve_index(
    op: &'static str,
    axis: usize,
    index: i128,
    extent: usize,
) -> Result<usize, Error> {
    match usize::try_from(from_start(index, extent)) {
        Ok(position) if position < extent => Ok(position),
        _ => Err(Error::IndexOutOfBounds {
            op,
            axis,
            index,
            extent,
        }),
    }
}
