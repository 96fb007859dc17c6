//! The inner kernel that splits pixels of two to four channels into a plane for each channel, or
//! joins such planes into pixels.
//!
//! The `shuffle` kernel would load every pixel once for each plane. This one loads it only once. It
//! works on *groups* of as many pixels as fill one lane of each plane. Stored as whole pixels, a
//! group takes the same number of lanes, so each output lane is made by shuffling each input lane
//! and combining the results.

use super::grid::Grid;
use crate::kernel::addresses::Addresses;
use crate::kernel::vector::{CLEARED, LANE, VectorSet, Vectors, with_vectors};

pub(crate) const MAX_CHANNELS: usize = 4;

/// With fewer pixels than this, loading the shuffle tables takes much of the time.
const FEW_PIXELS: usize = 128;

/// Whether there is a kernel for `channels` channels of `size` bytes.
#[inline]
pub(in crate::kernel) fn takes(size: usize, channels: usize) -> bool {
    matches!(size, 1 | 2 | 4 | 8) && (2..=MAX_CHANNELS).contains(&channels)
}

/// Whether the columns are whole pixels of the source, and the rows are their channels.
fn splits(&Grid { width, cols, rows }: &Grid) -> bool {
    takes(width, rows.extent) && cols.src() == (rows.extent * width).cast_signed()
}

/// Whether the rows are whole pixels of the destination, and the columns are their channels.
fn joins(&Grid { width, cols, rows }: &Grid) -> bool {
    takes(width, cols.extent) && rows.dst() == (cols.extent * width).cast_signed() && rows.src() > 0
}

/// Whether this kernel takes the grid. The columns must be contiguous in the destination and the
/// rows in the source, and one of the two sides must be many whole pixels.
pub(super) fn fits(grid: &Grid) -> bool {
    let is_crossed = grid.writes_whole_rows() && grid.rows.src().unsigned_abs() == grid.width;
    let pixels = grid.cols.extent.max(grid.rows.extent);
    is_crossed && pixels >= FEW_PIXELS && (splits(grid) || joins(grid))
}

/// # Safety
///
/// The grid meets [the contract](crate::kernel#the-contract), and [`fits`].
pub(super) unsafe fn copy(set: VectorSet, grid: &Grid, mut at: Addresses) {
    debug_assert!(fits(grid));
    let Grid {
        width,
        cols,
        mut rows,
    } = *grid;
    if !splits(grid) {
        let planes = [0, 1, 2, 3].map(|channel| at.along(cols, channel).src);
        // SAFETY: these are the elements of the grid.
        return unsafe { join(set, width, at.dst, &planes[..cols.extent], rows.extent) };
    }
    if rows.src() < 0 {
        (at, rows) = (at.along(rows, rows.extent - 1), rows.with_dst(-rows.dst()));
    }
    let lanes = [0, 1, 2, 3].map(|k| Addresses {
        dst: at.along(rows, k).dst,
        src: at.src.wrapping_add(k * LANE),
    });
    // SAFETY: these are the elements of the grid, with the channels in the source's order.
    unsafe { regroup::<false>(set, width, &lanes[..rows.extent], cols.extent) }
}

/// Makes `pixels` pixels at `dst` from a plane for each channel, of elements of `size` bytes.
///
/// # Safety
///
/// There is a kernel that [`takes`] them. Each plane is `pixels` initialized elements side by side,
/// and the destination is apart from them and has room for all.
pub(in crate::kernel) unsafe fn join(
    set: VectorSet,
    size: usize,
    dst: *mut u8,
    planes: &[*const u8],
    pixels: usize,
) {
    let channels = planes.len();
    if pixels * size < 2 * LANE {
        for element in 0..pixels * channels {
            let src = planes[element % channels].wrapping_add(element / channels * size);
            // SAFETY: this is one of the caller's elements, on both sides.
            unsafe { dst.add(element * size).copy_from_nonoverlapping(src, size) };
        }
        return;
    }
    let lanes = [0, 1, 2, 3].map(|k| Addresses {
        dst: dst.wrapping_add(k * LANE),
        src: planes[k.min(channels - 1)],
    });
    // SAFETY: the caller guarantees that a kernel takes these planes, that each has `pixels`
    // initialized elements, and that the destination is apart from them and has room for all.
    unsafe { regroup::<true>(set, size, &lanes[..channels], pixels) }
}

/// Joins planes into pixels if `JOINS`, and splits pixels into planes if not.
///
/// # Safety
///
/// There is a kernel that [`takes`] them, and `lanes` are those of the first group on each side.
/// From there, `pixels` pixels meet [the contract](crate::kernel#the-contract), and fill at least
/// two groups.
unsafe fn regroup<const JOINS: bool>(
    set: VectorSet,
    size: usize,
    lanes: &[Addresses],
    pixels: usize,
) {
    debug_assert!(takes(size, lanes.len()) && pixels * size >= 2 * LANE);
    // SAFETY: the caller guarantees that a kernel takes these channels, and that from `lanes` on
    // the pixels meet the contract and fill at least two groups.
    with_vectors!(set, |v| unsafe {
        match *lanes {
            [a, b] => groups::<_, JOINS, 2>(v, size, [a, b], pixels),
            [a, b, c] => groups::<_, JOINS, 3>(v, size, [a, b, c], pixels),
            _ => groups::<_, JOINS, 4>(v, size, [lanes[0], lanes[1], lanes[2], lanes[3]], pixels),
        }
    });
}

/// # Safety
///
/// As for [`regroup`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn groups<V: Vectors, const JOINS: bool, const CHANNELS: usize>(
    v: V,
    size: usize,
    lanes: [Addresses; CHANNELS],
    pixels: usize,
) {
    let tables = const { &shuffles::<CHANNELS>(JOINS) };
    let table = &tables[size.trailing_zeros() as usize];
    let zero = v.splat([0; LANE]);
    let mut indices = [[zero; CHANNELS]; CHANNELS];
    for k in 0..CHANNELS * CHANNELS {
        indices[k / CHANNELS][k % CHANNELS] = v.splat(table[k / CHANNELS][k % CHANNELS]);
    }
    let (last, mut next) = (pixels * size - V::BYTES, 0);
    while next < pixels * size {
        // The last vector is moved back to end at the last pixel, and so overlaps the one before
        // it.
        let (in_plane, mut inputs) = (next.min(last), [zero; CHANNELS]);
        for (input, lane) in inputs.iter_mut().zip(&lanes) {
            // SAFETY: the caller guarantees that all the pixels can be read, and a group of them
            // follows for each lane of the vector.
            *input = unsafe {
                if JOINS {
                    v.load(lane.src.add(in_plane))
                } else {
                    let low = lane.src.add(in_plane * CHANNELS);
                    v.load_lanes(low, low.wrapping_add(CHANNELS * LANE))
                }
            };
        }
        for (indices, lane) in indices.iter().zip(&lanes) {
            let mut output = zero;
            for k in 0..CHANNELS {
                output = v.or(output, v.shuffle(inputs[k], indices[k]));
            }
            // SAFETY: the caller guarantees that all the pixels can be written, and a group of them
            // follows for each lane of the vector.
            unsafe {
                if JOINS {
                    let low = lane.dst.add(in_plane * CHANNELS);
                    v.store_lanes(low, low.wrapping_add(CHANNELS * LANE), output);
                } else {
                    v.store(lane.dst.add(in_plane), output);
                }
            }
        }
        next += V::BYTES;
    }
}

/// The shuffle tables for elements of 1, 2, 4 and 8 bytes. `table[size][output][input]` says which
/// bytes an output lane of a group takes from an input lane.
const fn shuffles<const CHANNELS: usize>(joins: bool) -> [[[[u8; LANE]; CHANNELS]; CHANNELS]; 4] {
    let mut table = [[[[CLEARED; LANE]; CHANNELS]; CHANNELS]; 4];
    let mut place = 0;
    while place < 4 * CHANNELS * LANE {
        let (kind, channel, byte) = (
            place / LANE / CHANNELS,
            place / LANE % CHANNELS,
            place % LANE,
        );
        let size = 1 << kind;
        let in_pixels = (byte / size * CHANNELS + channel) * size + byte % size;
        if joins {
            table[kind][in_pixels / LANE][channel][in_pixels % LANE] = byte as u8;
        } else {
            table[kind][channel][in_pixels / LANE][byte] = (in_pixels % LANE) as u8;
        }
        place += 1;
    }
    table
}
